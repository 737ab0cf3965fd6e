"""Picks each text's language from the scripts of its words."""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Mask, Ragged
from doxa.text.grammar import function_words
from doxa.text.scripts import Script

# Chinese and Korean reviews are full of Latin brand names; the reverse is rare.
_EASTERN_WEIGHT = 4
# Chinese borrows a kana now and then. Japanese has about as many kana words as Han words.
_HAN_PER_KANA = 3
_FEWEST_FOREIGN_WORDS = 2
# Wide enough for any of the names.
_NAME = np.array("other").dtype


def detect_languages(
    documents: Ragged,
    scripts: NDArray[np.uint8],
    is_word: Mask,
    among: Callable[[Collection[str]], Mask],
) -> NDArray[np.str_]:
    """For each text, "en", "zh", "ko" or "other". A text with no letters counts as English.

    The other arguments are about terms, as in ``Tokens``.
    """
    none = np.zeros(len(documents.bounds) - 1, dtype=np.intp)

    def count(terms: Mask) -> Bounds:
        if not terms.any():
            return none
        [places] = terms.take(documents.values).nonzero()
        before = places.searchsorted(documents.bounds)
        return before[1:] - before[:-1]

    foreign = count(among(function_words("foreign_words")))
    may_be_foreign = foreign.max(initial=0) >= _FEWEST_FOREIGN_WORDS
    if not may_be_foreign and (scripts[is_word] == Script.LATIN.value).all():
        return np.full(len(none), "en", dtype=_NAME)
    other, latin, han, hangul, kana = (
        count(is_word & (scripts == script.value)) for script in Script
    )
    english = none
    if may_be_foreign or (latin * (han + hangul + kana)).any():
        english = count(
            among(function_words("stop_words", "en") | function_words("negators", "en"))
        )
    is_foreign = (foreign >= _FEWEST_FOREIGN_WORDS) & (foreign > english)
    is_japanese = kana * _HAN_PER_KANA > han
    # Latin words with no English function word among them are likelier still to be names.
    eastern = np.where(english > 0, _EASTERN_WEIGHT, 2 * _EASTERN_WEIGHT)
    votes = {
        "en": latin * ~is_foreign,
        "ko": hangul * eastern,
        "zh": han * ~is_japanese * eastern,
        "other": other + latin * is_foreign + (kana + han) * is_japanese * eastern,
    }
    languages: NDArray[np.str_] = np.array(list(votes))[np.argmax(list(votes.values()), axis=0)]
    return languages
