"""The words that the rules look for, from each language's ``sentiment.toml``."""

import tomllib
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from doxa.text.clauses import boundary_marks
from doxa.text.grammar import LANGUAGES, function_words

_TRAILING_REACH = 2


class Role(IntEnum):
    """What a cue does. Its name is its key in ``sentiment.toml``."""

    NONE = 0
    INERT = 1
    NEGATORS = 2
    INTENSIFIERS = 3
    EXCESS = 4
    CONTRAST = 5
    CONCESSION = 6
    HYPOTHETICAL = 7
    WISH = 8
    UTMOST = 9


class Cue(NamedTuple):
    role: Role = Role.NONE
    #: Whether it acts on the words before it, as Korean endings do.
    trailing: bool = False
    #: For an intensifier, the share it adds. For others, the content words they can reach.
    amount: float = 0.0


class Grammar(NamedTuple):
    """The function words that bound the scopes of cues."""

    stop_words: list[str]
    barriers: list[str]
    conjunctions: list[str]
    impossible: list[str]
    boundaries: list[tuple[str, int]]


@cache
def _rules(language: str) -> dict[str, Any]:
    return tomllib.loads((files("doxa.text") / language / "sentiment.toml").read_text("utf-8"))


def _entries(listing: str) -> list[str]:
    return [entry.strip() for entry in listing.split(",") if entry.strip()]


def listed(key: str, *languages: str) -> list[str]:
    """One list of the given languages, or else of all."""
    listings = (_rules(language).get(key, "") for language in languages or LANGUAGES)
    return _entries(",".join(listings))


def negator(language: str) -> Cue:
    return Cue(Role.NEGATORS, False, _rules(language)["negation_reach"])


def builtin_grammar() -> Grammar:
    return Grammar(
        [*function_words("stop_words")],
        listed("barriers"),
        listed("conjunctions"),
        listed("impossible"),
        [*boundary_marks().items()],
    )


@cache
def builtin_cues() -> dict[str, Cue]:
    """The cues of every language. They share no script, so one table serves mixed text."""
    return {term: cue for language in LANGUAGES for term, cue in _cues(language)}


@cache
def grammatical_cues() -> frozenset[str]:
    """The cues that are no subject or opinion of their own, as comparatives are."""
    return frozenset(term for term, cue in builtin_cues().items() if cue.role != Role.UTMOST)


def _cues(language: str) -> Iterator[tuple[str, Cue]]:
    yield from ((word, negator(language)) for word in function_words("negators", language))
    for word in function_words("trailing_negators", language):
        yield word, Cue(Role.NEGATORS, True, _TRAILING_REACH)
    for role in Role:
        for trailing in (False, True):
            key = "trailing_" * trailing + role.name.lower()
            if role == Role.INTENSIFIERS:
                for amount, listing in _rules(language).get(key, {}).items():
                    cue = Cue(role, trailing, float(amount))
                    yield from ((term, cue) for term in _entries(listing))
            else:
                cue = Cue(role, trailing, _TRAILING_REACH if trailing else negator(language).amount)
                yield from ((term, cue) for term in listed(key, language))
