from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Floats, Indices, Mask, Ragged
from doxa._base.run import Run

__all__ = ["Rulebook", "count_pairs", "share_out", "votes"]

_Entry = tuple[float, int, bool, float]
_Term = tuple[str, int, _Entry | None]
_Hits = tuple[Bounds, Bounds, Floats, Floats, NDArray[np.uint16], NDArray[np.uint8], Mask]

@final
class Rulebook:
    def __new__(
        cls,
        entries: Sequence[tuple[str, _Entry]],
        grammar: tuple[list[str], list[str], list[str], list[str], list[tuple[str, int]]],
        settings: tuple[float, ...],
    ) -> Self: ...
    def read(
        self,
        rows: Ragged,
        terms: tuple[list[str], NDArray[np.uint8], list[_Entry | None]],
        breaks: Bounds,
        trees: tuple[NDArray[np.uint16], Indices] | None,
    ) -> tuple[_Hits, Mask]: ...
    def values(self, tokens: Sequence[_Term]) -> list[float]: ...

def votes(terms: Ragged, n_terms: int, values: Floats, damping: float) -> Floats: ...
def share_out(words: Ragged, pairs: Indices, weights: Floats) -> Floats: ...
def count_pairs(
    rows: Ragged, flipped: Mask, n_words: int, weights: Sequence[int], run: Run
) -> tuple[Bounds, Indices, Floats]: ...
