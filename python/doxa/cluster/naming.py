"""Names and typical documents for clusters, from any clusterer's labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from doxa._base.arrays import Floats, Matrix, MatrixLike, to_csr
from doxa._base.checks import check_integer
from doxa._base.errors import InputError

_TERMS_IN_A_NAME = 3
# A row of this many terms counts half. One word is always nearest, and tells a reader nothing.
_SHORT_ROW = 4


class Cluster(NamedTuple):
    """A cluster as people read it. ``typical`` holds row positions, the most typical first."""

    label: int
    name: str
    terms: tuple[str, ...]
    size: int
    typical: tuple[int, ...]


def describe_clusters(
    X: MatrixLike,
    labels: ArrayLike,
    terms: Sequence[str],
    *,
    n_terms: int = 10,
    n_typical: int = 3,
) -> list[Cluster]:
    """Describe each cluster, in the order of the labels. Rows with a negative label are left out.

    A term is distinctive when it is both heavy in a cluster and heavier there than elsewhere: it
    scores p ln(p / q), for mean weights p inside and q overall. Typical rows are the nearest to
    those scores, and no two of them are the same.

    Parameters
    ----------
    X : matrix of shape (n_rows, n_terms)
        Non-negative term weights. The labels may come from other vectors of the same rows.
    labels : array of shape (n_rows,)
    terms : sequence of str
        The name of each column.

    Examples
    --------
    >>> X = [[1, 2, 0], [1, 1, 0], [1, 0, 3]]
    >>> [cluster.name for cluster in describe_clusters(X, [0, 0, 1], ["phone", "screen", "fan"])]
    ['screen, phone', 'fan']
    """
    check_integer("n_terms", n_terms)
    check_integer("n_typical", n_typical)
    rows, labels = to_csr(X, np.float64).to_scipy().copy(), np.asarray(labels)
    if rows.shape != (len(labels), len(terms)):
        raise InputError(
            f"X has shape {rows.shape}, but there are {len(labels)} labels and {len(terms)} terms"
        )
    if not (np.isfinite(rows.data) & (rows.data >= 0)).all():
        raise InputError("the term weights that name clusters must be finite and not negative")
    inplace_csr_row_normalize_l2(rows)
    found = np.unique(labels[labels >= 0]).tolist()
    overall = rows[labels >= 0].sum(axis=0) / max(1, int((labels >= 0).sum()))
    clusters = []
    for label in found:
        members = np.flatnonzero(labels == label)
        own_rows = rows[members]
        inside = own_rows.sum(axis=0) / len(members)
        scores = xlogy(inside, inside / np.where(overall > 0, overall, 1)).clip(min=0)
        if len(found) == 1 or not scores.any():
            scores = inside
        scored = np.flatnonzero(scores)
        best = scored[np.argsort(-scores[scored], kind="stable")[:n_terms]]
        own_terms = tuple(str(terms[column]) for column in best)
        typical = tuple(members[_typical(own_rows, scores, n_typical)].tolist())
        clusters.append(Cluster(label, _name(own_terms), own_terms, len(members), typical))
    return clusters


def _name(terms: Iterable[str]) -> str:
    """The first few terms, words before numbers, with no word twice: not "fan, loud fan"."""
    chosen: list[str] = []
    for term in sorted(terms, key=lambda term: not any(map(str.isalpha, term))):
        if set(term.split()).isdisjoint(" ".join(chosen).split()):
            chosen.append(term)
    return ", ".join(chosen[:_TERMS_IN_A_NAME])


def _typical(rows: Matrix, scores: Floats, count: int) -> list[int]:
    lengths = np.diff(rows.indptr)
    # Equal rows have equal closeness, so keeping one row for each value drops the repeats.
    _, firsts = np.unique(-(rows @ scores) * lengths / (lengths + _SHORT_ROW), return_index=True)
    return list(firsts[:count])
