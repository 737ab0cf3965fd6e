"""Training labels: checking them, evening out their classes, and dealing them into folds."""

from collections.abc import Iterable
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


def check_labels(labels: Iterable[Any] | None) -> Labels:
    """Labels of one kind in a flat array, none of them missing."""
    import pandas as pd

    if labels is None or isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(f"expected a list or column of labels, got {labels!r}")
    given = np.array(labels if hasattr(labels, "shape") else list(labels), dtype=object)
    if given.ndim != 1:
        raise InputError(f"each text takes a single label, got labels of shape {given.shape}")
    if (missing := pd.isna(given)).any():
        raise InputError(f"label {missing.argmax()} is missing; leave out the unlabelled texts")
    if len({isinstance(label, str) for label in given}) > 1:
        raise InputError("labels must be all strings or all numbers, but these are mixed")
    return np.array(given.tolist())


def balance(codes: Positions, how: str | None, rng: np.random.Generator) -> Floats:
    """Weights that even out the classes. For a resample, they count how often a row is drawn."""
    if how is None:
        return np.ones(len(codes))
    sizes = np.bincount(codes)
    present = np.flatnonzero(sizes)
    if how == "weights":
        return np.asarray(len(codes) / (len(present) * sizes[codes]))
    draws = []
    for code in present:
        members = np.flatnonzero(codes == code)
        if how == "undersample":
            draws.append(rng.choice(members, sizes[present].min(), replace=False))
        else:
            draws += [members, rng.choice(members, sizes.max() - len(members))]
    return np.bincount(np.concatenate(draws), minlength=len(codes)).astype(np.float64)


def deal_folds(codes: Positions, keys: ArrayLike, k: int, rng: np.random.Generator) -> Positions:
    """Shuffle each class and deal it round ``k`` folds. Rows with equal keys stay together."""
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    # The deal follows the order of the rows, so that the values of the keys cannot change it.
    luck = rng.random(len(codes))[firsts]
    folds = np.empty(len(firsts), dtype=np.intp)
    folds[np.lexsort((luck, codes[firsts]))] = np.arange(len(firsts)) % k
    return folds[groups]
