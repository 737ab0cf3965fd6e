"""Multinomial and binarized naive Bayes (McCallum and Nigam 1998; Manning et al. 2008)."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Matrix, MatrixLike
from doxa._base.checks import check_choice, check_number
from doxa._base.errors import InputError
from doxa._base.matrices import check_data
from doxa.classify.counts import CountClassifier, as_counts, narrowed
from doxa.classify.labels import Labels, check_weights, find_classes
from doxa.features.statistics import sum_by_class
from doxa.text.lexicon import MAX_SCORE, Lexicon


class NaiveBayes(CountClassifier):
    """Classify word counts, with a unigram language model for each class.

    Parameters
    ----------
    alpha : float or sequence of float, default=1.0
        Pseudo-count added to every word: one number, or one for each class.
    binary : bool or "fit", default=False
        Clip counts to 1, which usually helps with sentiment. "fit" clips them in training only.
    fit_prior : bool, default=True
        Learn how common each class is, rather than take them as equally likely.
    unknown_word : bool, default=False
        Keep probability for one more word, which stands for all those outside the vocabulary.
        Their number in each document is then passed as ``unknown`` when predicting.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    class_count_ : ndarray of shape (n_classes,)
    feature_count_ : ndarray of shape (n_classes, n_terms)
    feature_log_prob_ : ndarray of shape (n_classes, n_terms)
        ln P(word | class).
    log_prior_, log_ratio_ : float, ndarray of shape (n_terms,)
        With two classes, the log-odds of the second are ``log_prior_ + X @ log_ratio_``.

    Examples
    --------
    >>> model = NaiveBayes().fit([[3, 0], [0, 3]], ["pos", "neg"])
    >>> model.predict([[2, 1]]).tolist(), model.log_ratio_.round(2).tolist()
    (['pos'], [1.39, -1.39])
    """

    def __init__(
        self,
        *,
        alpha: float | Sequence[float] = 1.0,
        binary: bool | str = False,
        fit_prior: bool = True,
        unknown_word: bool = False,
    ) -> None:
        self.alpha = alpha
        self.binary = binary
        self.fit_prior = fit_prior
        self.unknown_word = unknown_word

    def fit(self, X: MatrixLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from counts of shape (n_documents, n_terms) and a label for each document."""
        return self._learn(X, y, sample_weight, classes=None, afresh=True)

    def partial_fit(
        self,
        X: MatrixLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add a batch. The first call needs ``classes``, unless its batch holds them all."""
        afresh = not hasattr(self, "classes_")
        if not (afresh or classes is None or np.array_equal(find_classes(classes), self.classes_)):
            raise InputError(f"classes must stay {self.classes_.tolist()}, got {classes!r}")
        return self._learn(X, y, sample_weight, classes=classes, afresh=afresh)

    def _learn(
        self,
        X: MatrixLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        *,
        classes: ArrayLike | None,
        afresh: bool,
    ) -> Self:
        check_choice("binary", self.binary, (False, True, "fit"))
        X, labels = check_data(self, X, y, reset=afresh)
        counts = as_counts(X, binary=bool(self.binary))
        weights = check_weights(sample_weight, len(labels))
        known = find_classes(labels if classes is None else classes) if afresh else self.classes_
        if len(strangers := np.setdiff1d(labels, known)):
            raise InputError(f"the label {strangers.tolist()[0]!r} is not among {known.tolist()}")
        self._pseudo_counts(len(known))  # Bad ones are refused before the model changes.

        codes = np.searchsorted(known, labels)
        documents = np.bincount(codes, weights, len(known)).astype(np.float64)
        words = sum_by_class(counts, codes, weights, len(known))
        self.classes_: Labels = known
        self.class_count_: Floats = documents if afresh else self.class_count_ + documents
        self.feature_count_: Floats = words if afresh else self.feature_count_ + words
        return self

    def _pseudo_counts(self, n_classes: int) -> Floats:
        given = np.atleast_1d(np.asarray(self.alpha, dtype=object))
        if len(given) not in (1, n_classes):
            raise InputError(f"alpha must be one number or {n_classes}, got {len(given)}")
        return np.array([[check_number("alpha", alpha, above=0)] for alpha in given])

    def _log_probability(self, counts: Floats) -> Floats:
        """ln P(word | class) for words with these counts in each class."""
        alpha = self._pseudo_counts(len(self.classes_))
        types = self.n_features_in_ + bool(self.unknown_word)
        totals = self.feature_count_.sum(axis=1, keepdims=True)
        # Stored term by term, as a product with sparse rows reads it.
        logs: Floats = np.add(counts, alpha, order="F")
        np.log(logs, out=logs)
        logs -= np.log(totals + alpha * types)
        return logs

    @property
    def feature_log_prob_(self) -> Floats:
        """ln P(word | class)."""
        return self._log_probability(self.feature_count_)

    @property
    def class_log_prior_(self) -> Floats:
        """ln P(class)."""
        counts = self.class_count_ if self.fit_prior else np.ones_like(self.class_count_)
        with np.errstate(divide="ignore"):  # A class that no batch has shown yet is impossible.
            return np.asarray(np.log(counts / counts.sum()))

    @property
    def log_prior_(self) -> float:
        """The log-odds of the second class, before any word is read."""
        return float(self._second_less_first(self.class_log_prior_))

    @property
    def log_ratio_(self) -> Floats:
        """What one occurrence of each word adds to the log-odds of the second class."""
        return self._second_less_first(self.feature_log_prob_)

    def lexicon(self, terms: Sequence[str]) -> Lexicon:
        """``log_ratio_`` by term, within -5 to 5. The second class is the positive one."""
        check_is_fitted(self)
        if len(self.classes_) != 2:
            raise InputError(f"a lexicon needs two classes, got {len(self.classes_)}")
        if len(terms) != self.n_features_in_:
            raise InputError(f"{self.n_features_in_} columns need as many terms, got {len(terms)}")
        scores = self.log_ratio_.clip(-MAX_SCORE, MAX_SCORE).tolist()
        return Lexicon(dict(zip(terms, scores, strict=True)))

    def _second_less_first(self, by_class: Floats) -> Floats:
        if len(by_class) != 2:
            raise AttributeError(f"log-odds need two classes, and there are {len(by_class)}")
        return np.asarray(by_class[1] - by_class[0])

    def log_likelihood(self, X: MatrixLike, *, unknown: ArrayLike | None = None) -> Floats:
        """ln P(document | class), of shape (n_documents, n_classes)."""
        counts = self._counts(X)
        narrow, columns = narrowed(counts, counts.data)
        scores: Floats = narrow @ self._log_probability(self.feature_count_[:, columns]).T
        if unknown is not None:
            extra = self._unknown_counts(unknown, len(scores))
            scores += np.outer(extra, self._log_probability(np.zeros((len(self.classes_), 1))))
        return scores

    def perplexity(self, X: MatrixLike, *, unknown: ArrayLike | None = None) -> Floats:
        """Each document's perplexity under each class. With no word to score, it is 1."""
        log_likelihood = self.log_likelihood(X, unknown=unknown)
        tokens = np.asarray(self._counts(X).sum(axis=1), dtype=np.float64)
        if unknown is not None:
            tokens += self._unknown_counts(unknown, len(tokens))
        return np.asarray(np.exp(-log_likelihood / np.where(tokens > 0, tokens, 1)[:, None]))

    def contributions(self, X: MatrixLike) -> Floats:
        """What each entry adds to its row's ``log_likelihood``: (n_entries, n_classes)."""
        counts = self._counts(X)
        return (self._log_probability(self.feature_count_[:, counts.indices]) * counts.data).T

    @property
    def _clips_queries(self) -> bool:
        return self.binary != "fit" and bool(self.binary)

    def _counts(self, X: MatrixLike) -> Matrix:
        check_is_fitted(self)
        return as_counts(check_data(self, X, reset=False), binary=self._clips_queries)

    def _unknown_counts(self, unknown: ArrayLike, n_documents: int) -> Floats:
        if not self.unknown_word:
            raise InputError("unknown words can be scored only with unknown_word=True")
        counts = np.asarray(unknown, dtype=np.float64)
        if counts.shape != (n_documents,) or not (np.isfinite(counts) & (counts >= 0)).all():
            raise InputError(f"unknown must hold {n_documents} counts, one for each document")
        return np.minimum(counts, 1) if self._clips_queries else counts

    def predict_log_proba(self, X: MatrixLike, *, unknown: ArrayLike | None = None) -> Floats:
        """ln P(class | document)."""
        joint = self.log_likelihood(X, unknown=unknown) + self.class_log_prior_
        return np.asarray(log_softmax(joint, axis=1))

    def predict_proba(self, X: MatrixLike, *, unknown: ArrayLike | None = None) -> Floats:
        """P(class | document). Words are not really independent, so these are overconfident."""
        return np.exp(self.predict_log_proba(X, unknown=unknown))

    def decision_function(self, X: MatrixLike, *, unknown: ArrayLike | None = None) -> Floats:
        """The log-odds of the second class of two; with more, each class's log-probability."""
        scores = self.predict_log_proba(X, unknown=unknown)
        return self._second_less_first(scores.T) if len(self.classes_) == 2 else scores

    def predict(self, X: MatrixLike, *, unknown: ArrayLike | None = None) -> Labels:
        """The most probable class of each document."""
        best = self.predict_log_proba(X, unknown=unknown).argmax(axis=1)
        return np.asarray(self.classes_[best])
