import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Csr, Floats, Indices, Mask
from doxa._base.run import Run

__all__ = ["largest_in_rows", "polarity_rank", "strongest_pulls"]

def polarity_rank(
    adjacency: Csr,
    seeds: tuple[Floats, Floats],
    damping: float,
    tolerance: float,
    max_passes: int,
    run: Run,
) -> tuple[Floats, Floats, Mask, int, bool]: ...
def strongest_pulls(
    graph: Csr, flows: Floats, signs: Floats, width: int
) -> tuple[Indices, Floats]: ...
def largest_in_rows(
    table: NDArray[np.float32], n_columns: int, width: int
) -> tuple[Indices, Floats]: ...
