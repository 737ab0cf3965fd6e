"""The terms of one short text, without offsets. Setting up arrays would take far longer."""

import re
from collections.abc import Iterable
from itertools import chain, filterfalse

from doxa.text import patterns
from doxa.text.scripts import Script, character_class, has_script
from doxa.text.terms import is_punctuation, normalize
from doxa.text.zh.words import cut, simplify

_LONGEST_TEXT = 20_000
_MOST_REMEMBERED_CHARACTERS = 1_000_000
_HAN_RUNS = re.compile(f"([{character_class(Script.HAN)}]++)")


class _ChunkTerms(dict[str, tuple[str, ...]]):
    """The terms of each chunk that has been looked up. No chunk may hold Han characters."""

    def __init__(self, *, punctuation: bool) -> None:
        self._punctuation = punctuation
        self._characters = 0

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        self._characters += len(chunk)
        if self._characters > _MOST_REMEMBERED_CHARACTERS:
            self.clear()
            self._characters = 0
        is_word = chunk.isascii() and chunk.isalnum()
        words = [chunk] if is_word else patterns.TOKEN.findall(f"{chunk} ")
        terms: Iterable[str] = filter(None, map(normalize, words))
        if not (is_word or self._punctuation):
            terms = filterfalse(is_punctuation, terms)
        self[chunk] = found = tuple(terms)
        return found


_CHUNK_TERMS = {wanted: _ChunkTerms(punctuation=wanted) for wanted in (False, True)}


def brief_terms(text: object, *, punctuation: bool) -> list[str] | None:
    """The terms that the tokenizer would find, or None for what is long, Korean or not a text."""
    if type(text) is not str or len(text) > _LONGEST_TEXT:
        return None
    terms_of = _CHUNK_TERMS[bool(punctuation)].__getitem__
    text = patterns.blank_markup(text)
    if text.isascii():
        return list(chain.from_iterable(map(terms_of, text.split(" "))))
    if has_script(text, Script.HANGUL):
        return None
    terms: list[str] = []
    for place, part in enumerate(_HAN_RUNS.split(simplify(text))):
        if place % 2:
            terms += cut(part)
        else:
            for chunk in part.split(" "):
                terms += terms_of(chunk)
    return terms
