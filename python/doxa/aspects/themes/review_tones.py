"""How each review leans as a whole, which bears out or discounts what its clauses seem to say."""

import numpy as np
from numpy.typing import ArrayLike

from doxa._base.arrays import Floats, Indices, Mask
from doxa._base.errors import InputError
from doxa.aspects.reading.reader import Reading

#: From -1 to 1, a rating or score above this leaves nothing to be desired.
_TOP = 0.75


class ReviewTones:
    """By its rating where a review has one, and otherwise by its text's score."""

    def __init__(
        self, reading: Reading, ratings: ArrayLike | None, scores: ArrayLike | None
    ) -> None:
        self.ratings = _checked("ratings", ratings, len(reading))
        self.is_rated = ~np.isnan(self.ratings)
        if scores is None:
            rows = reading.words.typed.rows[reading.opinions.firsts]
            scores = np.tanh(np.bincount(rows, reading.opinions.values, len(reading)))
        guesses = _checked("scores", scores, len(reading))
        # Three stars of five is a review with something wrong.
        self.is_low = np.where(self.is_rated, self.ratings <= 0, guesses < 0)
        self.is_high = np.where(self.is_rated, self.ratings, guesses) > 0
        self.is_hostile = self.is_low & (self.ratings != 0)
        self.is_top = np.where(self.is_rated, self.ratings, guesses) > _TOP

    def agree(self, rows: Indices, is_complaint: Mask) -> Mask:
        """Whether each of these reviews leans the way of a complaint or praise in it."""
        return np.where(is_complaint, self.is_low[rows], self.is_high[rows])


def _checked(name: str, values: ArrayLike | None, n_texts: int) -> Floats:
    try:
        numbers = np.asarray([np.nan] * n_texts if values is None else values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {error}") from error
    if numbers.shape != (n_texts,):
        raise InputError(f"{name} must have shape ({n_texts},), one a text, got {numbers.shape}")
    if (outside := numbers[np.abs(numbers) > 1]).size:
        raise InputError(f"{name} must be scaled to lie from -1 to 1, got {outside[0]:g}")
    return numbers
