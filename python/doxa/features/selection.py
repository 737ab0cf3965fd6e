"""Keeping the terms that bear on the classes."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Mask, MatrixLike
from doxa._base.checks import check_integer, check_number
from doxa._base.matrices import check_data, sound
from doxa.features.statistics import chi_square


class ChiSquareSelector(SelectorMixin, BaseEstimator):
    """Keep the terms whose presence in a document depends on its class.

    Parameters
    ----------
    threshold : float, default=10.83
        The least chi-square to keep; the default is p = 0.001. If no term reaches it, as in a very
        small corpus, all are kept.
    max_features : int, default=1_000_000
        Keep at most so many terms, the best first.

    Attributes
    ----------
    scores_ : ndarray of shape (n_terms,)
        Each term's largest chi-square with any class, from document counts.

    Examples
    --------
    >>> X, y = [[1, 1], [0, 1]] * 10, ["spam", "ham"] * 10
    >>> ChiSquareSelector().fit(X, y).get_support().tolist()
    [True, False]
    """

    def __init__(self, *, threshold: float = 10.83, max_features: int = 1_000_000) -> None:
        self.threshold = threshold
        self.max_features = max_features

    def fit(self, X: MatrixLike, y: ArrayLike) -> Self:
        """Score the columns of a non-negative matrix. Any value above 0 counts as presence."""
        check_number("threshold", self.threshold, at_least=0)
        check_integer("max_features", self.max_features)
        self.scores_ = chi_square(*check_data(self, X, y))
        return self

    def transform(self, X: MatrixLike) -> MatrixLike:
        """The kept columns."""
        return super().transform(sound(X))

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        kept: Mask = self.scores_ >= self.threshold
        kept |= not kept.any()
        if np.count_nonzero(kept) > self.max_features:
            kept[np.argsort(-self.scores_, kind="stable")[self.max_features :]] = False
        return kept

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
