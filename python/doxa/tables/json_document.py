"""A JSON document: finding the records in it."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from doxa._base.errors import InputError
from doxa._base.messages import listing
from doxa.tables.cells import cell_text
from doxa.tables.names import hint, is_name_of
from doxa.tables.pieces import Piece
from doxa.tables.records import DECODER, PIECE_ROWS, RecordPacker, as_record

_SAMPLE = 100
#: Lists of bare texts belong together if their usual lengths are within this factor.
_LIKE_LENGTHS = 4


class _Found(NamedTuple):
    """A list that may be the table, and the keys that lead to it."""

    path: tuple[str, ...]
    records: list[Any]

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def record_size(self) -> float:
        sample = self.records[:_SAMPLE]
        return len(str(sample)) / max(len(sample), 1)

    @property
    def has_texts(self) -> bool:
        return is_name_of("text", self.path[-1]) or any(map(_holds_text, self.records[:_SAMPLE]))

    @property
    def keys(self) -> set[str]:
        return {key for record in self.records[:_SAMPLE] if type(record) is dict for key in record}


def read_json(text: str, name: str, notes: list[str]) -> Iterator[Piece]:
    """Read the largest list of records, wherever it is, with any others of the same shape."""
    found = [part for part in _find(_parse(text, name), ()) if part.records] or [_Found((), [])]
    largest = max(found, key=lambda part: len(part.records) * part.record_size)
    taken = [part for part in found if part is largest or _is_alike(part, largest)]
    records = largest.records
    if len(taken) > 1:
        records = [{"key": part.name} | as_record(r) for part in taken for r in part.records]
    names = dict.fromkeys(part.name for part in taken)
    if others := [part.name for part in found if part.keys and part.name not in names]:
        notes.append(f"Read the records under {listing(names)}, and not {listing(others)}.")
    elif largest.path:
        notes.append(f"Read the records under {listing(names)}.")
    if inner := _inner_key(records):
        notes.append(f"Read the records under {inner!r}.")
        records = _unnest(records, inner)
    packer = RecordPacker(name)
    return (packer.pack(records[at : at + PIECE_ROWS]) for at in range(0, len(records), PIECE_ROWS))


def _parse(text: str, name: str) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except ValueError:
        raise InputError(f"{name} holds a number of thousands of digits") from None


def _find(value: Any, path: tuple[str, ...]) -> Iterator[_Found]:
    if not isinstance(value, dict):
        yield _Found(path, value if isinstance(value, list) else [value])
    elif isinstance(value.get("columns"), list) and _all_are(list, value.get("data")):
        names = list(map(cell_text, value["columns"]))
        yield _Found(path, [dict(zip(names, row, strict=False)) for row in value["data"]])
    elif (rows := _from_columns(value)) is not None:
        yield _Found(path, rows)
    elif len(value) > 1 and _are_records(list(value.values())):
        yield _Found(path, [{"key": key} | record for key, record in value.items()])
    else:
        nested = [
            part
            for key, inner in value.items()
            if isinstance(inner, dict | list)
            for part in _find(inner, (*path, key))
        ]
        if _holds_text(value):  # A single review, whose tags and pictures are no table.
            nested = [part for part in nested if part.has_texts]
        yield from nested if nested or path else [_Found(path, [value])]


def _is_alike(part: _Found, largest: _Found) -> bool:
    """Whether a list is more of the same, as where each product has its own."""
    if len(part.path) != len(largest.path):
        return False
    own, usual = part.keys, largest.keys
    # Beside "reviews", another name is another thing. Beside a product's id, it is another product.
    is_sibling = part.path[-1] == largest.path[-1] or not _names_text(largest.path[-1])
    if own or usual:
        is_close = own <= usual or usual <= own or (is_sibling and 2 * len(own & usual) > len(own))
        return is_close and not own.isdisjoint(set(filter(_names_text, usual)) or usual)
    return is_sibling and 1 / _LIKE_LENGTHS < part.record_size / largest.record_size < _LIKE_LENGTHS


def _are_records(values: list[Any]) -> bool:
    """Whether a mapping's values are its rows, rather than the parts of a wrapper."""
    if not _all_are(dict, values):
        return False
    sample = values[:_SAMPLE]
    if not any(isinstance(cell, dict | list) for record in sample for cell in record.values()):
        return True
    if not set(sample[0]).intersection(*sample):
        return False
    has_table = any(cell and _all_are(dict, cell) for record in sample for cell in record.values())
    return not has_table or sum(map(_holds_text, sample)) > 1 or bool(_inner_key(sample))


def _inner_key(records: list[Any]) -> str | None:
    """Where the reviews are, if each record is a product that holds a list of them."""
    sample = records[:_SAMPLE]
    if not _all_are(dict, records) or any(map(_holds_text, sample)):
        return None
    for record in sample:
        for key, cell in record.items():
            # Under "text", a list of strings is the words or the paragraphs of one review.
            is_many = _all_are(dict, cell) or (isinstance(cell, list) and key.endswith("s"))
            if cell and is_many and is_name_of("text", key):
                return str(key)
    return None


def _unnest(records: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    rows = []
    for record in records:
        parent, inner = {k: cell for k, cell in record.items() if k != key}, record.get(key) or []
        reviews = inner if isinstance(inner, list) else [inner]
        rows += [as_record(review) | {"parent": parent} for review in reviews]
    return rows


def _holds_text(record: Any) -> bool:
    return isinstance(record, dict) and any(
        isinstance(cell, str) and _names_text(key) for key, cell in record.items()
    )


def _names_text(key: str) -> bool:
    # An API's "message" is its status.
    is_other = key == "message" or any(hint(role, key) for role in ("code", "tally", "date"))
    return bool(hint("text", key)) and not is_other


def _all_are(kind: type, values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)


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
