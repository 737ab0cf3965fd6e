"""Facets: sets of reviews with something in common, such as a theme, and where each shows it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from doxa._base.arrays import Mask

Rows = NDArray[np.integer[Any]]


def rows_by_code(rows: ArrayLike, codes: ArrayLike, n_codes: int) -> list[Rows]:
    """For each code from 0, the distinct rows that have it, in order.

    >>> [own.tolist() for own in rows_by_code([7, 2, 7, 5], [1, 1, 1, -1], 2)]
    [[], [2, 7]]
    """
    pairs = np.sort(np.asarray(codes, dtype=np.int64) << 32 | np.asarray(rows, dtype=np.int64))
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    bounds, distinct = np.searchsorted(pairs >> 32, np.arange(n_codes + 1)), pairs & 0xFFFFFFFF
    return [distinct[first:stop] for first, stop in pairwise(bounds.tolist())]


class Facets:
    """Collects facets, and numbers them for the page."""

    def __init__(self) -> None:
        self._rows: list[Rows] = []
        self._spans: list[tuple[pd.DataFrame, NDArray[np.int32]]] = []

    def of_rows(self, rows: ArrayLike) -> int:
        """Add reviews that the page counts, but in which it highlights nothing."""
        self._rows.append(np.flatnonzero(np.bincount(np.asarray(rows, dtype=np.intp))))
        return len(self._rows) - 1

    def of_spans(
        self, spans: pd.DataFrame, codes: ArrayLike, n_codes: int, *, counted: Rows | None = None
    ) -> range:
        """Add a facet of spans to highlight for each code from 0. Spans of code -1 are left out.

        The page counts each facet's reviews, or else the ``counted`` rows.
        """
        first, codes = len(self._rows), np.asarray(codes, dtype=np.int32)
        self._spans.append((spans, np.where(codes < 0, codes, first + codes)))
        if counted is None:
            self._rows += rows_by_code(spans["row"], codes, n_codes)
        else:
            self._rows += [counted] * n_codes
        return range(first, first + n_codes)

    def gaps(self) -> list[list[int]]:
        """Each facet's rows as the differences between them, which take a third of the space."""
        return [np.diff(rows, prepend=0).tolist() for rows in self._rows]

    def examples(self, count: int) -> Iterator[Rows]:
        """Some rows of each facet: its most typical, if its spans say which those are."""
        typical: dict[int, Rows] = {}
        for spans, facets in self._spans:
            if "typicality" in spans:
                best_first = np.argsort(-spans["typicality"].to_numpy(), kind="stable")
                ranked, facets = spans["row"].to_numpy()[best_first], facets[best_first]
                typical |= {facet: ranked[facets == facet] for facet in np.unique(facets).tolist()}
        for facet, rows in enumerate(self._rows):
            yield typical.get(facet, rows[:: max(len(rows) // count, 1)])[:count]

    def marks(self, is_held: Mask) -> NDArray[np.int64]:
        """The spans in some reviews, by row: row, facet, start, end, and typicality as a rank."""
        parts = []
        for spans, facets in self._spans:
            kept = np.flatnonzero(is_held[spans["row"]] & (facets >= 0))
            rows, starts, ends = (spans[name].to_numpy()[kept] for name in ("row", "start", "end"))
            typicality = np.broadcast_to(spans.get("typicality", np.nan), len(spans))[kept]
            parts.append(np.column_stack([rows, facets[kept], starts, ends, typicality]))
        marks = np.concatenate(parts)
        marks[:, -1] = pd.Series(marks[:, -1]).rank(method="dense").fillna(0)
        return marks[np.lexsort((marks[:, 1], marks[:, 0]))].astype(np.int64)
