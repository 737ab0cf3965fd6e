"""JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.grid import build_frame, to_arrow
from doxa.tables.table import Table, cell_text

BATCH_ROWS = 5000
# Scrapers leave raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


class _Broken(dict[str, str]):
    """A line that is not JSON."""


def read_json(text: str, name: str) -> Table:
    """Read a list of records, wherever in the document it is, or a mapping of columns."""
    try:
        document = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and _is_json(text.lstrip().partition("\n")[0]):
            return read_json_lines(text.split("\n"), name)
        raise InputError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    path, records = max(_find_records(document, ""), key=lambda found: _size(found[1]))
    table = _build(records, name)
    if path:
        table.notes.append(f"Read the records under {path!r}.")
    return table


def read_json_lines(lines: Iterable[str], name: str) -> Table:
    """Read a record a line. A line that is not JSON is kept as a damaged row."""
    table = _build((_parse_line(line) for line in lines if line.strip()), name)
    if len(table.damaged) and table.damaged.all():
        raise InputError(f"{name} is not JSON Lines: none of its lines is a whole JSON value")
    return table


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


def _build(records: Iterable[Any], name: str) -> Table:
    chunks: dict[str, list[pa.Array]] = {}
    damaged: list[bool] = []
    records = iter(records)
    while batch := list(islice(records, BATCH_ROWS)):
        rows = [_flatten(_as_record(record)) for record in batch]
        keys = dict.fromkeys([*chunks, *(key for row in rows for key in row)])
        limits.COLUMNS.check(len(keys), name)
        limits.ROWS.check(len(damaged) + len(rows), name)
        limits.CELLS.check((len(damaged) + len(rows)) * len(keys), name)
        for key in keys:
            if key not in chunks:
                chunks[key] = [to_arrow([""] * len(damaged))] if damaged else []
            chunks[key].append(to_arrow([row.get(key, "") for row in rows]))
        damaged += [type(record) is _Broken for record in batch]
    columns = [pa.chunked_array(column) for column in chunks.values()]
    return Table(build_frame(list(chunks), columns), np.array(damaged, dtype=bool))
