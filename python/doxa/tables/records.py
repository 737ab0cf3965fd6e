"""Packs JSON records as rows."""

import json
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from doxa._base import limits
from doxa.tables.cells import TEXT, cells_text, to_arrow
from doxa.tables.pieces import Piece

PIECE_ROWS = 5000
# Scrapers leave raw tabs and line breaks inside strings.
DECODER = json.JSONDecoder(strict=False)


class Broken(dict[str, str]):
    """A line that is not JSON."""


class RecordPacker:
    """Packs records under every key so far, with the keys of nested ones joined by dots."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._keys: list[str] = []

    def pack(self, values: list[Any]) -> Piece:
        """Pack JSON values of any kind."""
        records = [value if type(value) is dict else as_record(value) for value in values]
        if dict in set(map(type, chain.from_iterable(map(dict.values, records)))):
            records = list(map(_flatten, records))
        keys = self._keys = list(dict.fromkeys(chain(self._keys, *records)))
        limits.COLUMNS.check(len(keys), self._subject)
        cells = (cells_text([record.get(key, "") for record in records]) for key in keys)
        damaged = np.array([type(value) is Broken for value in values], dtype=bool)
        return Piece(keys, list(map(to_arrow, cells)), damaged)

    def pack_columns(self, columns: dict[str, pa.Array]) -> Piece:
        """Pack text that is in columns already, under some of the keys so far."""
        empty = pa.repeat(pa.scalar("", TEXT), max(map(len, columns.values())))
        return Piece.of_sound(self._keys, [columns.get(key, empty) for key in self._keys])


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = value
    return cells


def as_record(value: Any) -> dict[str, Any]:
    """A list as numbered columns, and a bare value as a text."""
    if isinstance(value, list):
        return {f"column_{position}": cell for position, cell in enumerate(value, 1)}
    return value if isinstance(value, dict) else {"text": value}
