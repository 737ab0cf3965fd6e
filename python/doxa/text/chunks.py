"""Splits texts by running the rules once for each distinct chunk between spaces."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from doxa._base.arrays import Bounds, Indices, Mask, Ragged, bounds_of
from doxa._core import count
from doxa.text import patterns
from doxa.text.scripts import Script, code_points, from_code_points, scripts_of
from doxa.text.terms import Numbering, normalize_all
from doxa.text.zh.words import segment

_MOST_REMEMBERED_TOKENS = 4_000_000
_SPACE = ord(" ")
_NO_TERM = -1
_NONE = np.empty(0, dtype=np.int32)
_NOTHING_NEW = (Ragged(bounds_of([]), _NONE), _NONE, _NONE)


class Spans(NamedTuple):
    """Terms, and where they are in some string."""

    ids: Indices
    starts: Indices | Bounds
    ends: Indices | Bounds


#: Finds the tokens in chunks that each end in a space.
Rule = Callable[[str], Spans]


class Memo:
    """Applies a rule to the chunks that are new. Rust copies the tokens of all the others."""

    def __init__(self, closers: bytes = b"") -> None:
        self._closers = closers
        self._scanner = count.Scanner(self._closers)

    def apply(self, rule: Rule, texts: list[bytes]) -> tuple[Bounds, Indices, Indices, Indices]:
        """The bounds, ids, starts and ends of the tokens of UTF-8 texts."""
        if self._scanner.remembered > _MOST_REMEMBERED_TOKENS:
            self._scanner = count.Scanner(self._closers)
        chunks = self._scanner.scan(texts)
        if not chunks:
            return self._scanner.expand(*_NOTHING_NEW)
        ids, starts, ends = rule(chunks)
        chunk_bounds = np.append(0, np.flatnonzero(code_points(chunks) == _SPACE) + 1)
        table = Ragged(np.searchsorted(starts, chunk_bounds), ids)
        origins = chunk_bounds[table.row_numbers()]
        return self._scanner.expand(
            table, (starts - origins).astype(np.int32), (ends - origins).astype(np.int32)
        )


class ChunkRules:
    """The rules for chunks: jieba for Han characters, and the shared patterns for all else."""

    def __init__(self, numbering: Numbering) -> None:
        self.has_seen_hangul = False
        self._numbering = numbering
        self._words = Memo()

    def split(self, chunks: str) -> Spans:
        if chunks.isascii():
            return self._by_patterns(chunks)
        codes = code_points(chunks)
        scripts = scripts_of(codes)
        self.has_seen_hangul |= bool((scripts == Script.HANGUL).any())
        is_han = scripts == Script.HAN
        if not is_han.any():
            return self._by_patterns(chunks)
        han = _within(codes, is_han, self._by_segmenter)
        others = _within(codes, ~is_han, lambda part: self._by_patterns(from_code_points(part)))
        order = np.argsort(np.append(han.starts, others.starts), kind="stable")
        return Spans._make(np.append(han[field], others[field])[order] for field in range(3))

    def _by_patterns(self, chunks: str) -> Spans:
        parts = patterns.TOKEN.split(chunks)
        edges = bounds_of(_lengths(parts))
        ids = self._number(parts[1::2], normalize_all)[0]
        is_term = ids != _NO_TERM
        return Spans(ids[is_term], edges[1:-1:2][is_term], edges[2::2][is_term])

    def _by_segmenter(self, codes: Indices) -> Spans:
        ids, lengths = self._number(segment(codes), list)
        letters, bounds = np.flatnonzero(codes != _SPACE), bounds_of(lengths)
        return Spans(ids, letters[bounds[:-1]], letters[bounds[1:] - 1] + 1)

    def _number(
        self, words: list[str], as_terms: Callable[[list[str]], list[str]]
    ) -> tuple[Indices, Indices]:
        """The term and the length of each word. The memo is several times quicker than a dict."""

        def whole(chunks: str) -> Spans:
            new_words = chunks.split(" ")[:-1]
            terms = as_terms(new_words)
            ids = np.full(len(terms), _NO_TERM, dtype=np.int32)
            ids[_lengths(terms) > 0] = self._numbering.numbers(filter(None, terms))
            bounds = bounds_of(_lengths(new_words) + 1)
            return Spans(ids, bounds[:-1], bounds[1:] - 1)

        # Bytes change case in ASCII alone, where lengths cannot change.
        _, ids, starts, ends = self._words.apply(whole, [" ".join(words).encode().lower()])
        return ids, ends - starts


def _within(codes: Indices, wanted: Mask, rule: Callable[[Indices], Spans]) -> Spans:
    """Run a rule on the wanted characters alone, with one space for each run of the others."""
    kept = np.flatnonzero(wanted | np.append(False, wanted[:-1]))
    ids, starts, ends = rule(np.where(wanted[kept], codes[kept], _SPACE))
    return Spans(ids, kept[starts], kept[ends - 1] + 1)


def _lengths(strings: list[str]) -> Bounds:
    return np.fromiter(map(len, strings), dtype=np.intp, count=len(strings))
