from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Indices, Ragged
from doxa._base.run import Run

__all__ = ["NgramColumns", "PhraseTrie", "Scanner", "clause_starts", "discover_ngrams"]

@final
class Scanner:
    def __new__(cls, openers: str, joiners: str, endings: str) -> Self: ...
    def scan(self, texts: Sequence[bytes]) -> str: ...
    def cut(self, unsplit: str, edges: Indices) -> str: ...
    def expand(self, terms: Indices) -> tuple[Bounds, Indices, Indices, Indices]: ...
    @property
    def remembered(self) -> int: ...

def clause_starts(rows: Ragged, marks: NDArray[np.uint8]) -> NDArray[np.uint8]: ...

@final
class PhraseTrie:
    def __new__(cls, phrases: Sequence[str]) -> Self: ...
    def find(self, rows: Ragged, spellings: Sequence[str]) -> tuple[Bounds, Bounds, Indices]: ...

def discover_ngrams(
    rows: Ragged,
    n_terms: int,
    lengths: tuple[int, int],
    documents: tuple[int, int],
    rows_per_document: int,
    run: Run,
) -> tuple[Indices, Indices]: ...

@final
class NgramColumns:
    def __new__(cls, ngrams: Indices, width: int, n_terms: int) -> Self: ...
    def count(self, rows: Ragged, known: Indices, run: Run) -> tuple[Bounds, Indices, Indices]: ...
    def locate(self, rows: Ragged, known: Indices) -> Indices: ...
