"""The built-in knowledge of what reviews speak of: ``concepts.toml`` and ``words.toml``."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa.aspects.reading.positions import NONE
from doxa.aspects.reading.spelling import close_up, spell
from doxa.text.grammar import LANGUAGES
from doxa.text.phrases import PhraseFinder
from doxa.text.tokens import Tokens


class Role(IntEnum):
    """What a listed entry is. The first three name things, and the rest judge them."""

    NOUN, VERB, WHOLE, OPINION, MEASURE, LACK, FAILURE = range(7)


class Entry(NamedTuple):
    """A listed word or phrase. Matches of many entries use the same fields, as arrays."""

    role: Any
    #: The number of its concept or, for a measure, of its end of a scale.
    meaning: Any = NONE
    sign: Any = 0
    #: Whether it acts on the word before it.
    trailing: Any = False


class Found(NamedTuple):
    """Listed entries in some tokens: match ``i`` covers the tokens ``firsts[i]:stops[i]``."""

    firsts: NDArray[np.intp]
    stops: NDArray[np.intp]
    entries: Entry


class EntryFinder:
    """Entries that can be found in tokens."""

    def __init__(self, entries: Iterable[tuple[str, Entry]]) -> None:
        self.entries = dict(entries)
        self._finder = PhraseFinder(self.entries)
        self._table = np.array(list(self.entries.values()), dtype=np.int16).T

    def find(self, tokens: Tokens) -> Found:
        firsts, stops, numbers = self._finder.find(tokens)
        return Found(firsts, stops, Entry(*self._table[:, numbers]))


class End(NamedTuple):
    """One end of a scale. Ends come in pairs, so that ``number ^ 1`` is the opposite end."""

    key: str
    words: str
    #: 1 if this is usually the better end, and otherwise -1.
    sign: int
    names: list[str]


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("doxa.aspects.reading") / f"{name}.toml").read_text("utf-8"))


@cache
def concepts() -> dict[str, dict[str, Any]]:
    """Each concept's table. "#" keeps their keys apart from words."""
    return {f"#{key}": table for key, table in _load("concepts").items()}


@cache
def ranks() -> NDArray[np.int8]:
    """The rank of each concept, and last that of ``NONE``, which any concept outranks."""
    return np.array([*(table.get("rank", 1) for table in concepts().values()), -1], dtype=np.int8)


@cache
def ends() -> list[End]:
    return [
        End(f"#{key}.{end}", scale[end][0], 1 if scale["better"] == end else -1, scale[end][1:])
        for key, scale in _load("words")["scales"].items()
        for end in ("less", "more")
    ]


@cache
def end_keys() -> list[str]:
    return [end.key for end in ends()]


@cache
def end_signs() -> NDArray[np.int8]:
    return np.array([end.sign for end in ends()], dtype=np.int8)


@cache
def listed_concepts(key: str) -> set[str]:
    return {f"#{concept}" for concept in _load("words")[key].split()}


@cache
def degrees() -> frozenset[str]:
    return listed("degree") | listed("excess")


@cache
def listed(key: str) -> frozenset[str]:
    """One of the lists of ``words.toml``."""
    return frozenset(_entries(_load("words")[key]))


def _entries(listing: str) -> Iterator[str]:
    for entry in listing.split():
        for degree in ["", *degrees()] if "~" in entry else [""]:
            if not degree or degree.isascii() == entry.isascii():
                yield spell(entry.replace("~", degree).replace("_", " "))


@cache
def synonyms() -> list[list[str]]:
    """The groups of nouns that are one aspect."""
    groups = (group for table in concepts().values() for group in table.get("nouns", []))
    return [list(_entries(group)) for group in groups]


@cache
def names() -> EntryFinder:
    """The listed words for things."""

    def entries() -> Iterator[tuple[str, Entry]]:
        yield from (
            (word, Entry(Role.WHOLE)) for word in sorted(listed("wholes") | listed("figures"))
        )
        for number, table in enumerate(concepts().values()):
            nouns = " ".join([*table.get("nouns", []), table.get("kinds", "")])
            verbs = table.get("verbs", "")
            yield from ((word, Entry(Role.NOUN, number)) for word in _entries(nouns))
            yield from ((word, Entry(Role.VERB, number)) for word in _entries(verbs))

    return EntryFinder(entries())


@cache
def judgements() -> EntryFinder:
    """The listed words that judge things."""

    def entries() -> Iterator[tuple[str, Entry]]:
        yield from ((word, Entry(Role.OPINION, NONE, -1)) for word in sorted(listed("lukewarm")))
        # "Special effects" and "customer support" praise nothing.
        nouns = (word for word, entry in names().entries.items() if entry.role == Role.NOUN)
        compounds = [noun for noun in nouns if " " in noun]
        yield from ((word, Entry(Role.OPINION)) for word in [*sorted(listed("idioms")), *compounds])
        for key, role in (("lacks", Role.LACK), ("fails", Role.FAILURE)):
            for trailing in (False, True):
                words = sorted(listed(f"trailing_{key}" if trailing else key))
                yield from ((word, Entry(role, NONE, -1, trailing)) for word in words)
        others = listed("fails_before_ing") | {f"{word} to" for word in listed("efforts")}
        yield from ((word, Entry(Role.FAILURE, NONE, -1)) for word in sorted(others))
        for number, end in enumerate(ends()):
            yield from (
                (word, Entry(Role.MEASURE, number, end.sign)) for word in _entries(end.words)
            )
        for number, table in enumerate(concepts().values()):
            for key, sign in (("bad", -1), ("good", 1)):
                words = list(_entries(table.get(key, "")))
                yield from ((word, Entry(Role.OPINION, number, sign)) for word in words)

    return EntryFinder(entries())


@cache
def glued_word() -> re.Pattern[str]:
    """Splits a Chinese dictionary word, such as 不太大, into its negator, degree and rest."""
    return re.compile(f"(?P<negator>不够|不)?(?P<degree>{_any_of(degrees())}|好)?(?P<rest>.+)")


@cache
def failure_words() -> re.Pattern[str]:
    """All of a failure but its verb."""
    leading, trailing = _any_of(listed("fails")), _any_of(listed("trailing_fails"))
    leading += f"|(?:{_any_of(listed('efforts'))}) to"
    return re.compile(
        f"^({leading})( ({_any_of(degrees())}|even|always|\\w+ly) )?|( 잘 )?({trailing})$"
    )


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


@cache
def telling_words(in_stories: bool) -> dict[str, str]:
    """The lexicon's words that say what is wrong or right, such as "stuck", with their kind.

    "Terrible" does not. The lexicon keeps such general words in sections of their own.
    """
    headings = _load("words")["story_sections"]
    if not in_stories:
        headings = headings + _load("words")["other_sections"]
    words, is_telling = {}, False
    for language in LANGUAGES:
        for line in (files("doxa.text") / language / "lexicon.tsv").read_text("utf-8").splitlines():
            term, _, score = line.partition("\t")
            if not score:
                is_telling = line.startswith(tuple(headings))
            elif is_telling and abs(float(score)) > 1 and term not in listed("verdicts"):
                words[close_up(spell(term))] = "complaint" if float(score) < 0 else "praise"
    return words
