"""JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.grid import Piece, to_arrow
from doxa.tables.table import cell_text

PIECE_ROWS = 5000
# Scrapers leave raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


class _Broken(dict[str, str]):
    """A line that is not JSON."""


def read_json(lines: Iterator[str], name: str, notes: list[str]) -> Iterator[Piece]:
    """Read a list of records, wherever in the document it is, or a mapping of columns."""
    lines = dropwhile(str.isspace, lines)
    head = [next(lines, ""), *islice(dropwhile(str.isspace, lines), 1)]
    if len(head) == 2 and _is_json(head[0]):  # A whole value, with more after it.
        return read_json_lines(chain(head, lines), name)
    try:
        document = _DECODER.decode("".join(chain(head, lines)))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    path, records = max(_find_records(document, ""), key=lambda found: _size(found[1]))
    if path:
        notes.append(f"Read the records under {path!r}.")
    return _pack(records, name)


def read_json_lines(lines: Iterable[str], name: str) -> Iterator[Piece]:
    """Read a record a line. A line that is not JSON is kept as a damaged row."""
    for at, piece in enumerate(_pack((_parse_line(line) for line in lines if line.strip()), name)):
        if at == 0 and all(piece.damaged):
            raise InputError(f"{name} is not JSON Lines: none of its lines is a whole JSON value")
        yield piece


def _is_json(line: str) -> bool:
    return not isinstance(_parse_line(line), _Broken)


def _parse_line(line: str) -> Any:
    try:
        return _DECODER.decode(line.rstrip().removesuffix(","))
    except json.JSONDecodeError:
        return _Broken(unreadable_line=line.rstrip("\r\n"))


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


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = value if type(value) is str else cell_text(value)
    return cells


def _as_record(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {f"column_{position}": cell for position, cell in enumerate(value, 1)}
    return value if isinstance(value, dict) else {"text": value}


def _pack(records: Iterable[Any], name: str) -> Iterator[Piece]:
    keys: list[str] = []
    records = iter(records)
    while run := list(islice(records, PIECE_ROWS)):
        rows = [_flatten(_as_record(record)) for record in run]
        keys = list(dict.fromkeys([*keys, *(key for row in rows for key in row)]))
        limits.COLUMNS.check(len(keys), name)
        columns = [to_arrow([row.get(key, "") for row in rows]) for key in keys]
        yield Piece(keys, columns, [type(record) is _Broken for record in run])
