"""Terms: the one spelling that stands for all the ways to type a word, and their numbers."""

import html
import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import islice, repeat

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Indices
from doxa.text import patterns
from doxa.text.grammar import function_words
from doxa.text.ko.morphemes import root
from doxa.text.scripts import Script, character_class
from doxa.text.zh.words import simplify


class Kind(IntEnum):
    """What a term is. An affix is a Korean particle or ending, or the English ``'s``."""

    WORD = 0
    NUMBER = 1
    EMOJI = 2
    AFFIX = 3
    PUNCTUATION = 4
    LINK = 5


_RESPELLINGS = {word.replace("'", ""): word for word in function_words("contractions")}
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("’‘`´ʼ", "'")
    | dict.fromkeys("“”「」『』", '"')
    | dict.fromkeys("\x85\u2028\u2029", "\n")
    | {"。": ".", "–": "—"}
)
# Skin tones, emoji styles, and what is invisible. The joiner within an emoji stays.
_IGNORED = re.compile(
    "[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f\ufeff\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]|^\u200d$"
)
_JAMO = re.compile(f"[{patterns.JAMO}]")
_REPEATS = re.compile(r"(?<=[!?~)(])(?<!\w.)[!?~)(]+$|(?<=\.\.\.)\.+$|(?<=\^\^)\^+$|(?<=<3)3+$")
_PLAIN = "[a-z0-9@][-'a-z0-9@_/:,.]*+(?<![.])"
_IS_PLAIN = re.compile(_PLAIN, re.ASCII | re.IGNORECASE).fullmatch
# Each finds the exceptions in joined words. One match skips a whole run of the usual ones.
_MAY_CHANGE = re.compile(
    f"(?:{_PLAIN} |[{character_class(Script.HAN)}]++ |[가-힣]++(?<!하다) )*+([^ ]*+) ?"
)
_MAY_BE_NO_WORD = re.compile("(?:(?!xd\0)[a-z][-'a-z]*+\0|[一-鿿가-힣]++\0)*+([^\0]*+)\0?")
_SPECIAL_KINDS = re.compile(
    rf"""(?P<LINK>{patterns.LINK}) | (?P<EMOJI>{patterns.EMOJI}|xd)
       | (?P<NUMBER>\d+|{patterns.NUMBER}) | (?P<AFFIX>'s|-[^\W\da-z]+)""",
    re.VERBOSE,
)


def normalize(word: str) -> str:
    """Spell a word as the tokenizer would. Word lists go through this too.

    >>> [normalize(word) for word in ["ＵＳＢ", "ISN’T", "isnt", "質量", "깨끗하다", "👍🏽", "!!!"]]
    ['usb', "isn't", "isn't", '质量', '깨끗', '👍', '!']
    """
    if _IS_PLAIN(word):
        word = word.lower()
        return _RESPELLINGS.get(word, word)
    return _respell(word)


@lru_cache(maxsize=1024)
def _respell(word: str) -> str:
    if _JAMO.match(word):
        # NFKC would turn these into the letters that syllables are built from.
        return re.sub(r"(.)\1+", r"\1\1", word)
    word = unicodedata.normalize("NFKC", html.unescape(word).translate(_PLAIN_MARKS))
    word = _REPEATS.sub("", _IGNORED.sub("", word).strip(" \t").lower())
    if len(word) > 1 and not word.strip("-"):
        return "—"
    return _RESPELLINGS.get(word) or root(simplify(word))


def normalize_all(words: list[str]) -> list[str]:
    """The same for words already in simplified characters. Most need no change and no call."""
    unusual = _MAY_CHANGE.findall(" ".join(words) + " ")
    changes = _RESPELLINGS | {word: normalize(word) for word in unusual}
    return list(map(changes.get, words, words))


def kinds_of(terms: list[str]) -> NDArray[np.uint8]:
    """The ``Kind`` of each term."""
    kinds = {term: kind(term) for term in _MAY_BE_NO_WORD.findall("\0".join(terms) + "\0")}
    return np.frombuffer(bytearray(map(kinds.get, terms, repeat(Kind.WORD.value))), dtype=np.uint8)


@lru_cache(maxsize=20_000)
def kind(term: str) -> Kind:
    """The ``Kind`` of one term."""
    if special := _SPECIAL_KINDS.fullmatch(term):
        return Kind[str(special.lastgroup)]
    return Kind.WORD if any(map(str.isalnum, term)) else Kind.PUNCTUATION


def is_punctuation(term: str) -> bool:
    """Whether a term is of that kind, which its end settles for most."""
    return not term[-1].isalnum() and kind(term) is Kind.PUNCTUATION


class Numbering(dict[str, int]):
    """Numbers terms in order of first use: looking one up adds it."""

    def __init__(self) -> None:
        self.terms: list[str] = []

    def __missing__(self, term: str) -> int:
        self[term] = number = len(self.terms)
        self.terms.append(term)
        return number

    def numbers(self, terms: Iterable[str]) -> Indices:
        """The number of each term."""
        # `map` asks for the length anew at each term, so no Python code runs in the loop.
        numbers = np.fromiter(map(self.setdefault, terms, map(len, repeat(self))), dtype=np.int32)
        self.terms.extend([*islice(reversed(self), len(self) - len(self.terms))][::-1])
        return numbers
