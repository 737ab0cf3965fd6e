"""Rows of text, packed a piece at a time so that few cells are Python strings, and then joined."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.header import Header, Row, count_filled, find_header, is_total
from doxa.tables.names import distinct_names
from doxa.tables.table import counted

SAMPLE_ROWS = 200
PIECE_CELLS = 20_000
#: About the most that a batch holds. Analyzing it takes some tens of times as much memory.
BATCH_BYTES = 4_000_000
# Numbers that lose nothing as numbers, unlike 007, 1.10 or an order code of 18 digits.
_WHOLE = r"^(0|-?[1-9][0-9]{0,14})$"
_DECIMAL = r"^-?(0|[1-9][0-9]{0,8})(\.(0|[0-9]{0,5}[1-9]))?$"


class Damaged(Row):
    """A row whose cells may not be in their columns."""


class Piece(NamedTuple):
    """Consecutive rows of a file. A later piece may have more columns, after the same first ones.

    Cells are text, unless the format ``has_types`` of its own.
    """

    names: Row
    columns: list[pa.Array]
    damaged: list[bool]
    has_types: bool = False

    def cut(self, rows: slice) -> "Piece":
        """Some of the rows."""
        columns = [column[rows] for column in self.columns]
        return self._replace(columns=columns, damaged=self.damaged[rows])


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


def pack_rows(names: Row, rows: Iterable[Row], subject: str) -> Iterator[Piece]:
    """Pack rows that are as long as ``names``.

    A repeated header and a closing row of totals are no reviews, so they count as damaged.
    """
    limits.COLUMNS.check(len(names), subject)
    repeated = names if len(names) > 1 and any(names) else None
    rows, size = iter(rows), max(100, PIECE_CELLS // max(len(names), 1))
    runs = iter(lambda: list(islice(rows, size)), [])
    yield Piece(names, [to_arrow([]) for _ in names], [])  # Names the columns of an empty table.
    for run, following in pairwise(chain(runs, [[]])):
        damaged = [type(row) is Damaged or row == repeated for row in run]
        damaged[-1] |= not following and is_total(run[-1])
        yield Piece(names, list(map(to_arrow, zip(*run, strict=True))), damaged)


def gather(pieces: Iterable[Piece], rows: int | None, subject: str) -> Iterator[list[Piece]]:
    """Gather pieces into batches of so many rows, or fewer if they are long, or into one."""
    batch: list[Piece] = []
    height, size, is_first = 0, 0, True
    for piece in pieces:
        row_size = sum(column.nbytes for column in piece.columns) // max(len(piece.damaged), 1) + 1
        while rows:
            room = min(rows - height, max((BATCH_BYTES - size) // row_size, 1))
            if room > len(piece.damaged):
                break
            yield [*batch, piece.cut(slice(room))]
            batch, piece, height, size, is_first = [], piece.cut(slice(room, None)), 0, 0, False
        batch.append(piece)
        height += len(piece.damaged)
        size += row_size * len(piece.damaged)
        limits.ROWS.check(height, subject)
        limits.CELLS.check(height * len(piece.names), subject)
    if height or is_first:
        yield batch


def to_arrow(cells: Sequence[str]) -> pa.Array:
    """Pack cells. Half an emoji, as a cut-off JSON text may end in, becomes U+FFFD."""
    try:
        return pa.array(cells, pa.large_string())
    except UnicodeEncodeError:
        return to_arrow([re.sub("[\ud800-\udfff]", "\ufffd", cell) for cell in cells])


def build_frame(pieces: Sequence[Piece]) -> pd.DataFrame:
    """Join, name and type the columns, leaving out those with neither a name nor a value."""
    if not pieces:
        return pd.DataFrame()
    if pieces[-1].has_types:
        batches = [pa.record_batch(piece.columns, names=piece.names) for piece in pieces]
        return from_arrow(pa.Table.from_batches(batches))
    names = [name.strip().strip("\ufeff") for name in to_arrow(pieces[-1].names).to_pylist()]
    frame = {}
    for at, label in enumerate(distinct_names(names)):
        cells = pa.chunked_array(
            piece.columns[at] if at < len(piece.columns) else to_arrow([""] * len(piece.damaged))
            for piece in pieces
        )
        if names[at] or pc.any(pc.not_equal(pc.utf8_trim_whitespace(cells), "")).as_py():
            frame[label] = _typed(cells)
    return pd.DataFrame(frame, index=range(sum(len(piece.damaged) for piece in pieces)), copy=False)


def from_arrow(cells: pa.Table) -> pd.DataFrame:
    """A frame in which a long whole number keeps every digit, even beside missing ones."""
    try:
        return pd.DataFrame(cells.to_pandas(integer_object_nulls=True))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the table holds a value that cannot be read: {error}") from error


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
    if chunk.offset:  # A new array's mask must start where its text does.
        chunk = pa.concat_arrays([chunk])
    present = pc.not_equal(chunk, "").buffers()[1]
    return pa.Array.from_buffers(chunk.type, len(chunk), [present, *chunk.buffers()[1:]])
