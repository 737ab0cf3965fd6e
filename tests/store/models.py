"""A small fitted model of every kind, and the script that saves them as a release's fixtures.

Run ``python -m tests.store.models`` when preparing a release. It writes the folder of the version
in Cargo.toml, and leaves those of earlier releases alone: they must keep loading as they are.
"""

import json
import shutil
import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

import doxa
from doxa.analysis.model import AnalysisModel
from doxa.aspects import ThemeMiner
from doxa.sentiment import PhrasePMI
from doxa.tables.cells import column_text

FIXTURES = Path(__file__).with_name("fixtures")

_THINGS = {
    "The battery is {}.": "power",
    "The screen is {}.": "display",
    "This strap is {}.": "fit",
}
_OPINIONS = {
    "pos": ["great", "excellent and sturdy", "really good", "lovely", "perfect and zippy"],
    "neg": ["terrible", "awful and flimsy", "not good", "poor", "bad and wonky"],
}
_MADE_UP = [
    (sentence.format(opinion), label, subject)
    for (sentence, subject), label in product(_THINGS.items(), _OPINIONS)
    for opinion in _OPINIONS[label]
] + [
    ("电池很好，很满意", "pos", "power"),
    ("屏幕很好，很清晰", "pos", "display"),
    ("电池很差，很失望", "neg", "power"),
    ("屏幕很差，很模糊", "neg", "display"),
]
TEXTS, LABELS, SUBJECTS = map(list, zip(*_MADE_UP, strict=True))
NEW_TEXTS = [
    "The battery is awful.",
    "This strap is lovely and zippy.",
    "屏幕很差",
    "An awful battery",
    "zzz",
    "",
]


def on_counts(*steps, y=LABELS):
    return make_pipeline(doxa.Vectorizer(), *steps).fit(TEXTS, y)


MODELS = {
    "tokenizer": lambda: doxa.Tokenizer(terms=["this strap"], punctuation=True),
    "lexicon": lambda: doxa.induce_lexicon(TEXTS),
    "vectorizer": lambda: doxa.Vectorizer(
        weighting="tfidf", ngram_range=(1, 2), stop_words={"the"}, terms=["this strap"]
    ).fit(TEXTS),
    "word-vectors": lambda: doxa.WordVectors(
        {"battery": np.array([1.0, 0]), "strap": np.array([0.5, 2])}, weighting="tfidf"
    ).fit(TEXTS),
    "naive-bayes": lambda: on_counts(doxa.NaiveBayes(), y=pd.Series(SUBJECTS, dtype=object)),
    "nbsvm": lambda: on_counts(doxa.ChiSquareSelector(threshold=1), doxa.NBSVM()),
    **{
        f"classifier-{method}": lambda method=method: doxa.TextClassifier(
            method, characters=method == "nbsvm"
        ).fit(TEXTS, SUBJECTS)
        for method in ("nbsvm", "nb", "binary-nb", "svm", "maxent", "knn")
    },
    "rules": lambda: doxa.RuleClassifier(
        ["battery AND NOT great -> power", "屏幕 -> display"], fallback=doxa.TextClassifier("nb")
    ).fit(TEXTS, SUBJECTS),
    "k-means": lambda: on_counts(doxa.KMeans(3, random_state=0)),
    "cluster-vectorizer": lambda: doxa.ClusterVectorizer().fit(TEXTS),
    "bisection": lambda: on_counts(doxa.RepeatedBisection(3, random_state=0)),
    "lda-gibbs": lambda: on_counts(doxa.LDA(3, n_iter=20, random_state=np.random.RandomState(0))),
    "lda-variational": lambda: on_counts(doxa.LDA(3, method="variational", optimize_priors=True)),
    "labeled-lda": lambda: on_counts(
        doxa.LabeledLDA(n_iter=20), y=list(map(list, zip(LABELS, SUBJECTS, strict=True)))
    ),
    "plsa": lambda: on_counts(doxa.PLSA(3)),
    "lsa": lambda: on_counts(doxa.LSA(2)),
    "phrase-pmi": lambda: PhrasePMI(["good"], ["bad"], min_hits=1).fit(
        [f"{thing} really good" for thing in NEW_TEXTS] + ["Bad: an awful battery"]
    ),
    "lexicon-scorer": lambda: doxa.LexiconScorer({"awful": -4, "zippy": 2}, negators=["nary"]),
    "sentiment-analyzer": lambda: doxa.SentimentAnalyzer().fit(TEXTS),
    "sentiment-analyzer-labelled": lambda: doxa.SentimentAnalyzer().fit(TEXTS, LABELS),
    "aspect-miner": lambda: doxa.AspectMiner().fit(TEXTS),
    "aspect-classes": lambda: doxa.AspectMiner({"power": ["battery"]}).fit(TEXTS, SUBJECTS),
    "theme-miner": lambda: ThemeMiner().fit(TEXTS),
    "analysis": lambda: doxa.analyze(TEXTS).model,
    "sklearn-linear": lambda: on_counts(
        make_union(TfidfTransformer(), TruncatedSVD(2, random_state=0)),
        Normalizer(),
        LogisticRegression(),
    ),
    "sklearn-svm": lambda: on_counts(OneVsRestClassifier(LinearSVC(random_state=0)), y=SUBJECTS),
    "sklearn-ridge": lambda: on_counts(RidgeClassifier()),
    "sklearn-bayes": lambda: on_counts(MultinomialNB()),
}


def save(model, path):
    model.save(path) if isinstance(model, AnalysisModel) else doxa.save(model, path)


def load(path):
    return AnalysisModel.load(path) if path.stem == "analysis" else doxa.load(path)


def outputs(model):
    """All that a model says about new texts, as flat lists that JSON can hold."""
    if isinstance(model, doxa.Tokenizer):
        return {"terms": [term for text in NEW_TEXTS for term in model(text)]}
    if isinstance(model, doxa.Lexicon):
        return {
            "words": list(model),
            "scores": list(model.values()),
            "top": [w for w, _ in model.top()],
        }
    if isinstance(model, AnalysisModel):
        rows = doxa.analyze(NEW_TEXTS, model=model).rows
        scores = {"sentiment_score": rows.pop("sentiment_score").tolist()}
        return {name: column_text(cells) for name, cells in rows.items()} | scores
    said = {}
    for method in ("predict", "predict_proba", "decision_function", "transform", "extract"):
        if hasattr(model, method) and not _lacks_classes(model, method):
            result = getattr(model, method)(NEW_TEXTS)
            if isinstance(result, pd.DataFrame):
                said |= {f"{method}.{name}": cells.tolist() for name, cells in result.items()}
            elif isinstance(result, list):
                said[method] = list(map(str, result))
            else:
                said[method] = np.ravel(
                    result.toarray() if sparse.issparse(result) else result
                ).tolist()
    return said


def _lacks_classes(model, method):
    return isinstance(model, doxa.AspectMiner) and model.classifier_ is None and method != "extract"


def main():
    cargo = tomllib.loads((FIXTURES.parents[2] / "Cargo.toml").read_text("utf-8"))
    folder = FIXTURES / cargo["workspace"]["package"]["version"]
    shutil.rmtree(folder, ignore_errors=True)
    lines = []
    for name, fit in MODELS.items():
        model = fit()
        save(model, folder / f"{name}.doxa")
        lines.append(json.dumps({"model": name, "outputs": outputs(model)}, ensure_ascii=False))
    (folder / "outputs.jsonl").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
