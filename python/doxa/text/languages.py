"""Picks each text's language from the scripts of its words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Mask
from doxa.text.grammar import function_words
from doxa.text.scripts import Script
from doxa.text.terms import Kind

if TYPE_CHECKING:
    from doxa.text.tokens import Tokens

# Chinese and Korean reviews are full of Latin brand names; the reverse is rare.
_EASTERN_WEIGHT = 4
# Chinese borrows a kana now and then. Japanese has about as many kana words as Han words.
_HAN_PER_KANA = 3
_FEWEST_FOREIGN_WORDS = 2


def detect_languages(tokens: Tokens) -> NDArray[np.str_]:
    """For each text, "en", "zh", "ko" or "other". A text with no letters counts as English."""
    if tokens.language != "auto":
        return np.full(len(tokens), tokens.language)

    def count(terms: Mask) -> Bounds:
        if not terms.any():
            return np.zeros(len(tokens), dtype=np.intp)
        return np.diff(np.searchsorted(np.flatnonzero(terms[tokens.ids]), tokens.bounds))

    # A word such as "5th" has no script of its own, and is not evidence of another language.
    is_word = tokens.of_kind(Kind.WORD) & np.array(
        [term[0].isalpha() for term in tokens.terms], dtype=np.bool_
    )
    other, latin, han, hangul, kana = (
        count(is_word & (tokens.scripts == script)) for script in Script
    )
    foreign = count(tokens.among(function_words("foreign_words")))
    english = count(
        tokens.among(function_words("stop_words", "en") | function_words("negators", "en"))
    )
    is_foreign = (foreign >= _FEWEST_FOREIGN_WORDS) & (foreign > english)
    is_japanese = kana * _HAN_PER_KANA > han
    votes = {
        "en": latin * ~is_foreign,
        "ko": hangul * _EASTERN_WEIGHT,
        "zh": han * ~is_japanese * _EASTERN_WEIGHT,
        "other": other + latin * is_foreign + (kana + han) * is_japanese * _EASTERN_WEIGHT,
    }
    languages: NDArray[np.str_] = np.array(list(votes))[np.argmax(list(votes.values()), axis=0)]
    return languages
