"""What ends a sentence or a clause. The kernel in ``rust/count/src/clauses.rs`` applies it."""

from collections.abc import Mapping
from enum import IntEnum, IntFlag
from functools import cache

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Indices, Mask, Ragged
from doxa._core import count
from doxa.text.grammar import function_words

SENTENCE_ENDS = frozenset([".", "..", "...", "!", "?", "\n"])
CLAUSE_ENDS = SENTENCE_ENDS | frozenset(",;:()—~")

# In a text that came already segmented, more than this share of the words follow a space.
_SEGMENTED = 0.6


class Mark(IntFlag):
    """What a term does to the bounds around it."""

    ENDS_CLAUSE = 1
    ENDS_SENTENCE = 2
    OPENS_CLAUSE = 4
    #: A full stop after one of these ends nothing.
    ABBREVIATION = 8
    FULL_STOP = 16


class Start(IntEnum):
    """The bits that say what a token starts."""

    CLAUSE = 1
    SENTENCE = 2


def clause_ends() -> frozenset[str]:
    """The punctuation and the Korean endings that close a clause."""
    return CLAUSE_ENDS | function_words("clause_closers")


@cache
def boundary_marks() -> dict[str, int]:
    """The ``Mark`` bits of each term that has any."""
    marks: dict[str, int] = {}
    for mark, terms in (
        (Mark.ENDS_CLAUSE, clause_ends()),
        (Mark.ENDS_SENTENCE, SENTENCE_ENDS),
        (Mark.OPENS_CLAUSE, function_words("clause_openers")),
        (Mark.ABBREVIATION, function_words("abbreviations")),
        (Mark.FULL_STOP, {"."}),
    ):
        for term in terms:
            marks[term] = marks.get(term, 0) | mark.value
    return marks


def find_starts(documents: Ragged, n_terms: int, index: Mapping[str, int]) -> NDArray[np.uint8]:
    """The ``Start`` bits of each token, and of the place after the last. ``index`` has the ids."""
    marks = np.zeros(n_terms, dtype=np.uint8)
    for term in index.keys() & boundary_marks().keys():
        marks[index[term]] = boundary_marks()[term]
    return count.clause_starts(documents, marks)


def spaced_apart(is_chinese: Mask, rows: Indices, starts: Indices, ends: Indices) -> Bounds:
    """The Chinese words that follow another and a space, which writers use as a comma."""
    seconds = np.flatnonzero(is_chinese[:-1] & is_chinese[1:] & (rows[:-1] == rows[1:])) + 1
    is_spaced, rows = starts[seconds] > ends[seconds - 1], rows[seconds]
    is_segmented = np.bincount(rows, is_spaced) > _SEGMENTED * np.bincount(rows)
    apart: Bounds = seconds[is_spaced & ~is_segmented[rows]]
    return apart
