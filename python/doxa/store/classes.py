"""The only classes that a saved model can hold.

The name on the left is what files store. It never changes, wherever the class moves to.
"""

from importlib import import_module

from doxa._base.errors import InputError

CLASSES = {
    "Tokenizer": "doxa.text.tokenizer.Tokenizer",
    "Lexicon": "doxa.text.lexicon.Lexicon",
    "Vectorizer": "doxa.features.vectorizer.Vectorizer",
    "Vocabulary": "doxa.features.vocabulary.Vocabulary",
    "WordRules": "doxa.features.units.WordRules",
    "WordVectors": "doxa.features.word_vectors.WordVectors",
    "NaiveBayes": "doxa.classify.NaiveBayes",
    "NBSVM": "doxa.classify.NBSVM",
    "CosineNeighbours": "doxa.classify.CosineNeighbours",
    "LinearSVM": "doxa.classify.linear.LinearSVM",
    "MaxEnt": "doxa.classify.linear.MaxEnt",
    "TextClassifier": "doxa.classify.TextClassifier",
    "Calibration": "doxa.classify.calibration.Calibration",
    "RuleClassifier": "doxa.classify.RuleClassifier",
    "ChiSquareSelector": "doxa.features.selection.ChiSquareSelector",
    "ClusterVectorizer": "doxa.cluster.ClusterVectorizer",
    "KMeans": "doxa.cluster.KMeans",
    "RepeatedBisection": "doxa.cluster.RepeatedBisection",
    "LDA": "doxa.topics.LDA",
    "LabeledLDA": "doxa.topics.LabeledLDA",
    "PLSA": "doxa.topics.PLSA",
    "LSA": "doxa.topics.LSA",
    "LexiconScorer": "doxa.sentiment.LexiconScorer",
    "SentimentAnalyzer": "doxa.sentiment.SentimentAnalyzer",
    "SentimentAdaptation": "doxa.sentiment.adaptation.Adaptation",
    "NgramWeights": "doxa.sentiment.ngrams.NgramWeights",
    "NeutralBand": "doxa.sentiment.prevalence.Band",
    "PhrasePMI": "doxa.sentiment.PhrasePMI",
    "AspectMiner": "doxa.aspects.AspectMiner",
    "AspectTerms": "doxa.aspects.mentions.terms.Terms",
    "AspectClasses": "doxa.aspects.mentions.classes.Classes",
    "ThemeMiner": "doxa.aspects.ThemeMiner",
    "Theme": "doxa.aspects.Theme",
    # These predict with NumPy and SciPy alone. Trees and libsvm are left out, since their
    # compiled code would trust whatever indices a file gave it.
    "sklearn.Pipeline": "sklearn.pipeline.Pipeline",
    "sklearn.FeatureUnion": "sklearn.pipeline.FeatureUnion",
    "sklearn.LinearSVC": "sklearn.svm.LinearSVC",
    "sklearn.LogisticRegression": "sklearn.linear_model.LogisticRegression",
    "sklearn.RidgeClassifier": "sklearn.linear_model.RidgeClassifier",
    "sklearn.MultinomialNB": "sklearn.naive_bayes.MultinomialNB",
    "sklearn.OneVsRestClassifier": "sklearn.multiclass.OneVsRestClassifier",
    "sklearn.LabelBinarizer": "sklearn.preprocessing.LabelBinarizer",
    "sklearn.Normalizer": "sklearn.preprocessing.Normalizer",
    "sklearn.TruncatedSVD": "sklearn.decomposition.TruncatedSVD",
    "sklearn.TfidfTransformer": "sklearn.feature_extraction.text.TfidfTransformer",
}
_STORED_NAMES = {path.rpartition(".")[2]: name for name, path in CLASSES.items()}


def class_named(name: str) -> type:
    """The class behind a stored name."""
    if name not in CLASSES:
        raise InputError(
            f"it holds a {name[:80]!r}, which this release of doxa does not know; "
            "if a newer release saved it, upgrade doxa"
        )
    module, _, attribute = CLASSES[name].rpartition(".")
    found: type = getattr(import_module(module), attribute)
    return found


def name_of(kind: type) -> str | None:
    """The stored name of a class. A subclass has none, as it may behave differently."""
    name = _STORED_NAMES.get(kind.__name__)
    return name if name and class_named(name) is kind else None
