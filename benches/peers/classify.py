"""Classifying raw text: speed beside the scikit-learn recipes, and accuracy on public corpora."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benches.corpora import column
from benches.peers._accuracy import calibration_error, outcomes, splits
from benches.race import Entrant, Settings, race
from doxa import TextClassifier

BIGRAMS = {"ngram_range": (1, 2), "min_df": 2}
# LIBLINEAR as TextClassifier sets it up.
_svm = partial(LinearSVC, dual=True, tol=0.3, random_state=0)


class _ScikitNBSVM(ClassifierMixin, BaseEstimator):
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


def _recipe(method: str, characters: bool) -> Any:
    """The scikit-learn pipeline with a method's features and model. It does not calibrate."""
    boolean = partial(CountVectorizer, binary=True)
    tfidf = partial(TfidfVectorizer, sublinear_tf=True)
    vectorizer, model = {
        "nbsvm": (boolean(**BIGRAMS), OneVsRestClassifier(_ScikitNBSVM())),
        "nb": (CountVectorizer(min_df=2), MultinomialNB()),
        "svm": (tfidf(**BIGRAMS), _svm()),
        "maxent": (tfidf(**BIGRAMS), LogisticRegression(C=20, solver="newton-cg")),
    }[method]
    if characters:
        vectorizer = make_union(vectorizer, boolean(analyzer="char", ngram_range=(5, 5), min_df=2))
    return make_pipeline(vectorizer, model)


def _race(corpus: str, method: str, settings: Settings, field: str = "label") -> None:
    texts, labels = np.array(column(corpus), dtype=object), np.array(column(corpus, field))
    train, test = splits(corpus, labels)[0]

    def run(make: Any) -> Any:
        return make().fit(texts[train].tolist(), labels[train]).predict(texts[test].tolist())

    makers = {
        "doxa": partial(TextClassifier, method, n_jobs=settings.threads),
        "scikit-learn": partial(_recipe, method, characters=corpus == "en-sentences"),
    }
    entrants = {
        name: Entrant(partial(run, make), lambda found: f"{np.mean(found == labels[test]):.2%}")
        for name, make in makers.items()
    }
    race(f"Fit and predict, {method}, {corpus}", entrants, settings)


def nbsvm(settings: Settings) -> None:
    _race("en-imdb", "nbsvm", settings)


def others(settings: Settings) -> None:
    for method in ("nb", "svm", "maxent"):
        _race("en-imdb", method, settings)


def small(settings: Settings) -> None:
    for corpus in ("en-movies", "en-sentences"):
        _race(corpus, "nbsvm", settings)


def multiclass(settings: Settings) -> None:
    _race("en-newsgroups", "nbsvm", settings, "category")


def _accuracy(corpora: tuple[str, ...], settings: Settings) -> None:
    print("\n| Corpus | Bigram binarized NB | Bigram NBSVM | TextClassifier | Calibration error |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for corpus in corpora:
        *right, confidence = outcomes(corpus, settings.threads)
        cells = [*np.mean(right, axis=1), calibration_error(right[-1], confidence)]
        print(f"| {corpus} |", " | ".join(f"{100 * cell:.2f}" for cell in cells), "|", flush=True)


def accuracy(settings: Settings) -> None:
    _accuracy(("en-movies", "en-imdb", "en-sentences"), settings)


def languages(settings: Settings) -> None:
    _accuracy(("zh-shopping", "ko-movies"), settings)
