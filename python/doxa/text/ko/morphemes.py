"""Korean morphemes, by Kiwi. A predicate is named by its 다 form, an affix by a leading hyphen."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from doxa._base.errors import MissingExtraError
from doxa.text.scripts import Script, character_class

INSTALL_HINT = "Korean text needs doxa's extra `ko`: run `pip install kiwipiepy`"

_HANGUL = re.compile(f"[{character_class(Script.HANGUL)}]")
_AFFIX_TAGS = ("J", "E", "XS", "VCP", "Z")
_SYMBOL_TAGS = ("S", "W")
# In 좋아하다 and 싫어하다, what precedes 하다 is no root.
_ROOT = re.compile("([가-힣]{2,})(?<![아어워])하다")
_DECOMPOSED_SYLLABLE = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?")


class Morpheme(NamedTuple):
    term: str
    tag: str
    start: int
    end: int


def is_available() -> bool:
    return find_spec("kiwipiepy") is not None


def root(word: str) -> str:
    """Drop 하다, which Kiwi splits off in some sentences and not in others."""
    match = _ROOT.fullmatch(word)
    return match[1] if match else word


@cache
def _kiwi(threads: int, process: int) -> Any:
    """One for each process, since a forked child inherits Kiwi without its threads."""
    if not is_available():
        raise MissingExtraError(INSTALL_HINT)
    from kiwipiepy import Kiwi

    # The dictionary of multi-word names doubles the loading time, and hides the words in titles.
    return Kiwi(num_workers=threads, load_multi_dict=False)


def find_morphemes(texts: list[str], threads: int) -> Iterator[list[Morpheme]]:
    """The morphemes of each text's Hangul. All else in it is left to the shared patterns."""
    composed = [_compose(text) for text in texts]
    kiwi = _kiwi(threads, os.getpid())
    analyses = kiwi.tokenize([text for text, _ in composed], normalize_coda=True)
    for (_, offsets), tokens in zip(composed, analyses, strict=True):
        morphemes: list[Morpheme] = []
        for token in tokens:
            if token.tag.startswith(_SYMBOL_TAGS) or not _HANGUL.search(token.form):
                continue
            term, start = _term(token), offsets[token.start]
            # Without its prefix, 불친절 (unkind) would read as 친절 (kind).
            if morphemes and morphemes[-1].tag == "XPN" and token.tag.startswith(("N", "XR")):
                prefix = morphemes.pop()
                term, start = prefix.term + term, prefix.start
            morphemes.append(Morpheme(term, token.tag, start, offsets[token.end]))
        yield morphemes


def _term(token: Any) -> str:
    return f"-{token.form}" if token.tag.startswith(_AFFIX_TAGS) else root(token.lemma)


def _compose(text: str) -> tuple[str, range | list[int]]:
    """Join the letters that macOS keeps apart into syllables, and map offsets back."""
    inner = {
        position
        for syllable in _DECOMPOSED_SYLLABLE.finditer(text)
        for position in range(syllable.start() + 1, syllable.end())
    }
    offsets = range(len(text) + 1)
    if not inner:
        return text, offsets
    text = _DECOMPOSED_SYLLABLE.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
    return text, [offset for offset in offsets if offset not in inner]
