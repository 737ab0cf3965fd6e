"""How classifiers are scored on the public corpora, for the benchmarks and the tests alike."""

from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit, StratifiedKFold

from benches.corpora import column
from doxa import NBSVM, NaiveBayes, TextClassifier, Tokenizer, Vectorizer


def splits(corpus: str, labels: Any) -> list[tuple[Any, Any]]:
    """The published split or folds. Where there are none, seeded folds."""
    if corpus in ("en-imdb", "en-newsgroups"):
        folds = PredefinedSplit([0 if part == "test" else -1 for part in column(corpus, "split")])
    elif corpus == "en-movies":
        folds = PredefinedSplit(column(corpus, "fold"))
    else:
        folds = StratifiedKFold(10 if corpus == "en-sentences" else 5, shuffle=True, random_state=0)
    return list(folds.split(labels, labels))


def outcomes(corpus: str, threads: int) -> Any:
    """For each tested text: were bigram NB, NBSVM and TextClassifier right; how sure the last."""
    tokens = Tokenizer().tokenize(column(corpus), n_jobs=threads)
    labels, folds = np.array(column(corpus, "label")), []
    bigrams = Vectorizer(weighting="boolean", ngram_range=(1, 2), punctuation=True, n_jobs=threads)
    for train, test in splits(corpus, labels):
        known, new = tokens.take(train), tokens.take(test)
        X, unseen = bigrams.fit_transform(known), bigrams.transform(new)
        found = [model.fit(X, labels[train]).predict(unseen) for model in (NaiveBayes(), NBSVM())]
        model = TextClassifier(n_jobs=threads).fit(known, labels[train])
        shares = model.predict_proba(new)
        found.append(model.classes_[shares.argmax(axis=1)])
        folds.append(np.vstack([np.array(found) == labels[test], shares.max(axis=1)]))
    return np.hstack(folds)


def calibration_error(right: Any, confidence: Any) -> float:
    """The mean gap between confidence and accuracy, in bins of five points."""
    gaps = np.bincount((confidence * 20).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(confidence))
