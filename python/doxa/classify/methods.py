"""The methods of ``TextClassifier``: the features and model of each, and how to read its scores."""

from typing import Any

import numpy as np

from doxa._base.arrays import Floats, Matrix
from doxa.classify.labels import Positions
from doxa.classify.linear import LinearSVM, MaxEnt, for_each_class
from doxa.classify.naive_bayes import NaiveBayes
from doxa.classify.nbsvm import NBSVM
from doxa.classify.neighbours import CosineNeighbours

#: One of the classifiers that ``make_model`` returns.
Model = Any

# A vectorizer's columns times the classes. It bounds the size of a model with many classes.
_MOST_WEIGHTS = 10_000_000
# In a larger corpus, terms of a single text are most of the columns and add nothing to accuracy.
_MOST_TEXTS_FOR_RARE_TERMS = 10_000
# A large corpus needs only a rough SVM, of about eight passes. A tiny one needs an exact one.
_ROUGHEST, _TOLERANCE_PER_TEXT = 0.3, 2e-4
_TERMS_AT_UNIT_C = 300
# Enough for the largest class to win a text that has no neighbours.
_TIE_BREAK = 1e-9
_NBSVM: dict[str, Any] = {
    "smoothing": "proportional",
    "beta": 0.5,
    "binary": False,
    "unit_length": True,
}
_BIGRAMS = {"ngram_range": (1, 2), "punctuation": True}
_TFIDF = {"weighting": "tfidf", "sublinear_tf": True}

FEATURES: dict[str, dict[str, Any]] = {
    "nbsvm": _BIGRAMS | {"weighting": "boolean"},
    "nb": {"weighting": "count", "punctuation": True},
    "binary-nb": _BIGRAMS | {"weighting": "boolean"},
    "svm": _BIGRAMS | _TFIDF,
    "maxent": _BIGRAMS | _TFIDF,
    "knn": _TFIDF | {"stop_words": "auto"},
}


def default_features(method: str, codes: Positions) -> dict[str, Any]:
    """The options of a method's ``Vectorizer``, for texts of these classes."""
    # Newton's method passes over all its weights a hundred times, so it can afford fewer.
    weights = _MOST_WEIGHTS // (5 if method == "maxent" else 1)
    return FEATURES[method] | {
        "max_features": max(1, weights // (int(codes.max()) + 1)),
        "min_df": 1 if len(codes) <= _MOST_TEXTS_FOR_RARE_TERMS else 2,
    }


def default_c(method: str, X: Matrix) -> float:
    """Long texts are surer evidence than short ones, so NBSVM fits them more closely."""
    if method == "nbsvm":
        return float(np.clip(X.nnz / X.shape[0] / _TERMS_AT_UNIT_C, 0.5, 3))
    return 10 if method == "maxent" else 1


def make_model(
    method: str, codes: Positions, *, alpha: float, C: float, n_neighbors: int, seed: int
) -> Model:
    """An unfitted model for texts of these classes. The vectorizer does any clipping of counts."""
    tolerance = min(_ROUGHEST, _TOLERANCE_PER_TEXT * len(codes))
    solver: dict[str, Any] = {"C": C, "tol": tolerance, "random_state": seed}
    match method:
        case "nbsvm":
            return NBSVM(alpha=alpha, **_NBSVM, **solver)
        case "svm":
            return LinearSVM(**solver)
        case "maxent":
            return MaxEnt(variance=C)
        case "knn":
            return CosineNeighbours(n_neighbors)
    return NaiveBayes(alpha=alpha)


def class_scores(model: Model, X: Matrix, n_jobs: int | None) -> Floats:
    """The evidence for each class, of shape (n_documents, n_classes), up to a constant a row."""
    if isinstance(model, CosineNeighbours):
        return model.votes(X, n_jobs=n_jobs) + _TIE_BREAK * model.class_prior_
    if isinstance(model, NaiveBayes):
        return model.log_likelihood(X) + model.class_log_prior_
    if isinstance(model, NBSVM):
        return for_each_class(model.decision_function(X))
    return for_each_class(X @ model.coef_.T + model.intercept_)


def term_scores(model: Model, X: Matrix) -> Floats:
    """What each entry adds to its row's ``class_scores``, of shape (n_entries, n_classes)."""
    if isinstance(model, NBSVM | NaiveBayes | CosineNeighbours):
        return for_each_class(model.contributions(X))
    return for_each_class(model.coef_.T[X.indices] * X.data[:, None])
