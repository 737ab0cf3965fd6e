"""JSON: finding the records in a document, and packing records as rows."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.cells import TEXT, cell_text, cells_text, to_arrow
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
        records = [value if type(value) is dict else _as_record(value) for value in values]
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


def read_json(text: str, name: str, notes: list[str]) -> Iterator[Piece]:
    """Read a list of records, wherever in the document it is, or a mapping of columns."""
    try:
        document = DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except ValueError:
        raise InputError(f"{name} holds a number of thousands of digits") from None
    path, records = max(_find_records(document, ""), key=lambda found: _size(found[1]))
    if path:
        notes.append(f"Read the records under {path!r}.")
    packer = RecordPacker(name)
    return (packer.pack(records[at : at + PIECE_ROWS]) for at in range(0, len(records), PIECE_ROWS))


def _size(records: list[Any]) -> float:
    sample = records[:100]
    return len(records) * len(str(sample)) / max(len(sample), 1)


def _find_records(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    """Yield each list that may be the table, with the keys that lead to it."""
    if not isinstance(value, dict):
        yield path, value if isinstance(value, list) else [value]
    elif isinstance(value.get("columns"), list) and _all_are(list, value.get("data")):
        names = list(map(cell_text, value["columns"]))
        yield path, [dict(zip(names, row, strict=False)) for row in value["data"]]
    elif (rows := _from_columns(value)) is not None:
        yield path, rows
    elif len(value) > 1 and all(map(_is_flat_record, value.values())):
        yield path, [{"key": key} | record for key, record in value.items()]
    else:
        nested = [
            found
            for key, inner in value.items()
            if isinstance(inner, dict | list)
            for found in _find_records(inner, f"{path}.{key}" if path else key)
            if len(found[1]) > 1 or isinstance(inner, list)
        ]
        yield from nested or [(path, [value])]


def _all_are(kind: type, values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)


def _is_flat_record(value: Any) -> bool:
    return isinstance(value, dict) and not any(isinstance(v, dict | list) for v in value.values())


def _from_columns(columns: dict[str, Any]) -> list[Any] | None:
    """Rows from ``{"text": ["a", "b"]}``, or from ``{"text": {"0": "a"}}`` as pandas writes."""
    values = list(columns.values())
    if values and all(isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in values):
        if any(cells.keys() != values[0].keys() for cells in values):
            return None
        values = [[cells[key] for key in values[0]] for cells in values]
    if not _all_are(list, values) or len({len(cells) for cells in values}) != 1:
        return None
    if any(isinstance(cell, dict) for cells in values for cell in cells[:1]):
        return None
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = value
    return cells


def _as_record(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {f"column_{position}": cell for position, cell in enumerate(value, 1)}
    return value if isinstance(value, dict) else {"text": value}
