"""The evidence of counts under a Dirichlet prior, and the updates that raise it (Minka 2000).

Both depend only on how often each count occurs, so their cost does not grow with the corpus.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln

from doxa._base.arrays import Floats
from doxa.topics.checks import MAX_PRIOR, MIN_PRIOR


class Tally(NamedTuple):
    """``counts[i]`` occurs ``frequencies[i]`` times under the prior numbered ``groups[i]``."""

    groups: NDArray[np.integer[Any]]
    counts: NDArray[Any]
    frequencies: NDArray[np.signedinteger[Any]]

    @classmethod
    def of(cls, counts: NDArray[Any]) -> Self:
        """Counts that share one prior."""
        distinct, frequencies = np.unique(counts, return_counts=True)
        return cls(np.zeros(len(distinct), dtype=np.intp), distinct, frequencies)

    @classmethod
    def apart(cls, counts: NDArray[Any]) -> Self:
        """Counts that have a prior each."""
        return cls(np.arange(len(counts)), counts, np.ones(len(counts), dtype=np.intp))

    def without(self, other: Self) -> Self:
        """A tally whose sums are this one's less the other's."""
        negated = other._replace(frequencies=-other.frequencies)
        return type(self)(*map(np.concatenate, zip(self, negated, strict=True)))

    def gains(self, function: np.ufunc, priors: Floats | float) -> Floats:
        """By prior, the sum of ``function(count + prior) - function(prior)`` over its counts."""
        priors = np.atleast_1d(priors)
        terms = function(self.counts + priors[self.groups]) - function(priors)[self.groups]
        return np.bincount(self.groups, self.frequencies * terms, len(priors)).astype(np.float64)


def log_evidence(cells: Tally, totals: Tally, prior: Floats | float, mass: Floats | float) -> float:
    """ln p of rows of counts, given their ``totals`` and the prior's ``mass`` over a row."""
    return float(cells.gains(gammaln, prior).sum() - totals.gains(gammaln, mass).sum())


def next_alpha(cells: Tally, lengths: Tally, alpha: Floats) -> Floats:
    """One fixed-point step for the documents' prior, which has a value for each topic."""
    step = cells.gains(digamma, alpha) / lengths.gains(digamma, alpha.sum())
    return np.clip(alpha * step, MIN_PRIOR, MAX_PRIOR)


def next_eta(cells: Tally, totals: Tally, eta: float, n_words: int) -> float:
    """One fixed-point step for the topics' prior, which is the same for every word."""
    step = cells.gains(digamma, eta) / (n_words * totals.gains(digamma, n_words * eta))
    return float(np.clip(eta * step.item(), MIN_PRIOR, MAX_PRIOR))
