"""Chooses the number of topics by short trial fits."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from doxa._base.arrays import Csr, Matrix
from doxa.metrics import coherence
from doxa.topics.mixture import MixtureModel

_CANDIDATES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100)
_SAMPLE_TOKENS = 300_000
# Candidates in a row that may fail to beat the best before the search ends.
_PATIENCE = 4
_TOP_WORDS = 10


def choose_n_topics(
    counts: Csr, at_least: int, fit: Callable[[int, Matrix], MixtureModel], seed: int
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
    sample: Matrix = matrix[np.sort(rows[:size])]
    return sample


def _quality(model: MixtureModel, sample: Matrix) -> float:
    """Coherence falls when topics merge, and the share of distinct top words when they split."""
    # In a small vocabulary, a topic's list runs on into words that it has no token of.
    is_held = csr_array(model.word_counts_ > 0.5)
    tops = enumerate(model.top_columns(_TOP_WORDS))
    topics = [top[is_held[top, np.full_like(top, topic)]] for topic, top in tops]
    score, words = coherence(topics, sample, n_jobs=model.n_jobs), np.concatenate(topics)
    return score - abs(score) * (1 - len(np.unique(words)) / max(len(words), 1))
