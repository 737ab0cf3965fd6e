"""Checks of training labels, and weights or samples that even out their classes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets

from doxa._base.arrays import Floats
from doxa._base.errors import InputError

Labels = NDArray[Any]
Positions = NDArray[np.intp]


def find_classes(labels: ArrayLike) -> Labels:
    """The distinct labels in order, of which there must be two or more."""
    check_classification_targets(labels)
    classes = np.unique(np.asarray(labels))
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "none"
        raise InputError(f"training needs at least two classes, but the labels hold {found}")
    return classes


def check_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    """One non-negative weight for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight must have shape ({n_rows},), got {weights.shape}")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("sample_weight must be finite and non-negative, and not all zero")
    return weights
