from collections.abc import Sequence
from typing import Self, final

from doxa._base.arrays import Bounds, Indices, Ragged
from doxa._base.run import Run

__all__ = ["NgramColumns", "PhraseTrie", "Scanner", "discover_ngrams"]

@final
class Scanner:
    def __new__(cls, closers: bytes) -> Self: ...
    def scan(self, texts: Sequence[bytes]) -> str: ...
    def expand(
        self, ids: Ragged, starts: Indices, ends: Indices
    ) -> tuple[Bounds, Indices, Indices, Indices]: ...
    @property
    def remembered(self) -> int: ...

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
