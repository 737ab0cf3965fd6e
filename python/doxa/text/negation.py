"""The plain negation scope that classifiers use (Das and Chen 2001)."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Mask, Ragged
from doxa.text.clauses import clause_ends
from doxa.text.grammar import function_words
from doxa.text.terms import Kind, kinds_of


class _Bit(IntEnum):
    NEGATOR = 1
    TRAILING_NEGATOR = 2
    ENDS_SCOPE = 4
    AFFIX = 8
    NEGATABLE = 16


def negation_traits(terms: list[str]) -> NDArray[np.uint8]:
    """What ``negated`` needs to know about each term, as bits."""
    of_kinds = np.zeros(len(Kind), dtype=np.uint8)
    of_kinds[[Kind.WORD, Kind.NUMBER]], of_kinds[Kind.AFFIX] = _Bit.NEGATABLE, _Bit.AFFIX
    traits = of_kinds.take(kinds_of(terms))
    for bit, words in (
        (_Bit.NEGATOR, function_words("negators")),
        (_Bit.TRAILING_NEGATOR, function_words("trailing_negators")),
        (_Bit.ENDS_SCOPE, clause_ends()),
    ):
        traits[np.fromiter(map(words.__contains__, terms), dtype=np.bool_)] |= bit.value
    return traits


def negated(documents: Ragged, traits: NDArray[np.uint8]) -> Mask:
    """The tokens between a negator and the next punctuation, and the word before a trailing one."""
    of_tokens = traits.take(documents.values)

    def has(bits: int) -> Mask:
        return (of_tokens & int(bits)).astype(np.bool_)

    is_negator = has(_Bit.NEGATOR)
    # Each token is in the state that the last negator, end or start of a text left.
    sets_state = np.append(has(_Bit.NEGATOR | _Bit.ENDS_SCOPE), True)
    sets_state[documents.bounds] = True
    setters = np.flatnonzero(sets_state)
    in_scope = np.repeat(is_negator[setters[:-1]], np.diff(setters)) & ~is_negator

    if (is_trailing := has(_Bit.TRAILING_NEGATOR)).any():
        content, rows = np.flatnonzero(~has(_Bit.AFFIX)), documents.row_numbers()
        before, after = content[:-1], content[1:]
        in_scope[before[is_trailing[after] & (rows[before] == rows[after])]] = True
    return in_scope & has(_Bit.NEGATABLE)
