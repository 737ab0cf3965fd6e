"""Turning rows of text into a frame, a batch at a time, so that few cells are Python strings."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.header import Header, Row, count_filled, find_header, is_total
from doxa.tables.table import Table, counted

SAMPLE_ROWS = 200
BATCH_CELLS = 20_000
# Numbers that lose nothing as numbers, unlike 007, 1.10 or an order code of 18 digits.
_WHOLE = r"^(0|-?[1-9][0-9]{0,14})$"
_DECIMAL = r"^-?(0|[1-9][0-9]{0,8})(\.(0|[0-9]{0,5}[1-9]))?$"


class Damaged(Row):
    """A row whose cells may not be in their columns."""


def place_header(sample: Sequence[Row], header: int | None) -> Header:
    """Take the header from the row that the user named, counting from 1, or else find it."""
    if header is None:
        return find_header(sample)
    if header > len(sample):
        raise InputError(f"--header must be from 0 to {len(sample)}, got {header}")
    return Header(max(header - 1, 0), named=header > 0, certain=True)


def describe_header(sample: Sequence[Row], header: Header) -> list[str]:
    """Say where the header was taken from, unless that is plain."""
    option = "use --header ROW to choose another, or --header 0 for none"
    if not header.named:
        return ["Found no header, so every row is data; use --header ROW if there is one."]
    if above := sum(1 for row in sample[: header.start] if count_filled(row)):
        skipped = f"skipping {counted(above, 'row')} above it"
        return [f"Took row {header.start + 1} as the header, {skipped}; {option}."]
    return [] if header.certain else [f"Took the first row as the header; {option}."]


def build_table(names: Row, rows: Iterable[Row], subject: str) -> Table:
    """Make a table of rows that are as long as ``names``.

    A repeated header and a closing row of totals are no reviews, so they count as damaged.
    """
    limits.COLUMNS.check(len(names), subject)
    chunks: list[list[pa.Array]] = [[] for _ in names]
    damaged: list[bool] = []
    repeated = names if len(names) > 1 and any(names) else None
    rows = iter(rows)
    last: Row = []
    while batch := list(islice(rows, max(100, BATCH_CELLS // max(len(names), 1)))):
        damaged += [type(row) is Damaged or row == repeated for row in batch]
        limits.ROWS.check(len(damaged), subject)
        limits.CELLS.check(len(damaged) * len(names), subject)
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(to_arrow(cells))
        last = batch[-1]
    if is_total(last):
        damaged[-1] = True
    columns = [pa.chunked_array(column, pa.large_string()) for column in chunks]
    return Table(build_frame(names, columns), np.array(damaged, dtype=bool))


def to_arrow(cells: Sequence[str]) -> pa.Array:
    """Pack cells. Half an emoji, as a cut-off JSON text may end in, becomes U+FFFD."""
    try:
        return pa.array(cells, pa.large_string())
    except UnicodeEncodeError:
        return to_arrow([re.sub("[\ud800-\udfff]", "\ufffd", cell) for cell in cells])


def build_frame(names: Row, columns: Sequence[pa.ChunkedArray]) -> pd.DataFrame:
    """Name and type the columns, leaving out those with neither a name nor a value."""
    names = [name.strip().strip("\ufeff") for name in to_arrow(names).to_pylist()]
    frame = {}
    for label, name, cells in zip(distinct_names(names), names, columns, strict=True):
        if name or pc.any(pc.not_equal(pc.utf8_trim_whitespace(cells), "")).as_py():
            frame[label] = _typed(cells)
    return pd.DataFrame(frame, copy=False)


def distinct_names(names: Sequence[Hashable]) -> list[Hashable]:
    """Give each blank or repeated name one of its own, from its position."""
    taken = set(names)
    labels: dict[Hashable, None] = {}
    for position, name in enumerate(names, 1):
        if name == "" or name in labels:
            name = f"{name or 'column'}_{position}"
            while name in taken:
                name += "_"
            taken.add(name)
        labels[name] = None
    return list(labels)


def _typed(cells: pa.ChunkedArray) -> pd.Series:
    cells = pa.chunked_array([_empty_as_missing(chunk) for chunk in cells.chunks], cells.type)
    # The longest cell rules out most columns without a look at their text.
    if (pc.max(pc.binary_length(cells)).as_py() or 99) < 20:
        if pc.all(pc.match_substring_regex(cells, _WHOLE)).as_py():
            nullable = {pa.int64(): pd.Int64Dtype()}.get if cells.null_count else None
            return pd.Series(cells.cast(pa.int64()).to_pandas(types_mapper=nullable))
        if pc.all(pc.match_substring_regex(cells, _DECIMAL)).as_py():
            return pd.Series(cells.cast(pa.float64()).to_pandas())
    return pd.Series(cells, dtype="str")


def _empty_as_missing(chunk: pa.Array) -> pa.Array:
    """Mark the empty cells as missing, without copying the text."""
    present = pc.not_equal(chunk, "").buffers()[1]
    return pa.Array.from_buffers(chunk.type, len(chunk), [present, *chunk.buffers()[1:]])
