"""scikit-learn's linear solvers, handed the smallest problem that has the same solution."""

from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator

from doxa._base.arrays import Floats, Matrix, MatrixLike
from doxa.classify.counts import as_csr, with_values
from doxa.classify.labels import Positions

_NEWTON_TOLERANCE = 1e-4


class MergedColumns(NamedTuple):
    """A matrix in which each set of n equal columns is one column, times the root of n.

    Rows keep their lengths and dot products, so a model with a squared penalty is unchanged. The
    n-grams that occur in just the same texts are often most of the columns.
    """

    matrix: Matrix
    #: The merged column of each original one.
    groups: Positions
    #: How many original columns each stands for.
    sizes: Positions

    @classmethod
    def of(cls, X: Matrix) -> Self:
        """The columns come in order of their sums, roughly, so the busy ones share the cache."""
        fingerprints = np.random.default_rng(0).random(X.shape[0]) @ X
        _, groups, sizes = np.unique(fingerprints, return_inverse=True, return_counts=True)
        examples = np.empty_like(sizes)
        examples[groups] = np.arange(len(groups))
        merged: MatrixLike = X[:, examples]
        values = np.sqrt(sizes).take(merged.indices)
        values *= merged.data
        return cls(as_csr(with_values(merged, values)).to_scipy(), groups, sizes)

    def spread(self, by_merged: Floats) -> Floats:
        """Rows over the merged columns as rows over the original ones, stored term by term."""
        return np.ascontiguousarray(by_merged.T).take(self.groups, axis=0).T

    def weights(self, by_merged: Floats) -> Floats:
        """The weights of the original columns that give the same scores."""
        return self.spread(by_merged / np.sqrt(self.sizes))


class LinearSVM(BaseEstimator):
    """An SVM with the squared hinge loss, of each class against the rest."""

    def __init__(self, *, C: float, tol: float, random_state: int) -> None:
        self.C = C
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Matrix, y: Positions, sample_weight: Floats) -> Self:
        """Learn ``coef_`` and ``intercept_``."""
        from sklearn.svm import LinearSVC  # Slow to import, and prediction does without it.

        merged = MergedColumns.of(X)
        svm = LinearSVC(dual=True, **self.get_params()).fit(merged.matrix, y, sample_weight)
        self.coef_, self.intercept_ = merged.weights(svm.coef_), svm.intercept_
        return self


class MaxEnt(BaseEstimator):
    """Logistic regression, with a normal prior of this variance on the weights of each class."""

    def __init__(self, *, variance: float) -> None:
        self.variance = variance

    def fit(self, X: Matrix, y: Positions, sample_weight: Floats) -> Self:
        """Learn ``coef_`` and ``intercept_``."""
        from sklearn.linear_model import LogisticRegression  # As slow to import as the SVM.

        # The variance goes into the rows: Newton's steps then converge sooner, and no parameter
        # is needed that scikit-learn has renamed. Two classes share one vector, of twice as much.
        scale = np.sqrt(self.variance * (2 if y.max() == 1 else 1))
        merged = MergedColumns.of(X)
        model = LogisticRegression(solver="newton-cg", tol=_NEWTON_TOLERANCE * scale)
        model.fit((merged.matrix * scale).astype(np.float32), y, sample_weight)
        self.coef_ = merged.weights(scale * model.coef_)
        self.intercept_ = model.intercept_.astype(np.float64)
        return self


def for_each_class(scores: Floats) -> Floats:
    """A column for each class, also from the single score that tells two classes apart."""
    scores = scores[:, None] if scores.ndim == 1 else scores
    return scores * [-0.5, 0.5] if scores.shape[1] == 1 else scores
