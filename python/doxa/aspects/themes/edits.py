"""The user's changes to themes, from a TOML file."""

import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from doxa._base.checks import check_choice
from doxa._base.decoding import decode
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.aspects.themes.theme import KINDS, Theme


@dataclass
class Edit:
    """One ``[[complaint]]`` or ``[[praise]]`` table."""

    kind: str
    name: str
    #: Names or keys of found themes, which become this one.
    replaces: list[str] = field(default_factory=list)
    #: Words and phrases that put a clause in this theme.
    words: list[str] = field(default_factory=list)
    pin: bool = False
    hide: bool = False


def read_edits(path: PathLike) -> list[Edit]:
    try:
        document = tomllib.loads(decode(Path(path).read_bytes(), str(path)))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"cannot read the themes in {path}, a TOML file: {error}") from error
    edits = []
    for kind, tables in document.items():
        check_choice(f"a table in {path}", kind, KINDS)
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise InputError(f"each {kind} in {path} must start with the line [[{kind}]]")
        edits += [_edit(kind, table, f"a [[{kind}]] in {path}") for table in tables]
    return edits


def _edit(kind: str, table: dict[str, Any], place: str) -> Edit:
    if not isinstance(table.get("name"), str) or not table["name"].strip():
        raise InputError(f'{place} needs a name in quotes, such as name = "Noise"')
    edit = Edit(kind, _tidy(table["name"]))
    for key, value in table.items():
        check_choice(f"a key of {place}", key, [option.name for option in fields(Edit)[1:]])
        if key in ("pin", "hide") and not isinstance(value, bool):
            raise InputError(f"{key} of {place} must be true or false, got {value!r}")
        if key in ("replaces", "words"):
            value = value if isinstance(value, list) else [value]
            if not all(isinstance(entry, str) and entry.strip() for entry in value):
                raise InputError(f"{key} of {place} must be words in quotes, got {value!r}")
        if key != "name":
            setattr(edit, key, value)
    return edit


def apply_edits(themes: list[Theme], edits: list[Edit]) -> tuple[list[Theme], list[str]]:
    """The edited themes, and the names in the edits that stand for no theme."""
    unmatched = []
    for edit in edits:
        merged = Theme(edit.name, edit.name, edit.kind, words=list(edit.words), pinned=edit.pin)
        for name in [*edit.replaces, edit.name]:
            parts = [
                theme for theme in themes if theme.kind == edit.kind and _is_called(theme, name)
            ]
            themes = [theme for theme in themes if theme not in parts]
            for part in parts:
                merged.cues += part.cues
                merged.words += part.words
                merged.pinned |= part.pinned
            if not parts and (name != edit.name or not (edit.replaces or edit.words)):
                unmatched.append(name)
        if not edit.hide:
            themes.append(merged)
    return themes, unmatched


def _is_called(theme: Theme, name: str) -> bool:
    return _tidy(name).casefold() in (theme.name.casefold(), theme.key.casefold())


def _tidy(name: str) -> str:
    """A name pasted from a page may hold no-break spaces."""
    return " ".join(name.split())
