"""Facets: sets of reviews with something in common, such as a theme, and where each shows it."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from doxa._base.arrays import Mask


class Facets:
    """Collects facets, and numbers them for the page."""

    def __init__(self) -> None:
        self._rows: list[np.ndarray] = []
        self._spans: dict[int, pd.DataFrame] = {}

    def of_rows(self, rows: ArrayLike) -> int:
        """Add reviews that the page counts, but in which it highlights nothing."""
        self._rows.append(np.unique(np.asarray(rows, dtype=np.int32)))
        return len(self._rows) - 1

    def of_spans(self, spans: pd.DataFrame, *, counted: ArrayLike | None = None) -> int:
        """Add spans to highlight. The page counts their reviews, or else the ``counted`` rows."""
        facet = self.of_rows(spans["row"] if counted is None else counted)
        self._spans[facet] = spans.filter(["row", "start", "end", "typicality"])
        return facet

    def gaps(self) -> list[list[int]]:
        """Each facet's rows as the differences between them, which take a third of the space."""
        return [np.diff(rows, prepend=0).tolist() for rows in self._rows]

    def examples(self, count: int) -> list[np.ndarray]:
        """Some rows of each facet: its most typical, if its spans say which those are."""
        return [
            spans.nlargest(count, "typicality")["row"].to_numpy()
            if (spans := self._spans.get(facet)) is not None and "typicality" in spans
            else rows[:: max(len(rows) // count, 1)][:count]
            for facet, rows in enumerate(self._rows)
        ]

    def marks(self, is_held: Mask) -> pd.DataFrame:
        """The spans in some reviews, in the order of their rows, with typicality as a rank."""
        marks = pd.concat(
            spans[is_held[spans["row"]]].assign(facet=facet) for facet, spans in self._spans.items()
        ).reindex(columns=["row", "facet", "start", "end", "typicality"])
        marks["typicality"] = marks["typicality"].rank(method="dense").fillna(0)
        return marks.astype(np.int64).sort_values("row", kind="stable")
