from doxa._base.arrays import Csr, Floats, Mask
from doxa._base.run import Run

__all__ = ["polarity_rank"]

def polarity_rank(
    adjacency: Csr,
    seeds: tuple[Floats, Floats],
    damping: float,
    tolerance: float,
    max_passes: int,
    run: Run,
) -> tuple[Floats, Floats, Mask, int, bool]: ...
