"""The neighbours behind a word's score."""

import numpy as np
from scipy.sparse import csr_array

from doxa._base.arrays import Floats, Matrix

_NEIGHBOURS_KEPT = 5


def strongest_pulls(
    graph: Matrix, flows: Floats, signs: Floats, terms: list[str]
) -> list[dict[str, float]]:
    """For each word, the neighbours that pull it hardest its way, and their shares of all pulls."""
    lengths = np.diff(graph.indptr)
    sizes = graph.data * flows[graph.indices]
    sizes = np.maximum(sizes * np.repeat(signs, lengths), 0)
    pulls = csr_array((sizes, graph.indices, graph.indptr), shape=graph.shape)
    # Dropping the faint pulls first leaves little to sort.
    faint = np.repeat(pulls.max(axis=1).toarray() / 5, lengths)
    strong = np.flatnonzero(sizes > faint)
    rows = np.searchsorted(graph.indptr, strong, "right") - 1
    strong = strong[np.lexsort((-sizes[strong], rows))]
    is_kept = np.arange(len(rows)) - np.searchsorted(rows, rows) < _NEIGHBOURS_KEPT
    rows, strong = rows[is_kept], strong[is_kept]
    shares = (sizes[strong] / pulls.sum(axis=1)[rows]).round(3)
    neighbours: list[dict[str, float]] = [{} for _ in terms]
    for row, other, share in np.rec.fromarrays([rows, graph.indices[strong], shares]).tolist():
        neighbours[row][terms[other]] = share
    return neighbours
