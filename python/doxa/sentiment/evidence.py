"""The words behind scores."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntFlag, auto
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Floats, Indices
from doxa.text.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd


class Rule(IntFlag):
    """What happened to a word's score on its way to a contribution."""

    INTENSIFIED = auto()
    EXCESS = auto()
    CONFLICT = auto()
    NEGATED = auto()
    CONTRAST = auto()
    CONCESSION = auto()
    HYPOTHETICAL = auto()
    WISH = auto()
    LEARNED = auto()


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """Scored words and phrases of many texts as flat arrays, in reading order.

    Item ``i`` covers the tokens ``firsts[i]:stops[i]`` and adds ``contributions[i]`` to the raw
    score of text ``rows[i]``. ``priors[i]`` is its score before the rules in ``rules[i]``.
    """

    tokens: Tokens
    firsts: Bounds
    stops: Bounds
    priors: Floats
    contributions: Floats
    rules: NDArray[np.uint16]

    @classmethod
    def interleave(cls, tokens: Tokens, parts: list[tuple[Bounds, Evidence]]) -> Evidence:
        """The evidence of all the texts, from that of groups of rows."""
        if len(parts) == 1:
            return parts[0][1]
        columns = [(*np.zeros((2, 0), np.intp), *np.zeros((2, 0)), np.zeros(0, np.uint16))]
        for rows, part in parts:
            shifts = (tokens.bounds[rows] - part.tokens.bounds[:-1])[part.rows]
            firsts, stops = part.firsts + shifts, part.stops + shifts
            columns.append((firsts, stops, part.priors, part.contributions, part.rules))
        joined = [np.concatenate(column) for column in zip(*columns, strict=True)]
        order = np.argsort(joined[1], kind="stable")
        return cls(tokens, *(column[order] for column in joined))

    def with_contributions(self, contributions: Floats) -> Evidence:
        return replace(self, contributions=contributions)

    @cached_property
    def bounds(self) -> Bounds:
        """Text ``r`` has the items from ``bounds[r]`` to ``bounds[r + 1]``."""
        return self.stops.searchsorted(self.tokens.bounds, "right")

    @cached_property
    def rows(self) -> Bounds:
        return np.arange(len(self.tokens)).repeat(self.bounds[1:] - self.bounds[:-1])

    @property
    def positions(self) -> Bounds:
        """Every token of every item."""
        lengths = self.stops - self.firsts
        return np.arange(lengths.sum()) + np.repeat(self.stops - np.cumsum(lengths), lengths)

    @property
    def starts(self) -> Indices:
        """Where each item starts in its text, as it was typed."""
        return self.tokens.starts[self.firsts]

    @property
    def ends(self) -> Indices:
        return self.tokens.ends[self.stops - 1]

    def totals(self, values: Floats | None = None) -> Floats:
        """For each text, the sum of its contributions, or of other values of its items."""
        weights = self.contributions if values is None else values
        return np.bincount(self.rows, weights, len(self.tokens)).astype(np.float64)

    def frame(self) -> pd.DataFrame:
        """A table with a line for each item."""
        from pandas import RangeIndex
        from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found]

        places, texts = np.array([self.rows, self.starts, self.ends]), self.tokens.texts
        words = [texts[row][start:end] for row, start, end in zip(*places.tolist(), strict=True)]
        rules = list(map(_rule_names, self.rules.tolist()))
        # For one sentence, the usual constructor would take longer than all the rest.
        blocks = [
            (places, np.array([0, 2, 3])),
            (np.array([words, rules], dtype=object), np.array([1, 6])),
            (np.array([self.priors, self.contributions]), np.array([4, 5])),
        ]
        index, columns = RangeIndex(len(words)), _columns().view()
        return cast("pd.DataFrame", create_dataframe_from_blocks(blocks, index, columns))


@cache
def _columns() -> Any:
    from pandas import Index

    return Index(["row", "text", "start", "end", "prior", "contribution", "rules"])


@cache
def _rule_names(bits: int) -> str:
    return ", ".join(str(rule.name).lower() for rule in Rule(bits))
