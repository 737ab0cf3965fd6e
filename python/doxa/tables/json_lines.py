"""JSON Lines. Python's json module reads a few, and pyarrow reads on while the rest are alike."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow.json import ParseOptions, ReadOptions, read_json

from doxa._base.errors import InputError
from doxa.tables.cells import arrow_text
from doxa.tables.lines import Lines, as_file, take_turns
from doxa.tables.pieces import Piece
from doxa.tables.records import DECODER, PIECE_ROWS, Broken, RecordPacker

_UNLIKE = (pa.ArrowException, ValueError, TypeError, OverflowError)
_SAMPLE_RECORDS = 200


def read_json_lines(lines: Lines, name: str) -> Iterator[Piece]:
    """Read a record a line. A line that is not JSON is kept as a damaged row."""
    if not _starts_as_json(lines):
        raise InputError(f"{name} is not JSON Lines: none of its lines is a whole JSON value")
    packer, schema = RecordPacker(name), pa.schema([])

    def read_records(count: int) -> Piece:
        nonlocal schema
        records = list(map(_parse_line, islice(filterfalse(str.isspace, lines), count)))
        with suppress(*_UNLIKE):
            schema = _widen(schema, records)
        return packer.pack(records)

    def parse_block(block: bytes) -> tuple[Piece, int] | None:
        with suppress(*_UNLIKE):
            if len(schema):
                return packer.pack_columns(_parse_alike(block, schema)), len(block)
        return None

    return take_turns(lines, parse_block, read_records, PIECE_ROWS)


def _starts_as_json(lines: Lines) -> bool:
    """Whether any of the first lines is JSON, or else all are blank."""
    if any(map(is_json, lines.peek(1))):
        return True
    head = lines.peek(PIECE_ROWS)
    return any(map(is_json, head)) or all(map(str.isspace, head))


def is_json(line: str) -> bool:
    """Whether a line is a whole JSON value."""
    return not isinstance(_parse_line(line), Broken)


def _parse_line(line: str) -> Any:
    try:
        return DECODER.decode(line.rstrip().removesuffix(","))
    except ValueError:
        return Broken(unreadable_line=line.rstrip("\r\n"))


def _widen(schema: pa.Schema, records: list[Any]) -> pa.Schema:
    """Add the keys and types of some records. Given no types, pyarrow takes texts for dates."""
    sample = [record for record in records[:_SAMPLE_RECORDS] if type(record) is dict]
    seen = pa.schema(pa.infer_type(sample or [{}]))
    return pa.unify_schemas([schema, seen], promote_options="permissive")


def _parse_alike(block: bytes, schema: pa.Schema) -> dict[str, pa.Array]:
    """The cells of records that fit the schema. It raises wherever Python might read otherwise."""
    block = block.replace(b"\r\n", b"\n") if b"\r" in block else block
    text = np.frombuffer(block, np.uint8)[: len(block) - block.endswith(b"\n")]
    breaks = np.flatnonzero(text == ord("\n"))
    # No object can go on to the next line after a closing brace and before an opening one.
    starts, ends = np.append(0, breaks + 1), np.append(breaks, len(text)) - 1
    are_objects = (ends > starts).all() and (text[starts] == ord("{")).all()
    if not (are_objects and (text[ends] == ord("}")).all()) or b"\r" in block:
        raise ValueError("a line is not an object")
    table = read_json(
        as_file(block),
        ReadOptions(use_threads=False, block_size=len(block) + 1),
        ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
    )
    if len(table) != len(starts):
        raise ValueError("a line holds several objects")
    table.validate(full=True)  # An escape may stand for half an emoji.
    fields = list(_flatten(table.to_struct_array().combine_chunks()))
    if len(dict(fields)) < len(fields):
        raise ValueError("a key with a dot is also the path of a nested one")
    return dict(fields)


def _flatten(records: pa.StructArray, prefix: str = "") -> Iterator[tuple[str, pa.Array]]:
    if records.null_count:
        raise ValueError("pyarrow does not tell a null record from an absent one")
    for field, cells in zip(records.type, records.flatten(), strict=True):
        if pa.types.is_struct(field.type):
            yield from _flatten(cells, f"{prefix}{field.name}.")
        else:
            _check_exact(cells)
            yield prefix + field.name, arrow_text(cells)


def _check_exact(cells: pa.Array) -> None:
    if pa.types.is_list(cells.type):
        if len(items := cells.flatten()) and pa.types.is_nested(items.type):
            raise ValueError("pyarrow fills in the keys that an inner record lacks")
        _check_exact(items)
    elif pa.types.is_floating(cells.type):
        numbers = cells.drop_null().to_numpy()
        if not (np.abs(numbers) < 2**53).all() or np.signbit(numbers[numbers == 0]).any():
            raise ValueError("a whole number may have changed as a float")
