from collections.abc import Sequence

from doxa._base.arrays import Bounds, Floats, Indices, Mask, Ragged
from doxa._base.run import Run

__all__ = ["count_pairs"]

def count_pairs(
    rows: Ragged, flipped: Mask, n_words: int, weights: Sequence[int], run: Run
) -> tuple[Bounds, Indices, Floats]: ...
