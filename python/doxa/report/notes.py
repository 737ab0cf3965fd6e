"""Translates notes and warnings, which the rest of doxa writes in English for the terminal."""

import re
from functools import cache, partial
from typing import Any

from doxa.report.pages import read_wording


def translate(note: str, language: str) -> str:
    """The note in "en", "zh" or "ko". A sentence that wording/notes.toml lacks stays as it is.

    >>> translate("Read it as tab-separated columns; use --delimiter to change that.", "zh")
    '按制表符分隔的各列读取；可用 --delimiter 更改。'
    """
    if language != "en":
        for pattern, translations in _sentences():
            note = pattern.sub(partial(_fill, translations[language], language), note)
    return note


def _fill(translation: str, language: str, found: re.Match[str]) -> str:
    terms = _catalogue()["terms"]
    blanks = found.groupdict().items()
    return translation.format_map({name: terms.get(v, {}).get(language, v) for name, v in blanks})


@cache
def _catalogue() -> dict[str, Any]:
    return read_wording("notes")


@cache
def _sentences() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    return [(_pattern(sentence["en"]), sentence) for sentence in _catalogue()["sentences"]]


def _pattern(english: str) -> re.Pattern[str]:
    literal = re.escape(english).replace(r"\(s\)", "s?")
    return re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", literal) + "(?= |$)")
