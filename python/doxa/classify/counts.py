"""The matrices that the classifiers read."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.validation import check_non_negative

from doxa._base.arrays import Indices, Matrix, MatrixLike, to_csr


def as_counts(X: MatrixLike, *, binary: bool) -> Matrix:
    """A sparse matrix of non-negative counts, clipped to 1 if ``binary``."""
    check_non_negative(X, "a model of word counts")
    counts = to_csr(X, np.float64)
    if binary and counts.values.max(initial=0) > 1:
        counts = counts._replace(values=np.minimum(counts.values, 1))
    return counts.to_scipy()


def used_columns(X: Matrix) -> tuple[Matrix, Indices | slice]:
    """A few rows without their empty columns, so that a large model is read only where needed."""
    if 10 * X.nnz > X.shape[1]:
        return X, slice(None)
    columns, places = np.unique(X.indices, return_inverse=True)
    return csr_array((X.data, places, X.indptr), shape=(X.shape[0], len(columns))), columns
