"""Arrays in the form that kernels take. Rust checks their bounds and indices on arrival."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from doxa._base.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Indices = NDArray[np.int32]
Bounds = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Matrix: TypeAlias = "csr_array[Any, tuple[int, int]]"
# A SciPy sparse matrix, or whatever NumPy reads as a table.
MatrixLike = Any


class Ragged(NamedTuple):
    """Rows of unequal length: row ``i`` is ``values[bounds[i]:bounds[i + 1]]``."""

    bounds: Bounds
    values: Indices

    def row_numbers(self) -> Indices:
        """The row of each value."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))

    def keep(self, mask: Mask) -> Ragged:
        """The same rows, with only the values where ``mask`` is true."""
        kept = np.flatnonzero(mask)
        return Ragged(np.searchsorted(kept, self.bounds), self.values[kept])


class Csr(NamedTuple):
    """A sparse matrix by rows."""

    columns: Ragged
    values: NDArray[Any]
    n_columns: int

    @property
    def n_rows(self) -> int:
        """The number of rows."""
        return len(self.columns.bounds) - 1

    def to_scipy(self) -> Matrix:
        """The matrix as SciPy holds it, with 32-bit indices where they fit, as liblinear needs."""
        from scipy.sparse import csr_array

        bounds, indices = self.columns
        indptr = bounds.astype(np.int32) if len(indices) < 2**31 else bounds
        return csr_array((self.values, indices, indptr), shape=(self.n_rows, self.n_columns))


def bounds_of(lengths: NDArray[np.integer[Any]] | list[int]) -> Bounds:
    """The bounds of rows with these lengths."""
    bounds = np.zeros(len(lengths) + 1, dtype=np.intp)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def aligned(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """The array as Rust can borrow it. One that was unpickled may lie at an odd address."""
    return np.require(array, dtype, ["C", "A"])


def to_csr(matrix: MatrixLike, dtype: DTypeLike) -> Csr:
    """Sort a matrix's indices and sum its repeated entries, leaving the caller's copy as it was."""
    from scipy.sparse import csr_array

    from doxa._base.matrices import sound

    matrix = sound(matrix)
    try:
        rows = csr_array(matrix)
    except (TypeError, ValueError) as error:
        raise InputError(f"the matrix is malformed: {error}") from error
    if len(rows.shape) != 2 or rows.shape[1] >= 2**31:
        raise InputError(f"expected a matrix of under 2**31 columns, got shape {rows.shape}")
    columns = Ragged(aligned(rows.indptr, np.intp), aligned(rows.indices, np.int32))
    return Csr(columns, aligned(rows.data, dtype), rows.shape[1])


def row_sums(bounds: NDArray[np.integer[Any]], values: NDArray[Any]) -> Floats:
    """The sum of each row of values, which is 0 for an empty one."""
    sums, filled = np.zeros(len(bounds) - 1), np.flatnonzero(bounds[1:] > bounds[:-1])
    sums[filled] = np.add.reduceat(values, bounds[filled], dtype=np.float64)
    return sums
