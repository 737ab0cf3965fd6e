"""The columns of a document-term matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Csr, Indices, Matrix, Ragged, aligned
from doxa._base.run import Run
from doxa._core import count

#: An unknown term, or the padding after a short n-gram.
GAP = -1
ANY_NUMBER = 2**31 - 1


class Discovery(NamedTuple):
    """The n-grams of some documents."""

    vocabulary: Vocabulary
    #: How many of the documents hold each column.
    frequencies: Indices
    #: Where each of the documents' terms is in the vocabulary's, as ``encode`` would find.
    positions: Indices


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """Column ``c`` is the n-gram ``ngrams[c]``, a row of positions in the sorted ``terms``.

    Millions of n-grams are never spelled out as strings unless someone asks for their names.
    """

    terms: list[str]
    ngrams: Indices

    @staticmethod
    def discover(
        documents: Ragged,
        terms: list[str],
        run: Run,
        *,
        ngram_range: tuple[int, int] = (1, 1),
        df_range: tuple[int, int] = (1, ANY_NUMBER),
        max_features: int | None = None,
        rows_per_document: int = 1,
    ) -> Discovery:
        """The n-grams of documents of term ids."""
        ngrams, frequencies = count.discover_ngrams(
            documents, len(terms), ngram_range, df_range, rows_per_document, run
        )
        found = Vocabulary(terms, ngrams.reshape(-1, ngram_range[1]))
        return found.arranged(frequencies, max_features)

    @staticmethod
    def join(parts: Sequence[tuple[Vocabulary, Indices]]) -> tuple[Vocabulary, Indices]:
        """The n-grams of all of some documents and their frequencies, from those of each part."""
        terms = sorted({term for part, _ in parts for term in part.terms})
        joined = Vocabulary(terms, parts[0][0].ngrams)
        table = np.concatenate(
            [np.append(joined.encode(part.terms), np.int32(GAP))[part.ngrams] for part, _ in parts]
        )
        order = _lexical_order(table, len(terms))
        table, frequencies = table[order], np.concatenate([counts for _, counts in parts])[order]
        firsts = np.flatnonzero(np.diff(table, axis=0, prepend=GAP).any(axis=1))
        return Vocabulary(terms, table[firsts]), np.add.reduceat(
            frequencies, firsts, dtype=np.int32
        )

    def arranged(self, frequencies: Indices, max_features: int | None) -> Discovery:
        """The columns in alphabetical order, or the most frequent of them."""
        # The last place of each array over terms is for GAP.
        is_used = np.zeros(len(self.terms) + 1, dtype=np.bool_)
        is_used[self.ngrams] = True
        by_spelling = sorted(np.flatnonzero(is_used[:GAP]).tolist(), key=self.terms.__getitem__)
        used = np.array(by_spelling, dtype=np.intp)
        positions = np.full(len(self.terms) + 1, GAP, dtype=np.int32)
        positions[used] = np.arange(len(used))
        table = positions.take(self.ngrams)
        order = _lexical_order(table, len(used))
        if max_features is not None:
            order = order[np.sort(np.argsort(-frequencies[order], kind="stable")[:max_features])]
        terms = self._spellings[used].tolist()
        vocabulary = Vocabulary(terms, table.take(order, axis=0))
        return Discovery(vocabulary, frequencies[order], positions[:GAP])

    def __len__(self) -> int:
        return len(self.ngrams)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.terms, self.ngrams)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def _columns(self) -> count.NgramColumns:
        ngrams = aligned(self.ngrams, np.int32).ravel()
        return count.NgramColumns(ngrams, self.ngrams.shape[1], len(self.terms))

    def encode(self, terms: list[str]) -> Indices:
        """The position of each term in ``self.terms``, or ``GAP``."""
        return np.fromiter(map(self._positions.get, terms, repeat(GAP)), dtype=np.int32)

    def count(self, documents: Ragged, terms: list[str], run: Run) -> Matrix:
        """How often each column occurs in each document of term ids."""
        return self.count_encoded(documents, self.encode(terms), run)

    def count_encoded(self, documents: Ragged, positions: Indices, run: Run) -> Matrix:
        """The same, where the positions of the documents' terms are known."""
        bounds, columns, counts = self._columns.count(documents, positions, run)
        return Csr(Ragged(bounds, columns), counts, len(self)).to_scipy()

    def locate(self, documents: Ragged, terms: list[str]) -> Indices:
        """The column of the n-gram that starts at each token, or ``GAP``: a row for each length."""
        columns = self._columns.locate(documents, self.encode(terms))
        return columns.reshape(self.ngrams.shape[1], -1)

    def names(self, columns: Any = slice(None), separator: str = " ") -> list[str]:
        """The n-grams of some columns, or of all, spelled out."""
        ngrams = self.ngrams[columns]
        spelled = self._spellings[ngrams[:, 0]]
        for terms in ngrams.T[1:]:
            longer = np.flatnonzero(terms != GAP)
            spelled[longer] = spelled[longer] + separator + self._spellings[terms[longer]]
        return list(spelled)

    @cached_property
    def _spellings(self) -> NDArray[np.object_]:
        return np.array(self.terms, dtype=object)


def _lexical_order(table: Indices, n_terms: int) -> Bounds:
    if (n_terms + 1) ** table.shape[1] >= 2**63:
        return np.lexsort(table.T[::-1])
    # One sort of packed rows is several times quicker than a sort for each column.
    return np.argsort(np.ravel_multi_index(tuple(table.T + 1), (n_terms + 1,) * table.shape[1]))
