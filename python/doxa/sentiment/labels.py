"""Users' labels and star ratings as numbers from -1 to 1."""

from collections.abc import Iterable
from itertools import compress
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Floats
from doxa._base.errors import InputError

LABELS = np.array(["neg", "neu", "pos"])
_SIGN_EDGES = np.array([0, np.nextafter(0, 1)])
_NAMES = {"neg": -1, "negative": -1, "neu": 0, "neutral": 0, "pos": 1, "positive": 1, "": np.nan}
_SCALES = ((-1, 1), (1, 5), (1, 10))


def labels_of(scores: Floats) -> NDArray[np.str_]:
    """For each score "neg", "neu" or "pos", by its sign."""
    return LABELS[_SIGN_EDGES.searchsorted(scores, "right")]


def read_labels(labels: Iterable[object], n_texts: int) -> Floats:
    """One number a text, or NaN where it has no label.

    >>> read_labels(["pos", None, "Negative"], 3), read_labels([5, 3, 2], 3)
    (array([ 1., nan, -1.]), array([ 1. ,  0. , -0.5]))
    """
    import pandas as pd

    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(f"expected a label for each text, got a {type(labels).__name__}")
    given = np.fromiter(labels, dtype=object)
    values = [np.nan if gap else label for label, gap in zip(given, pd.isna(given), strict=True)]
    if len(values) != n_texts:
        raise InputError(f"there are {n_texts:,} texts but {len(values):,} labels")
    if all(isinstance(value, Real | np.bool_) for value in values):
        return _rescale(np.array(values, dtype=np.float64))
    names = ["" if value is np.nan else str(value).strip().lower() for value in values]
    if all(name in _NAMES for name in names):
        return np.array([_NAMES[name] for name in names], dtype=np.float64)
    numbers = pd.to_numeric(np.array(names, dtype=object), errors="coerce").astype(np.float64)
    if words := [name for name in compress(names, np.isnan(numbers)) if name]:
        stray = next((word for word in words if word not in _NAMES), None)
        if stray is None:
            raise InputError("the labels must be all numbers or all pos, neg and neu, not both")
        raise InputError(f"a label must be pos, neg, neu or a number, got {stray!r}")
    return _rescale(numbers)


def _rescale(numbers: Floats) -> Floats:
    known = numbers[~np.isnan(numbers)]
    if np.isin(known, (0, 1)).all():
        return 2 * numbers - 1
    for lowest, highest in _SCALES:
        if known.min() >= lowest and known.max() <= highest:
            return 2 * (numbers - lowest) / (highest - lowest) - 1
    raise InputError(
        "numeric labels must be 0 and 1, or lie from -1 to 1, 1 to 5 or 1 to 10, "
        f"got {known.min():g} to {known.max():g}"
    )
