"""Korean morphemes, by Kiwi. A predicate is named by its 다 form, an affix by a leading hyphen."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from typing import Any

from doxa._base.errors import MissingExtraError
from doxa._base.run import count_threads
from doxa.text.scripts import Script, has_script

INSTALL_HINT = "Korean text needs doxa's extra `ko`: run `pip install kiwipiepy`"

_AFFIX_TAGS = ("J", "E", "XS", "VCP", "Z")
_SYMBOL_TAGS = ("S", "W")
# In 좋아하다 and 싫어하다, what precedes 하다 is no root.
_ROOT = re.compile("([가-힣]{2,})(?<![아어워])하다")
_DECOMPOSED_SYLLABLE = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?")

#: A term, Kiwi's tag, a start and an end.
Morpheme = tuple[str, str, int, int]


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
    texts = [text for text, _ in composed]
    # Kiwi reads a string on the calling thread and a list on its own. So one thread needs no
    # Kiwi of its own, which would take seconds to load.
    kiwi = _kiwi(threads if threads > 1 else count_threads(-1), os.getpid())
    from kiwipiepy import Match

    # Kiwi would take a hashtag whole, as a symbol, and its words would be lost.
    analyze = partial(kiwi.tokenize, match_options=Match.ALL & ~Match.HASHTAG, normalize_coda=True)
    analyses = analyze(texts) if min(threads, len(texts)) > 1 else map(analyze, texts)
    for (_, offsets), tokens in zip(composed, analyses, strict=True):
        morphemes: list[Morpheme] = []
        follows_prefix = False
        for token in tokens:
            tag = token.tag
            if not (term := _term(token.form, token.lemma, tag)):
                continue
            start = offsets[token.start]
            # Without its prefix, 불친절 (unkind) would read as 친절 (kind).
            if follows_prefix and tag.startswith(("N", "XR")):
                prefix, _, start, _ = morphemes.pop()
                term = prefix + term
            morphemes.append((term, tag, start, offsets[token.end]))
            follows_prefix = tag == "XPN"
        yield morphemes


@lru_cache(maxsize=20_000)
def _term(form: str, lemma: str, tag: str) -> str | None:
    """None for what is no Korean morpheme."""
    if tag.startswith(_SYMBOL_TAGS) or not has_script(form, Script.HANGUL):
        return None
    return f"-{form}" if tag.startswith(_AFFIX_TAGS) else root(lemma)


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
