"""The scikit-learn pipelines that the classifiers and clusterers are raced against."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

#: Chinese and Korean words may be one character long.
ANY_WORD = r"\w+"


def _svm() -> Any:
    """LIBLINEAR as TextClassifier sets it up for a large corpus."""
    return LinearSVC(dual=True, tol=0.3, random_state=0)


class ScikitNBSVM(ClassifierMixin, BaseEstimator):
    """Two-class NBSVM from scikit-learn's parts, smoothed and scaled as TextClassifier's is."""

    def fit(self, X: Any, y: Any) -> Self:
        counts = MultinomialNB().fit(X, y).feature_count_
        counts += 2 * counts.sum(axis=1, keepdims=True) / counts.sum()
        self.ratio_ = np.diff(np.log(normalize(counts, "l1")), axis=0)
        self.svm_ = _svm().fit(self._scaled(X), y)
        self.svm_.coef_ += np.abs(self.svm_.coef_).mean()
        self.classes_ = self.svm_.classes_
        return self

    def decision_function(self, X: Any) -> Any:
        return self.svm_.decision_function(self._scaled(X))

    def _scaled(self, X: Any) -> Any:
        scaled = X.astype(np.float64)
        scaled.data *= self.ratio_[0, scaled.indices]
        return normalize(scaled, copy=False)


def pipeline_like(classifier: Any, language: str) -> Any:
    """For ``segmented`` texts, the features and model of a fitted TextClassifier, uncalibrated."""
    # Weights stand in for C, whose name differs between releases of LogisticRegression.
    prior = dict.fromkeys(classifier.classes_.tolist(), 20 if len(classifier.classes_) == 2 else 10)
    model = {
        "nbsvm": OneVsRestClassifier(ScikitNBSVM()),
        "nb": MultinomialNB(),
        "binary-nb": MultinomialNB(),
        "svm": _svm(),
        "maxent": LogisticRegression(class_weight=prior, solver="newton-cg"),
        "knn": KNeighborsClassifier(metric="cosine", weights="distance"),
    }[classifier.method]
    first, *others = [_vectorizer_like(ours, language) for ours in classifier.vectorizers_]
    return make_pipeline(make_union(first, *others) if others else first, model)


def _vectorizer_like(ours: Any, language: str) -> Any:
    shared = ("analyzer", "ngram_range", "min_df", "max_features")
    options = {name: getattr(ours, name) for name in shared}
    if language == "en":
        options["stop_words"] = ours.stop_words and "english"
    elif ours.analyzer == "word":
        options["token_pattern"] = ANY_WORD
    elif language == "zh":
        options["preprocessor"] = _unspaced
    if ours.weighting == "tfidf":
        return TfidfVectorizer(sublinear_tf=True, **options)
    return CountVectorizer(binary=ours.weighting == "boolean", **options)


def _unspaced(text: str) -> str:
    return text.replace(" ", "")
