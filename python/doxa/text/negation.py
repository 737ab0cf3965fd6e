"""The plain negation scope that classifiers use (Das and Chen 2001)."""

import numpy as np

from doxa._base.arrays import Mask
from doxa.text.clauses import clause_ends
from doxa.text.grammar import function_words
from doxa.text.terms import Kind
from doxa.text.tokens import Tokens


def negated(tokens: Tokens) -> Mask:
    """The tokens between a negator and the next punctuation, and the word before a trailing one."""
    is_negator = tokens.among(function_words("negators"))[tokens.ids]
    is_end = tokens.among(clause_ends())[tokens.ids]
    # Each token is in the state that the last negator, end or start of a text left.
    sets_state = np.append(is_negator | is_end, True)
    sets_state[tokens.bounds] = True
    setters = np.flatnonzero(sets_state)
    in_scope = np.repeat(is_negator[setters[:-1]], np.diff(setters)) & ~is_negator

    content = np.flatnonzero(~tokens.of_kind(Kind.AFFIX)[tokens.ids])
    trailing = tokens.among(function_words("trailing_negators"))[tokens.ids[content[1:]]]
    before, after = content[:-1][trailing], content[1:][trailing]
    in_scope[before[tokens.rows[before] == tokens.rows[after]]] = True
    return in_scope & tokens.of_kind(Kind.WORD, Kind.NUMBER)[tokens.ids]
