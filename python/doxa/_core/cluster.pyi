import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Csr, Floats, Indices
from doxa._base.run import Run

__all__ = ["bisect", "kmeans", "nearest"]

def kmeans(
    matrix: Csr | NDArray[np.float32],
    clusters: int,
    cosine: bool,
    bisect_first: bool,
    starts: int,
    max_sweeps: int,
    tolerance: float,
    seed: int,
    run: Run,
) -> tuple[Indices, Floats, int]: ...
def bisect(
    matrix: Csr | NDArray[np.float32],
    clusters: int | None,
    min_gain: float | None,
    rule: str,
    starts: int,
    refine: bool,
    seed: int,
    run: Run,
) -> tuple[tuple[Indices, Floats, int], list[tuple[int, float]]]: ...
def nearest(queries: Csr, postings: Csr, k: int, run: Run) -> tuple[Indices, Floats]: ...
