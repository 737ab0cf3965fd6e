"""A user's own terms, which stay whole whatever spaces or symbols they hold."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from os import PathLike
from pathlib import Path

from doxa._base.decoding import decode
from doxa._base.errors import InputError
from doxa.text.zh.words import simplify

#: Words in a collection, or the path of a file with one on each line.
WordList = Iterable[str] | PathLike[str]

_LONGEST_TERM = 100


def read_words(words: WordList) -> list[str]:
    """The entries of a word list. Blank ones are skipped."""
    if isinstance(words, str | PathLike):
        words = decode(Path(words).read_bytes(), str(words)).splitlines()
    entries = list(words)
    if strays := [entry for entry in entries if not isinstance(entry, str)]:
        raise InputError(f"a word list must hold only strings, got {strays[0]!r}")
    return [" ".join(entry.split()) for entry in entries if entry.strip()]


def find_terms(text: str, terms: tuple[str, ...]) -> Iterator[re.Match[str]]:
    """The places of the terms, in any case and in either Chinese script."""
    return _pattern(terms).finditer(simplify(text))


@lru_cache(maxsize=8)
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    if len(longest := max(terms, key=len)) > _LONGEST_TERM:
        raise InputError(f"a term may have {_LONGEST_TERM} characters, got {longest!r}")
    alternatives = _branches(sorted({simplify(term).lower() for term in terms}))
    # Only Latin words have edges that a term must respect.
    edge = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return re.compile(f"{edge}{alternatives}{edge}", re.IGNORECASE)


def _branches(endings: list[str]) -> str:
    """Sorted strings as a tree of alternatives, so that a long dictionary costs little more."""
    branches = [
        re.escape(first).replace(r"\ ", r"\s+") + _branches([ending[1:] for ending in group])
        for first, group in groupby(filter(None, endings), key=lambda ending: ending[0])
    ]
    if not branches:
        return ""
    return f"(?:{'|'.join(branches)}){'' if endings[0] else '?'}"
