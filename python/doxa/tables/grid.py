"""Rows of text, packed a piece at a time so that few cells are Python strings, and then joined."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from doxa._base import limits
from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa.tables.cells import TEXT, is_blank, to_arrow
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

Columns = list[pa.Array]


class Damaged(Row):
    """A row whose cells may not be in their columns."""


class Piece(NamedTuple):
    """Consecutive rows of a file. A later piece may have more columns, after the same first ones.

    Cells are text, unless the format ``has_types`` of its own.
    """

    names: Row
    columns: Columns
    damaged: Mask
    has_types: bool = False

    @classmethod
    def of_sound(cls, names: Row, columns: Columns) -> Self:
        """A piece with no damaged row."""
        return cls(names, columns, np.zeros(len(columns[0]), dtype=bool))

    def row(self, at: int) -> Row:
        """The cells of one row."""
        return [column[at].as_py() for column in self.columns]

    def cut(self, rows: slice) -> Self:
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


def piece_rows(names: Row) -> int:
    """How many rows to hold as Python strings at a time."""
    return max(100, PIECE_CELLS // max(len(names), 1))


def pack(names: Row, rows: Sequence[Row]) -> Piece:
    """Pack rows that are as long as ``names``."""
    cells = zip(*rows, strict=True) if rows else [()] * len(names)
    damaged = np.array([type(row) is Damaged for row in rows], dtype=bool)
    return Piece(names, list(map(to_arrow, cells)), damaged)


def pack_rows(names: Row, rows: Iterable[Row], subject: str) -> Iterator[Piece]:
    """Pack all the rows of a table, a piece at a time."""
    limits.COLUMNS.check(len(names), subject)
    rows = iter(rows)
    runs = iter(lambda: list(islice(rows, piece_rows(names))), [])
    return flag_non_data(names, (pack(names, run) for run in runs))


def flag_non_data(names: Row, pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A repeated header and a closing row of totals are no reviews, so they count as damaged."""
    named = next((at for at, name in enumerate(names) if name and len(names) > 1), None)
    last = None
    for piece in pieces:
        if not len(piece.damaged):
            continue
        if named is not None:
            alike = pc.indices_nonzero(pc.equal(piece.columns[named], names[named]))
            piece.damaged[[at for at in alike.to_pylist() if piece.row(at) == names]] = True
        if last:
            yield last
        last = piece
    if last:
        last.damaged[-1] |= is_total(last.row(-1))
    yield last or pack(names, [])  # An empty table still has its names.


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
        if names[at] or not pc.all(is_blank(cells), min_count=0).as_py():
            frame[label] = _typed(cells)
    return pd.DataFrame(frame, index=range(sum(len(piece.damaged) for piece in pieces)), copy=False)


def from_arrow(cells: pa.Table) -> pd.DataFrame:
    """A frame in which a long whole number keeps every digit, even beside missing ones."""
    try:
        return pd.DataFrame(cells.to_pandas(integer_object_nulls=True))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the table holds a value that cannot be read: {error}") from error


def _typed(cells: pa.ChunkedArray) -> Any:
    """An array for a frame: of numbers if the cells lose nothing that way, or else of text."""
    shortest, longest = pc.min_max(pc.binary_length(cells)).as_py().values()
    if shortest == 0:
        cells = pa.chunked_array([_empty_as_missing(chunk) for chunk in cells.chunks], TEXT)
    if longest and longest < 20:
        if _all_match(cells, _WHOLE):
            numbers = cells.cast(pa.int64())
            if cells.null_count:
                return numbers.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get).array
            return np.array(numbers)
        if _all_match(cells, _DECIMAL):
            return np.array(cells.cast(pa.float64()))
    return pd.array(cells, dtype="str")


def _all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """The first cells rule out most columns."""
    parts = (cells[:100], cells[100:])
    return all(pc.all(pc.match_substring_regex(p, pattern), min_count=0).as_py() for p in parts)


def _empty_as_missing(chunk: pa.Array) -> pa.Array:
    """Mark the empty cells as missing, without copying the text."""
    if chunk.offset:  # A new array's mask must start where its text does.
        chunk = pa.concat_arrays([chunk])
    present = pc.not_equal(chunk, "").buffers()[1]
    return pa.Array.from_buffers(chunk.type, len(chunk), [present, *chunk.buffers()[1:]])
