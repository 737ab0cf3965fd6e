"""Finds the entries of a word list in tokens, whether an entry is one token or several."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from doxa._base.arrays import Bounds, Indices
from doxa._core import count
from doxa.text.scripts import Script, character_class
from doxa.text.terms import Kind
from doxa.text.tokens import Tokens

_SPACE_AFTER_HAN = re.compile(f"(?<=[{character_class(Script.HAN)}]) ")


class Matches(NamedTuple):
    """Match ``i`` is of entry ``phrases[i]``, and covers the tokens ``firsts[i]:stops[i]``."""

    firsts: Bounds
    stops: Bounds
    phrases: Indices


class PhraseFinder:
    """Leftmost, longest matching of entries whose terms are separated by spaces.

    Chinese entries need no spaces, and are found however the text was segmented. Korean entries
    leave out particles and endings. Of two equal entries, the later counts.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._trie = count.PhraseTrie(
            [_SPACE_AFTER_HAN.sub("", f"{phrase} ") for phrase in phrases]
        )

    def find(self, tokens: Tokens) -> Matches:
        spellings = [f"{term} " for term in tokens.terms]
        for term in np.flatnonzero(tokens.scripts == Script.HAN).tolist():
            spellings[term] = tokens.terms[term]
        if tokens.korean_tags:
            for term in np.flatnonzero(tokens.of_kind(Kind.AFFIX) & ~tokens.among(["'s"])).tolist():
                spellings[term] = ""
        return Matches(*self._trie.find(tokens.documents, spellings))
