"""The function words of each language, from its ``grammar.toml``.

The three languages share no script, so their lists are simply joined: a rule about a word
holds wherever the word appears, in mixed text too.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

LANGUAGES = ("en", "zh", "ko")

Role = Literal[
    "abbreviations",
    "clause_closers",
    "clause_openers",
    "contractions",
    "foreign_words",
    "negators",
    "stop_words",
    "trailing_negators",
]


@cache
def _grammar(language: str) -> dict[str, str]:
    return tomllib.loads((files("doxa.text") / language / "grammar.toml").read_text("utf-8"))


@cache
def function_words(role: Role, *languages: str) -> frozenset[str]:
    """The words with this role, in the given languages or else in all."""
    lists = (_grammar(language).get(role, "") for language in languages or LANGUAGES)
    return frozenset(" ".join(lists).split())
