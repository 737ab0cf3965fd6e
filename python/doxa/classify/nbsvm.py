"""A linear SVM on naive Bayes log-count ratios (Wang and Manning 2012)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import logit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from doxa._base import limits
from doxa._base.arrays import Floats, Matrix, MatrixLike
from doxa._base.checks import Seed, check_choice, check_number, check_seed
from doxa._base.errors import InputError
from doxa._base.matrices import check_data
from doxa.classify.counts import as_counts, used_columns
from doxa.classify.labels import Labels, check_weights, find_classes
from doxa.features.statistics import sum_by_class


def for_each_class(scores: Floats) -> Floats:
    """A column for each class, also from the single score that tells two classes apart."""
    scores = scores[:, None] if scores.ndim == 1 else scores
    return scores * [-0.5, 0.5] if scores.shape[1] == 1 else scores


class NBSVM(ClassifierMixin, BaseEstimator):
    """Scale each word by how it leans, fit an SVM, and trust naive Bayes where the SVM is unsure.

    With more than two classes, each is set against the rest.

    Parameters
    ----------
    alpha : float, default=1.0
        Pseudo-count added to every word in the log-count ratios.
    smoothing : {"equal", "proportional"}, default="equal"
        Give a class and the rest ``alpha`` each, as the paper does, or share twice that by their
        numbers of words. Equal shares make every rare word look typical of a small class.
    C : float, default=1.0
        The weight of the SVM's squared hinge loss against its penalty.
    beta : float, default=0.25
        The SVM's share in the final weights. At 0, they are those of naive Bayes.
    binary : bool, default=True
        Clip counts to 1.
    unit_length : bool, default=False
        Bring each scaled document to length 1. The paper does not, but the SVM then converges in
        far fewer passes, and long documents no longer outweigh short ones.
    tol : float, default=0.1
        LIBLINEAR's tolerance, at its own default.
    random_state : int, RandomState, Generator or None, default=0

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    log_ratio_, coef_ : ndarray of shape (n_classes, n_terms), or (1, n_terms) for two classes
        The ratios, and the final weights of the counts, ratios included.
    intercept_ : ndarray of shape (n_classes,), or (1,)

    Examples
    --------
    >>> NBSVM().fit([[1, 1, 0], [0, 1, 1]], ["pos", "neg"]).predict([[2, 1, 0]]).tolist()
    ['pos']
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        smoothing: str = "equal",
        C: float = 1.0,
        beta: float = 0.25,
        binary: bool = True,
        unit_length: bool = False,
        tol: float = 0.1,
        random_state: Seed = 0,
    ) -> None:
        self.alpha = alpha
        self.smoothing = smoothing
        self.C = C
        self.beta = beta
        self.binary = binary
        self.unit_length = unit_length
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: MatrixLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from counts of shape (n_documents, n_terms) and a label for each document."""
        check_number("alpha", self.alpha, above=0)
        check_choice("smoothing", self.smoothing, ("equal", "proportional"))
        check_number("beta", self.beta, at_least=0, at_most=1)
        svm = LinearSVC(
            C=check_number("C", self.C, above=0),
            tol=check_number("tol", self.tol, above=0),
            dual=True,
            random_state=check_seed(self.random_state),
        )
        X, labels = check_data(self, X, y)
        counts = as_counts(X, binary=self.binary)
        weights = check_weights(sample_weight, len(labels))
        classes = find_classes(labels)
        limits.check_model(len(classes), "classes", X.shape[1])
        if len(weightless := np.setdiff1d(classes, labels[weights > 0])):
            raise InputError(f"every row of the class {weightless.tolist()[0]!r} has weight zero")

        targets = classes[1:] if len(classes) == 2 else classes
        self.classes_ = classes
        self.log_ratio_ = np.empty((len(targets), counts.shape[1]))
        self.coef_ = np.empty_like(self.log_ratio_)
        self.intercept_ = np.empty(len(targets))
        totals = sum_by_class(counts, np.searchsorted(classes, labels), weights, len(classes))
        overall = totals.sum(axis=0)
        for row, inside in enumerate(totals[-len(targets) :]):
            self.log_ratio_[row] = self._log_ratio(inside, overall - inside)
            # Not in threads: LIBLINEAR's fits share a random generator, so they would vary.
            self._fit_one(row, svm, counts, labels == targets[row], weights)
        return self

    def _log_ratio(self, inside: Floats, outside: Floats) -> Floats:
        share = 0.5
        if self.smoothing == "proportional":
            share = (inside.sum() + 1) / (inside.sum() + outside.sum() + 2)
        inside, outside = inside + 2 * self.alpha * share, outside + 2 * self.alpha * (1 - share)
        return np.asarray(np.log(inside / outside) + np.log(outside.sum() / inside.sum()))

    def _fit_one(
        self, row: int, svm: LinearSVC, counts: Matrix, is_target: Labels, weights: Floats
    ) -> None:
        ratio = self.log_ratio_[row]
        values = ratio[counts.indices]
        values *= counts.data
        scaled = csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
        svm.fit(normalize(scaled, copy=False) if self.unit_length else scaled, is_target, weights)

        bayes_weight = (1 - self.beta) * np.abs(svm.coef_).mean()
        # Beside unit vectors the prior has no scale, and the SVM's own intercept stands for it.
        log_prior = 0 if self.unit_length else logit(np.average(is_target, weights=weights))
        self.coef_[row] = (bayes_weight + self.beta * svm.coef_[0]) * ratio
        self.intercept_[row] = bayes_weight * log_prior + self.beta * svm.intercept_[0]

    def decision_function(self, X: MatrixLike) -> Floats:
        """The score of the second class of two; with more, a score for each class."""
        counts = self._counts(X)
        narrow, columns = used_columns(counts)
        scores = narrow @ self.coef_[:, columns].T / self._lengths(counts) + self.intercept_
        return np.asarray(scores.ravel() if len(self.coef_) == 1 else scores)

    def contributions(self, row: MatrixLike) -> Floats:
        """What each term of one document adds to the scores, of shape (n_entries, n_scores)."""
        counts = self._counts(row)
        terms = self.coef_[:, counts.indices] * counts.data
        return np.asarray(terms.T / self._lengths(counts))

    def predict(self, X: MatrixLike) -> Labels:
        """The class of each document."""
        best = for_each_class(self.decision_function(X)).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: MatrixLike) -> Floats:
        """A softmax of the scores. It ranks well, but only ``TextClassifier`` calibrates it."""
        return np.asarray(softmax(for_each_class(self.decision_function(X)), axis=1))

    def _counts(self, X: MatrixLike) -> Matrix:
        check_is_fitted(self)
        X = check_data(self, X, reset=False)
        return as_counts(X, binary=self.binary)

    def _lengths(self, counts: Matrix) -> Floats:
        if not self.unit_length:
            return np.ones(1)
        narrow, columns = used_columns(counts)
        lengths = narrow.power(2) @ np.square(self.log_ratio_[:, columns].T)
        return np.sqrt(np.where(lengths > 0, lengths, 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # On the Gaussian blobs of scikit-learn's checks.
        return tags
