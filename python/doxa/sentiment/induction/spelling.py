"""What a word's spelling says about its relatives."""

import re
from collections.abc import Container
from functools import cache
from typing import Any

_NEGATING_AFFIX = re.compile(
    r"(?:un|in|im|il|ir|dis|mis|non-?)(?P<en>.{4,})|(?P<less>.{3,})less"
    r"|[불부비무](?P<ko>..+)|(?P<without>.+)없다"
)
_HAN_NEGATORS = "不没无未非"


def opposite(term: str, vocabulary: Container[str]) -> str | None:
    """The known word that an affix negates, if there is one.

    >>> [opposite(term, {"adequate", "친절"}) for term in ("inadequate", "불친절", "interest")]
    ['adequate', '친절', None]
    """
    match = _NEGATING_AFFIX.fullmatch(term)
    base = match[str(match.lastgroup)] if match else ""
    return base if base in vocabulary else None


def word_parts(term: str, vocabulary: Container[str]) -> dict[str, int]:
    """The parts that carry a word's meaning, with -1 for those that the word negates.

    >>> word_parts("unhappily", {"happily"}), word_parts("不舒服", {})
    ({'happili': -1}, {'不': 1, '舒': -1, '服': -1})
    """
    if "\u4e00" <= term[0] <= "\u9fff":
        parts, sign = {}, 1
        for character in term:
            parts[character] = 1 if character in _HAN_NEGATORS else sign
            sign *= -1 if character in _HAN_NEGATORS else 1
        return parts
    base = opposite(term, vocabulary)
    word = base or term
    return {stem(word) if word.isascii() else word.removesuffix("다")[:2]: -1 if base else 1}


def stem(word: str) -> str:
    """The stem of an English word."""
    return str(_stemmer().stemWord(word))


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)
