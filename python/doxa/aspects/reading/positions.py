"""Arrays of positions, in which ``NONE`` stands for no position."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds

NONE = -1


def pick(values: NDArray[Any], positions: NDArray[Any]) -> NDArray[np.intp]:
    """The value at each position, and ``NONE`` where the position is."""
    return np.asarray(np.append(values, np.intp(NONE))[positions])


def overlapping(firsts: Bounds, stops: Bounds, others: Bounds, other_stops: Bounds) -> Bounds:
    """For each span, the first of some sorted, disjoint others that it overlaps, or ``NONE``."""
    nearest = np.searchsorted(other_stops, firsts, side="right")
    overlaps = np.append(others, np.iinfo(np.intp).max)[nearest] < stops
    return np.where(overlaps, nearest, NONE)
