"""Rates and their intervals for the output tables. scripts/stats.js does the same in the page."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy

from doxa._base.arrays import Floats

Z_95 = NormalDist().inv_cdf(0.975)
#: A group or period with fewer reviews is greyed, and nothing is claimed about it.
SMALL_GROUP = 20
#: Nor does a theme concentrate in a group where fewer reviews raise it.
FEWEST_IN_GROUP = 4


class Rate(NamedTuple):
    """A share and the ends of its interval."""

    share: Floats
    low: Floats
    high: Floats


def rate(count: ArrayLike, total: ArrayLike) -> Rate:
    """Shares with their Wilson score intervals.

    >>> [round(float(value), 3) for value in rate(10, 50)]
    [0.2, 0.112, 0.33]
    """
    count, total = np.asarray(count, dtype=float), np.asarray(total, dtype=float)
    z, share = Z_95, count / np.maximum(total, 1)
    centre = (count + z**2 / 2) / (total + z**2)
    reach = z * np.sqrt(count * (1 - share) + z**2 / 4) / (total + z**2)
    return Rate(share, np.maximum(centre - reach, 0), np.minimum(centre + reach, 1))


def group_z(n_groups: int) -> float:
    """The z that leaves a 5% chance of any of so many groups standing out by luck."""
    return NormalDist().inv_cdf(1 - 0.05 / max(n_groups, 2))


def concentration(counts: NDArray[Any], totals: NDArray[Any]) -> int | None:
    """Of the groups whose rate is above the rest's by more than chance, the highest.

    >>> concentration(np.array([5, 30, 2]), np.array([100, 100, 2]))
    1
    """
    other_counts, others = counts.sum() - counts, totals.sum() - totals
    # Twice this is the G statistic, whose root is a z score.
    gain = _fit(counts, totals) + _fit(other_counts, others) - _fit(counts.sum(), totals.sum())
    stands_out = (
        (np.minimum(totals, others) >= SMALL_GROUP)
        & (counts >= FEWEST_IN_GROUP)
        & (counts * others > other_counts * totals)
        & (2 * gain > group_z(len(totals)) ** 2)
    )
    return int(np.argmax(rate(counts, totals).share * stands_out)) if stands_out.any() else None


def _fit(count: NDArray[Any], total: NDArray[Any]) -> Floats:
    """The log likelihood of a count at its own rate."""
    share = count / np.maximum(total, 1)
    return np.asarray(xlogy(count, share) + xlogy(total - count, 1 - share))
