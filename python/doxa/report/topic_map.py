"""Places topics on a square, so that those with similar words lie close together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

from doxa._base.arrays import Floats

#: The largest bubble's diameter, as a share of the map's side.
BUBBLE = 0.2
_LEAST_BUBBLE = 0.07
_NUDGES, _SETTLED = 200, 1e-7


def place_topics(topics: Floats, sizes: NDArray[Any]) -> Floats:
    """Coordinates in 0..1 for distributions over words, with room for a bubble of each size.

    Classical scaling of the Jensen-Shannon distances gives the layout, as in LDAvis. Then bubbles
    that overlap are nudged apart, since a hidden one could not be read or clicked.

    >>> place_topics(np.array([[0.5, 0.5]]), np.array([3])).tolist()
    [[0.5, 0.5]]
    """
    n = len(topics)
    if n < 2:
        return np.full((n, 2), 0.5)
    # Rounding can take the divergence of equal topics below zero, and its root to NaN.
    squares = squareform(np.nan_to_num(pdist(topics, "jensenshannon"))) ** 2
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-centring @ squares @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(min=0))
    points = 0.5 + 0.4 * points / max(np.abs(points).max(), 1e-6)
    # Equal topics need a direction to part in.
    angles = np.arange(n) * 2 * np.pi / n
    points += 1e-3 * np.column_stack([np.cos(angles), np.sin(angles)])

    radii = np.maximum(BUBBLE * np.sqrt(sizes / max(sizes.max(), 1)), _LEAST_BUBBLE) / 2 + 0.005
    for _ in range(_NUDGES):
        apart = points[:, None] - points
        distances = np.linalg.norm(apart, axis=2).clip(min=1e-9)
        overlaps = (radii[:, None] + radii - distances).clip(min=0)
        before = points.copy()
        points += (apart * (overlaps / distances)[..., None]).sum(axis=1) / 2
        points = points.clip(radii[:, None] + 0.02, 0.98 - radii[:, None])
        if np.abs(points - before).max() < _SETTLED:
            break
    return np.asarray(points)
