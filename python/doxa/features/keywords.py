"""The heaviest terms of each row of a matrix."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from doxa._base.arrays import Indices, Matrix, bounds_of


def top_terms(
    weights: Matrix, n: int, names: Callable[[Indices], list[str]]
) -> list[list[tuple[str, float]]]:
    """Each row's ``n`` heaviest columns by name, with their weights. Ties go to the first."""
    lengths = np.diff(weights.indptr)
    bounds = bounds_of(lengths.clip(max=n))
    best = np.empty(bounds[-1], dtype=np.intp)
    # Rows of one length form a table, which sorts many times quicker than all entries at once.
    by_length = np.argsort(lengths)
    for rows in np.split(by_length, np.flatnonzero(np.diff(lengths[by_length])) + 1):
        firsts, places = weights.indptr[rows, None], np.arange(lengths[rows].max(initial=0))
        order = np.argsort(-weights.data[firsts + places], kind="stable")[:, :n]
        best[bounds[rows, None] + places[:n]] = firsts + order
    pairs = list(zip(names(weights.indices[best]), weights.data[best].tolist(), strict=True))
    return [pairs[first:stop] for first, stop in pairwise(bounds.tolist())]
