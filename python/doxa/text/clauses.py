"""Where sentences and clauses end. Closing punctuation belongs to what it closes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from doxa._base.arrays import Bounds, Mask
from doxa.text.grammar import function_words
from doxa.text.scripts import Script
from doxa.text.terms import Kind

if TYPE_CHECKING:
    from doxa.text.tokens import Tokens

SENTENCE_ENDS = frozenset([".", "..", "...", "!", "?", "\n"])
CLAUSE_ENDS = SENTENCE_ENDS | frozenset(",;:()—~")


def sentence_bounds(tokens: Tokens) -> Bounds:
    ends = tokens.among(SENTENCE_ENDS)[tokens.ids]
    return _bounds(tokens, _after(_without_abbreviations(tokens, ends), ends))


def clause_bounds(tokens: Tokens) -> Bounds:
    ends = tokens.among(CLAUSE_ENDS | function_words("clause_closers"))[tokens.ids]
    starts = _after(_without_abbreviations(tokens, ends), ends)
    starts |= tokens.among(function_words("clause_openers"))[tokens.ids]
    starts[tokens.sentences.bounds[:-1]] = True
    return _bounds(tokens, starts | _spaced_apart(tokens))


def _without_abbreviations(tokens: Tokens, ends: Mask) -> Mask:
    stops = np.flatnonzero(tokens.among(["."])[tokens.ids[1:]]) + 1
    kept = ends.copy()
    kept[stops[tokens.among(function_words("abbreviations"))[tokens.ids[stops - 1]]]] = False
    return kept


def _after(ends: Mask, trailing: Mask) -> Mask:
    """The tokens that follow an end. A run such as ``?!`` ends a sentence once."""
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] & ~trailing[1:]
    return starts


def _spaced_apart(tokens: Tokens) -> Mask:
    """Chinese words after a space, which writers use as a comma."""
    starts = np.zeros(len(tokens.ids), dtype=np.bool_)
    han_terms = (tokens.scripts == Script.HAN) & tokens.of_kind(Kind.WORD)
    if han_terms.any():
        is_han = han_terms[tokens.ids]
        seconds = np.flatnonzero(is_han[:-1] & is_han[1:]) + 1
        seconds = seconds[tokens.rows[seconds] == tokens.rows[seconds - 1]]
        is_spaced = tokens.starts[seconds] > tokens.ends[seconds - 1]
        rows = tokens.rows[seconds]
        # In a text that came already segmented, most words follow a space.
        is_segmented = np.bincount(rows, is_spaced) > 0.6 * np.bincount(rows)
        starts[seconds[is_spaced & ~is_segmented[rows]]] = True
    return starts


def _bounds(tokens: Tokens, starts: Mask) -> Bounds:
    starts = np.append(starts, True)
    starts[tokens.bounds] = True
    return np.flatnonzero(starts)
