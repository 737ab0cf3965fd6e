"""How words are spread over classes. Each function takes a document-term matrix and labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.utils.validation import check_non_negative, check_X_y

from doxa._base import limits
from doxa._base.arrays import Floats, Matrix, MatrixLike, to_csr
from doxa._base.errors import InputError
from doxa._base.matrices import sound


def sum_by_class(rows: Matrix, codes: ArrayLike, weights: Floats, n_classes: int) -> Floats:
    """The weighted sum of each class's rows, of shape (n_classes, n_terms)."""
    limits.check_model(n_classes, "classes", rows.shape[1])
    sums = np.empty((n_classes, rows.shape[1]))
    for code in range(n_classes):
        members = np.flatnonzero(np.equal(codes, code))
        sums[code] = weights[members] @ rows[members]
    return sums


class _Tally(NamedTuple):
    by_term: Floats
    class_sizes: Floats


def _tally(X: MatrixLike, y: ArrayLike, *, documents: bool) -> _Tally:
    """For each class: each term's documents or occurrences, and the class's documents."""
    X, labels = check_X_y(sound(X), y, accept_sparse="csr")
    check_non_negative(X, "word statistics")
    rows = to_csr(X, np.float64)
    if documents:
        rows = rows._replace(values=np.sign(rows.values))
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sums = sum_by_class(rows.to_scipy(), codes, np.ones(len(codes)), len(sizes))
    return _Tally(sums, sizes.astype(np.float64)[:, None])


def chi_square(X: MatrixLike, y: ArrayLike) -> Floats:
    """Each term's largest chi-square with any class, from document counts (Yang and Pedersen 1997).

    scikit-learn's ``chi2`` is another statistic: it leaves out the documents that lack the term.
    """
    inside, sizes = _tally(X, y, documents=True)
    total, holding = sizes.sum(), inside.sum(axis=0)
    margins = holding * (total - holding) * sizes * (total - sizes)
    # AD - BC of the two-by-two table, in terms of its margins.
    excess = total * inside - holding * sizes
    return np.asarray((total * excess**2 / np.where(margins > 0, margins, np.inf)).max(axis=0))


def entropy(counts: ArrayLike, axis: int = 0) -> Floats:
    """The entropy in bits of counts or probabilities along an axis. No counts at all give 0.

    >>> float(entropy([5, 5]))
    1.0
    """
    counts = np.asarray(counts, dtype=np.float64)
    if not counts.ndim or not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("entropy needs an array of finite counts, none of them negative")
    totals = counts.sum(axis=axis, keepdims=True)
    return np.asarray(special.entr(counts / np.where(totals > 0, totals, 1)).sum(axis) / np.log(2))


def information_gain(X: MatrixLike, y: ArrayLike) -> Floats:
    """The bits that a term's presence or absence tells about a document's class."""
    inside, sizes = _tally(X, y, documents=True)
    share = inside.sum(axis=0) / sizes.sum()
    remaining = share * entropy(inside) + (1 - share) * entropy(sizes - inside)
    return np.asarray((entropy(sizes) - remaining).clip(min=0))


def scaled_likelihood(X: MatrixLike, y: ArrayLike) -> Floats:
    """P(term | class) / P(term), with a row for each class in sorted order (Potts 2011).

    1 means no association. An unseen term, or a class with no terms, gets NaN.
    """
    counts, _ = _tally(X, y, documents=False)
    with np.errstate(invalid="ignore"):
        return np.asarray(counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0)))
