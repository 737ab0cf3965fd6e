"""Splits texts by running the rules once for each distinct chunk between spaces."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np

from doxa._base.arrays import Bounds, Indices, Mask
from doxa._core import count
from doxa.text import patterns
from doxa.text.scripts import Script, code_points, from_code_points, scripts_of
from doxa.text.terms import Numbering, normalize_all
from doxa.text.zh.words import simplify_codes, word_lengths

_MOST_REMEMBERED_TOKENS = 4_000_000
_SPACE = ord(" ")
_NO_TERM = -1


class Splitter:
    """Answers the scanner's two questions: where a new chunk's tokens are, and a new word's term.

    The *edges* of some tokens are the start and the end of each, in one rising array.
    """

    def __init__(self, numbering: Numbering) -> None:
        self.has_seen_hangul = False
        self._numbering = numbering
        self._scanner = count.Scanner(*patterns.PLAIN_CHUNKS)

    def split(self, texts: list[bytes], threads: int) -> tuple[Bounds, Indices, Indices, Indices]:
        """The bounds of UTF-8 texts, and the ids, starts and ends of their tokens."""
        if self._scanner.remembered > _MOST_REMEMBERED_TOKENS:
            self._scanner = count.Scanner(*patterns.PLAIN_CHUNKS)
        chunks = self._scanner.scan(texts)
        words = self._scanner.cut(*self._find_tokens(chunks, threads)).split(" ")[:-1]
        return self._scanner.expand(self._number(normalize_all(words)))

    def _find_tokens(self, chunks: str, threads: int) -> tuple[str, Indices]:
        """The chunks in simplified characters, and the edges of their tokens."""
        if not chunks.isascii():
            codes = code_points(chunks)
            scripts = scripts_of(codes).tobytes()
            self.has_seen_hangul |= Script.HANGUL in scripts
            if Script.HAN in scripts:
                codes = simplify_codes(codes)
                is_han = np.frombuffer(scripts, dtype=np.uint8) == Script.HAN.value
                by_jieba = partial(_by_jieba, threads=threads)
                edges = _within(codes, is_han, by_jieba), _within(codes, ~is_han, _by_patterns)
                merged = np.concatenate(edges, dtype=np.int32)
                merged.sort(kind="stable")
                return from_code_points(codes), merged
        return chunks, _by_patterns(chunks)

    def _number(self, terms: list[str]) -> Indices:
        """An invisible word has no term."""
        if all(terms):
            return self._numbering.numbers(terms)
        ids = np.full(len(terms), _NO_TERM, dtype=np.int32)
        ids[list(map(bool, terms))] = self._numbering.numbers(filter(None, terms))
        return ids


def _by_patterns(chunks: str) -> Indices:
    parts = patterns.TOKEN.split(chunks)
    return np.fromiter(accumulate(map(len, parts)), dtype=np.int32, count=len(parts) - 1)


def _by_jieba(runs: str, threads: int) -> Indices:
    lengths = word_lengths(runs, threads)
    edges = lengths.cumsum(dtype=np.int32).repeat(2)
    edges[::2] -= lengths
    is_word = code_points(runs).take(edges[::2]) != _SPACE
    return edges.compress(is_word.repeat(2))


def _within(codes: Indices, wanted: Mask, find_edges: Callable[[str], Indices]) -> Bounds:
    """Find edges among the wanted characters alone, with one space for each run of the others."""
    is_kept = wanted.copy()
    is_kept[1:] |= wanted[:-1]
    [kept] = is_kept.nonzero()
    return kept[find_edges(from_code_points(np.where(wanted, codes, _SPACE)[kept]))]
