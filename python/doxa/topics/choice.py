"""Chooses the number of topics by short trial fits."""

from collections.abc import Callable

import numpy as np

from doxa._base.arrays import Csr, Matrix
from doxa.topics.base import TopicModel

_CANDIDATES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100)
_SAMPLE_TOKENS = 300_000
# Candidates in a row that may fail to beat the best before the search ends.
_PATIENCE = 4
_TOP_WORDS = 10


def choose_n_topics(
    counts: Csr, at_least: int, fit: Callable[[int, Matrix], TopicModel], seed: int
) -> dict[int, float]:
    """The quality of the topics for each number that was tried."""
    sample = _sample(counts.to_scipy(), seed)
    most = min(sample.shape[0] // 2, len(np.unique(sample.indices)) // 2)
    scores: dict[int, float] = {}
    for n_topics in [n for n in _CANDIDATES if at_least <= n <= most] or [max(at_least, 1)]:
        scores[n_topics] = _quality(fit(n_topics, sample), sample)
        if len(scores) - np.argmax(list(scores.values())) > _PATIENCE:
            break
    return scores


def _sample(matrix: Matrix, seed: int) -> Matrix:
    """Random documents with words, about as many as hold the sample's tokens."""
    lengths = matrix.sum(axis=1)
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(lengths))
    size = max(np.searchsorted(np.cumsum(lengths[rows]), _SAMPLE_TOKENS), 2 * max(_CANDIDATES))
    return matrix[np.sort(rows[:size])]


def _quality(model: TopicModel, sample: Matrix) -> float:
    """Coherence falls when topics merge, and the share of distinct top words when they split."""
    top = np.concatenate(model.top_columns(_TOP_WORDS))
    coherence = float(model.coherence(sample, "npmi", _TOP_WORDS).mean())
    return coherence - abs(coherence) * (1 - len(np.unique(top)) / len(top))
