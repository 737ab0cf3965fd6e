from collections.abc import Sequence
from typing import Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Csr, Indices, Ragged
from doxa._base.run import Run

__all__ = ["Chain", "count_windows", "expect", "fold_in"]

_Counts: TypeAlias = tuple[Bounds, Indices, Indices]
_Weights: TypeAlias = NDArray[np.float32]

@final
class Chain:
    def __new__(cls, counts: Csr, plan: tuple[object, ...], run: Run) -> Self: ...
    def sweep(self, sweeps: int, alpha: Sequence[float], eta: float, run: Run) -> None: ...
    def histograms(self, run: Run) -> tuple[_Counts, _Counts]: ...
    def totals(self) -> Indices: ...
    def assignments(self) -> NDArray[np.uint16]: ...
    def document_counts(self) -> _Counts: ...
    def word_counts(self) -> _Counts: ...

def fold_in(
    counts: Csr,
    words: _Weights,
    alpha: Sequence[float],
    settling: tuple[bool, float, int],
    run: Run,
) -> _Weights: ...
def expect(
    counts: Csr, rows: _Weights, columns: _Weights, n_topics: int, run: Run
) -> tuple[_Weights, float]: ...
def count_windows(
    documents: Ragged, topics: Ragged, n_words: int, window: int, forgetful: bool, run: Run
) -> NDArray[np.uint64]: ...
