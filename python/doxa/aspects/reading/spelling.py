"""The one spelling in which word lists, users' words and texts are compared."""

import re
from collections.abc import Iterable

from doxa.text import lexicon
from doxa.text.scripts import Script, character_class
from doxa.text.tags import without_s
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer

_HAN = f"[{character_class(Script.HAN)}]"
_UNWRITTEN = re.compile(f"(?<={_HAN}) | (?={_HAN})| -[{character_class(Script.HANGUL)}]+")


def spell(phrase: str) -> str:
    """A word or phrase as it is matched: normalized, and without the English -s."""
    return " ".join(without_s(lexicon.spell(phrase).split()))


def close_up(phrase: str) -> str:
    """Terms joined by spaces, with none in Chinese and without Korean affixes."""
    return phrase if phrase.isascii() else _UNWRITTEN.sub("", phrase)


def spell_all(phrases: Iterable[str]) -> list[str]:
    """A user's phrases as they are matched. Korean ones are analysed, as texts are."""
    tokens = Tokenizer().tokenize(phrases)
    is_korean_affix = tokens.of_kind(Kind.AFFIX) & ~tokens.among(["'s"])
    return [spell(" ".join(terms)) for terms in tokens.keep(~is_korean_affix[tokens.ids]).lists()]


def words_of(names: Iterable[str] | None) -> set[str]:
    """The words of product names, whole and as the tokenizer splits them."""
    tokens = Tokenizer().tokenize([] if names is None else names, analyze_korean=False)
    return {*without_s(tokens.terms), *map(spell, tokens.texts)}
