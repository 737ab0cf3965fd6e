"""What the classifiers of sparse matrices share."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from doxa._base.arrays import Csr, Indices, Matrix, MatrixLike, Ragged, aligned
from doxa._base.errors import InputError


class CountClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of sparse, non-negative counts."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # On the Gaussian blobs of scikit-learn's checks.
        return tags


def as_counts(X: MatrixLike, *, binary: bool) -> Matrix:
    """A checked matrix as sparse, non-negative counts, clipped to 1 if ``binary``."""
    counts: Matrix = X if isinstance(X, csr_array) else csr_array(X)
    if (least := counts.data.min(initial=0)) < 0:
        # scikit-learn's checks look for the first four words.
        raise InputError(f"Negative values in data cannot be word counts, got {least}")
    if binary and counts.data.max(initial=0) > 1:
        return with_values(counts, np.minimum(counts.data, 1))
    return counts


def as_csr(X: Matrix) -> Csr:
    """Unlike ``to_csr``, it neither sorts nor checks, which would read all of a model's matrix."""
    columns = Ragged(aligned(X.indptr, np.intp), aligned(X.indices, np.int32))
    return Csr(columns, aligned(X.data, np.float64), X.shape[1])


def with_values(X: Matrix, values: MatrixLike) -> Matrix:
    """Other values in the same places."""
    return csr_array((values, X.indices, X.indptr), shape=X.shape)


def narrowed(X: Matrix, values: MatrixLike) -> tuple[Matrix, Indices | slice]:
    """A matrix of these values, and its columns in ``X``. A few rows get a column for each entry.

    ``narrow @ f(weights[columns])`` then spares a large model's other weights.
    """
    if 2 * X.nnz > X.shape[1]:
        return with_values(X, values), slice(None)
    places = np.arange(X.nnz, dtype=X.indices.dtype)
    return csr_array((values, places, X.indptr), shape=(X.shape[0], X.nnz)), X.indices
