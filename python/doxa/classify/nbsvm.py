"""A linear SVM on naive Bayes log-count ratios (Wang and Manning 2012)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit, softmax
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2
from sklearn.utils.validation import check_is_fitted

from doxa._base import limits
from doxa._base.arrays import Floats, Matrix, MatrixLike
from doxa._base.checks import Seed, check_choice, check_number, check_seed
from doxa._base.errors import InputError
from doxa._base.matrices import check_data
from doxa.classify.counts import CountClassifier, as_counts, narrowed, with_values
from doxa.classify.labels import Labels, Positions, check_weights, find_classes
from doxa.classify.linear import MergedColumns, for_each_class
from doxa.features.statistics import sum_by_class


class NBSVM(CountClassifier):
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
        from sklearn.svm import LinearSVC  # Slow to import, and prediction does without it.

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
        merged = MergedColumns.of(counts)
        rows, sizes = merged.matrix, merged.sizes
        totals = sum_by_class(rows, np.searchsorted(classes, labels), weights, len(classes))
        totals /= np.sqrt(sizes)
        overall, scaled = totals.sum(axis=0), with_values(rows, np.empty(rows.nnz))
        ratios, coefs = np.empty((2, len(targets), len(sizes)))
        intercepts, columns = np.empty(len(targets)), rows.indices.astype(np.intp)
        # Not in threads: LIBLINEAR's fits share a random generator, so they would vary.
        for at, inside in enumerate(totals[-len(targets) :]):
            ratios[at] = self._log_ratio(inside, overall - inside, sizes)
            ratios[at].take(columns, out=scaled.data, mode="clip")  # "raise" would buffer.
            scaled.data *= rows.data
            if self.unit_length:
                inplace_csr_row_normalize_l2(scaled)
            is_target = labels == targets[at]
            svm.fit(scaled, is_target, weights)
            svm_weights = svm.coef_[0] / np.sqrt(sizes)
            bayes_weight = (1 - self.beta) * np.average(np.abs(svm_weights), weights=sizes)
            # Beside unit vectors the prior has no scale, and the SVM's own intercept stands for it.
            log_prior = 0 if self.unit_length else logit(np.average(is_target, weights=weights))
            coefs[at] = (bayes_weight + self.beta * svm_weights) * ratios[at]
            intercepts[at] = bayes_weight * log_prior + self.beta * svm.intercept_[0]
        self.classes_, self.intercept_ = classes, intercepts
        self.log_ratio_, self.coef_ = merged.spread(ratios), merged.spread(coefs)
        return self

    def _log_ratio(self, inside: Floats, outside: Floats, sizes: Positions) -> Floats:
        """The ratios of columns that each stand for ``sizes`` terms with these counts."""
        n_inside, n_outside, n_terms = (inside * sizes).sum(), (outside * sizes).sum(), sizes.sum()
        share = 0.5 if self.smoothing == "equal" else (n_inside + 1) / (n_inside + n_outside + 2)
        own, others = 2 * self.alpha * share, 2 * self.alpha * (1 - share)
        balance = (n_outside + others * n_terms) / (n_inside + own * n_terms)
        return np.asarray(np.log(balance * (inside + own) / (outside + others)))

    def decision_function(self, X: MatrixLike) -> Floats:
        """The score of the second class of two; with more, a score for each class."""
        counts = self._counts(X)
        scores = counts @ self.coef_.T / self._lengths(counts) + self.intercept_
        return np.asarray(scores.ravel() if len(self.coef_) == 1 else scores)

    def contributions(self, X: MatrixLike) -> Floats:
        """What each entry adds to the scores of its row, of shape (n_entries, n_scores)."""
        counts = self._counts(X)
        lengths = self._lengths(counts).repeat(np.diff(counts.indptr), axis=0)
        return np.asarray(self.coef_.T[counts.indices] * counts.data[:, None] / lengths)

    def predict(self, X: MatrixLike) -> Labels:
        """The class of each document."""
        best = for_each_class(self.decision_function(X)).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: MatrixLike) -> Floats:
        """A softmax of the scores. It ranks well, but only ``TextClassifier`` calibrates it."""
        return np.asarray(softmax(for_each_class(self.decision_function(X)), axis=1))

    def _counts(self, X: MatrixLike) -> Matrix:
        check_is_fitted(self)
        return as_counts(check_data(self, X, reset=False), binary=self.binary)

    def _lengths(self, counts: Matrix) -> Floats:
        """What the sum over each row is divided by, for each score."""
        if not self.unit_length:
            return np.ones((counts.shape[0], 1))
        squares, columns = narrowed(counts, np.square(counts.data, dtype=np.float64))
        lengths = squares @ np.square(self.log_ratio_.T[columns])
        return np.sqrt(np.where(lengths > 0, lengths, 1))
