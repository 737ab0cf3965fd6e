"""Perplexity by document completion (Wallach et al. 2009)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doxa._base.arrays import Csr, Floats, MatrixLike, Ragged, bounds_of, to_csr
from doxa._base.errors import InputError
from doxa._base.run import running
from doxa.metrics.mixture import Settling, expect, fold_in, shares

_TO_CONVERGENCE = Settling(variational=False, tolerance=1e-6, max_rounds=1000)


def perplexity(
    topics: ArrayLike,
    documents: MatrixLike | Sequence[Sequence[int]],
    *,
    alpha: ArrayLike = 0.1,
    n_jobs: int | None = -1,
) -> float:
    """How well topics predict half of each held-out document from the other half.

    Topic shares are found from the tokens at even positions, and those at odd positions are
    scored. The same fold-in serves the topics of any library, so their figures can be compared.

    Parameters
    ----------
    topics : array of shape (n_topics, n_words)
        Each topic's weights for the words. Rows are scaled to sum to 1.
    documents : matrix of counts, or list of lists of word numbers
        Lists keep the order of the text. A sparse matrix or an array is read in column order,
        which puts a repeated word in both halves and so gives a lower figure.
    alpha : float or array of shape (n_topics,), default=0.1
        The prior on a document's topic shares.

    Examples
    --------
    >>> topics = [[0.5, 0.3, 0.2], [0.2, 0.3, 0.5]]
    >>> round(perplexity(topics, [[0, 0, 0, 1, 2, 0]], alpha=0.5), 4)
    2.7991
    """
    topics, alpha = _non_negative("topics", topics), _non_negative("alpha", alpha)
    if topics.ndim != 2 or not topics.size or alpha.shape not in ((), topics.shape[:1]):
        raise InputError(
            "topics must be a table with a row for each topic, and alpha one number or one a "
            f"topic, got shapes {topics.shape} and {alpha.shape}"
        )
    words, alpha = shares(topics).T, np.full(len(topics), alpha)
    runs = _runs(documents, len(words))
    is_known = np.asarray(words.any(axis=1))[runs.columns.values]
    observed, scored = _halves(runs._replace(values=runs.values * is_known))
    if not (n_scored := scored.values.sum(dtype=np.float64)):
        raise InputError("perplexity needs a document with at least two known words")
    with running("Scoring topics", n_jobs) as run:
        mixtures = shares(fold_in(observed, words, alpha, _TO_CONVERGENCE, run) + alpha)
        _, log_likelihood = expect(scored, mixtures, words, run)
    return math.exp(-log_likelihood / n_scored)


def _non_negative(name: str, values: ArrayLike) -> Floats:
    array = np.array(values, dtype=np.float64)
    if (wrong := array[~np.isfinite(array) | (array < 0)]).size:
        raise InputError(f"{name} must be finite and at least 0, got {wrong[0]}")
    return array


def _runs(documents: MatrixLike | Sequence[Sequence[int]], n_words: int) -> Csr:
    """Each document as runs of one word, in order. A word may have several runs."""
    if hasattr(documents, "shape"):
        counts = to_csr(documents, np.float64)
        if counts.n_columns != n_words:
            raise InputError(f"the topics have {n_words} words, the documents {counts.n_columns}")
        return counts._replace(values=_non_negative("counts", counts.values))
    words = np.array([word for document in documents for word in document])
    if words.size and (words.dtype.kind not in "iu" or words.min() < 0 or words.max() >= n_words):
        raise InputError(f"documents must list word numbers from 0 to {n_words - 1}")
    bounds = bounds_of([len(document) for document in documents])
    return Csr(Ragged(bounds, words.astype(np.int32)), np.ones(len(words)), n_words)


def _halves(runs: Csr) -> tuple[Csr, Csr]:
    """The counts of the tokens at even positions, and at odd ones."""
    ends = np.concatenate([[0], np.cumsum(runs.values)])
    starts = ends[:-1] - ends[runs.columns.bounds[runs.columns.row_numbers()]]

    def odd_before(position: NDArray[np.float64]) -> NDArray[np.float64]:
        pairs, rest = np.divmod(position, 2)
        return np.asarray(pairs + np.maximum(rest - 1, 0))  # Weights may end within a position.

    odd = (odd_before(starts + runs.values) - odd_before(starts)).clip(0, runs.values)
    first, second = (runs._replace(values=half).to_scipy() for half in (runs.values - odd, odd))
    return to_csr(first, np.float32), to_csr(second, np.float32)
