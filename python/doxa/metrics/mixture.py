"""The steps of EM for a mixture of topics, which both scoring and fitting take."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa import _core
from doxa._base.arrays import Csr, Floats, Ragged
from doxa._base.run import Run


class Settling(NamedTuple):
    """A document has settled once a round moves less than ``tolerance`` of its tokens."""

    variational: bool
    tolerance: float
    max_rounds: int


def flat_weights(table: NDArray[Any]) -> NDArray[np.float32]:
    """A table with a column for each topic, as the kernels read it."""
    return np.ascontiguousarray(table, dtype=np.float32).ravel()


def used_columns(counts: Csr) -> tuple[Csr, NDArray[np.intp]]:
    """The matrix without its empty columns, and the numbers of those that remain."""
    bounds, columns = counts.columns
    is_used = np.zeros(counts.n_columns, dtype=bool)
    is_used[columns] = True
    renumbered = (np.cumsum(is_used, dtype=np.int32) - 1)[columns]
    used = np.flatnonzero(is_used)
    return Csr(Ragged(bounds, renumbered), counts.values, len(used)), used


def fold_in(
    counts: Csr, words: NDArray[Any], alpha: Floats, settling: Settling, run: Run
) -> NDArray[np.float32]:
    """Each document's expected tokens by topic. ``words`` has a row for each column of counts."""
    counts = without_unknown(counts, words)
    expected = _core.topics.fold_in(counts, flat_weights(words), alpha.tolist(), settling, run)
    return expected.reshape(-1, len(alpha))


def expect(
    counts: Csr, rows: NDArray[Any], columns: NDArray[Any], run: Run
) -> tuple[NDArray[np.float32], float]:
    """Each row's expected tokens by topic, and the sum of ``counts * log(rows @ columns.T)``."""
    n_topics = rows.shape[1]
    weights = flat_weights(rows), flat_weights(columns)
    expected, log_likelihood = _core.topics.expect(counts, *weights, n_topics, run)
    return expected.reshape(-1, n_topics), log_likelihood


def without_unknown(counts: Csr, words: NDArray[Any]) -> Csr:
    """Zero the counts of words that no topic can produce."""
    known = np.asarray(words.any(axis=1))
    if known.all():
        return counts
    return counts._replace(values=counts.values * known[counts.columns.values])


def shares(masses: Floats) -> Floats:
    """Scale each row, in place, to sum to 1. A row of zeros becomes uniform."""
    masses[~masses.any(axis=1)] = 1
    masses /= masses.sum(axis=1, keepdims=True)
    return masses
