"""The steps of EM for a mixture of topics, which both scoring and fitting take."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa import _core
from doxa._base.arrays import Csr, Floats
from doxa._base.run import Run


class Settling(NamedTuple):
    """A document has settled once a round moves less than ``tolerance`` of its tokens."""

    variational: bool
    tolerance: float
    max_rounds: int


def fold_in(
    counts: Csr, words: NDArray[Any], alpha: Floats, settling: Settling, run: Run
) -> NDArray[np.float32]:
    """Each document's expected tokens by topic. ``words`` has a row for each column of counts."""
    expected = _core.topics.fold_in(counts, _flat(words), alpha.tolist(), settling, run)
    return expected.reshape(-1, len(alpha))


def expect(
    counts: Csr, rows: NDArray[Any], columns: NDArray[Any], run: Run
) -> tuple[NDArray[np.float32], float]:
    """Each row's expected tokens by topic, and the sum of ``counts * log(rows @ columns.T)``."""
    n_topics = rows.shape[1]
    weights = _flat(rows), _flat(columns)
    expected, log_likelihood = _core.topics.expect(counts, *weights, n_topics, run)
    return expected.reshape(-1, n_topics), log_likelihood


def shares(masses: Floats) -> Floats:
    """Scale each row, in place, to sum to 1. A row of zeros becomes uniform."""
    totals = masses.sum(axis=1, keepdims=True)
    if not totals.all():
        masses += totals == 0
        totals[totals == 0] = masses.shape[1]
    masses /= totals
    return masses


def _flat(table: NDArray[Any]) -> NDArray[np.float32]:
    """A table with a column for each topic, as the kernels read it."""
    return np.ascontiguousarray(table, dtype=np.float32).ravel()
