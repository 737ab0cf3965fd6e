"""Users' matrices, checked before any compiled loop reads them.

SciPy trusts a sparse matrix's indices, even when it only changes the format, and scikit-learn does
not check them. One that is out of range would crash the process.
"""

import copy
from typing import Any

import numpy as np
from scipy import sparse

from doxa._base import limits
from doxa._base.errors import InputError


def check_data(model: Any, X: Any, y: Any = "no_validation", **options: Any) -> Any:
    """scikit-learn's ``validate_data``, of a matrix that is first made :func:`sound`."""
    from sklearn.utils.validation import validate_data  # Slow to import.

    X = sound(X)
    is_query = not options.get("reset", True) and isinstance(y, str)
    if is_query and _is_ready(model, X, options.get("dtype")):
        return X  # Validating takes longer than predicting for one text.
    return validate_data(model, X, y, accept_sparse="csr", **options)


def _is_ready(model: Any, X: Any, dtype: Any) -> bool:
    """Whether ``validate_data`` would return the matrix as it is, and warn of nothing."""
    return (
        isinstance(X, sparse.csr_array | sparse.csr_matrix)
        and X.shape[0] > 0
        and X.shape[1:] == (getattr(model, "n_features_in_", None),)
        and not hasattr(model, "feature_names_in_")
        and (X.dtype.kind in "iuf" if dtype is None else X.dtype.type is dtype)
        and bool(np.isfinite(X.data).all())
    )


def sound(matrix: Any) -> Any:
    """A sparse matrix by rows, in order and with no repeats. The caller's copy stays as it was."""
    if sparse.issparse(matrix):
        return _by_rows(matrix)
    is_swapped = isinstance(matrix, np.ndarray) and not matrix.dtype.isnative
    return matrix.astype(matrix.dtype.newbyteorder("=")) if is_swapped else matrix


def _by_rows(matrix: Any) -> Any:
    limits.VOCABULARY.check(matrix.shape[-1], "the matrix")
    try:
        rows = check_structure(matrix).tocsr()
    except (TypeError, ValueError) as error:
        raise InputError(f"the matrix is malformed: {error}") from error
    parts = rows.data, rows.indices, rows.indptr
    if not (rows.has_canonical_format and all(part.flags.c_contiguous for part in parts)):
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def check_structure(matrix: Any) -> Any:
    """The same sparse matrix, or a ``ValueError`` if its indices do not fit its shape."""
    if matrix.format == "coo":
        return type(matrix)((matrix.data, matrix.coords), shape=matrix.shape)
    if matrix.format in ("csr", "csc", "bsr"):
        matrix = copy.copy(matrix)  # The check may replace its arrays.
        matrix.check_format(full_check=True)
        if not matrix.nnz and matrix.indptr.any():  # SciPy skips the bounds of an empty matrix.
            raise ValueError("its rows have bounds but no entries")
    return matrix
