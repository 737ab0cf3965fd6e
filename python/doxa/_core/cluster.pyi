import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Csr, Floats, Indices
from doxa._base.run import Run

__all__ = ["bisect", "kmeans", "nearest"]

def kmeans(
    matrix: Csr | NDArray[np.float32],
    n_clusters: int,
    metric: str,
    init: str,
    n_init: int,
    max_iter: int,
    tol: float,
    seed: int,
    run: Run,
) -> tuple[Indices, Floats, int]: ...
def bisect(
    matrix: Csr | NDArray[np.float32],
    n_clusters: int | None,
    beta: float | None,
    split: str,
    n_init: int,
    refine: bool,
    seed: int,
    run: Run,
) -> tuple[tuple[Indices, Floats, int], list[tuple[int, float]]]: ...
def nearest(queries: Csr, postings: Csr, k: int, run: Run) -> tuple[Indices, Floats]: ...
