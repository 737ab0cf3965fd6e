"""Rows of text, packed a piece at a time so that few cells are Python strings."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from doxa._base import limits
from doxa._base.arrays import Mask
from doxa.tables.cells import to_arrow
from doxa.tables.header import Row, is_total

PIECE_CELLS = 20_000
#: About the most that a batch holds. Analyzing it takes some tens of times as much memory.
BATCH_BYTES = 4_000_000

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
    # The last name, since joining files leaves each one's byte order mark before the first.
    named = max((at for at, name in enumerate(names) if name and len(names) > 1), default=None)
    last = None
    for piece in pieces:
        if not len(piece.damaged):
            continue
        if named is not None:
            alike = pc.indices_nonzero(pc.equal(piece.columns[named], names[named]))
            headers = [at for at in alike.to_pylist() if _is_header(piece.row(at), names)]
            piece.damaged[headers] = True
        if last:
            yield last
        last = piece
    if last:
        last.damaged[-1] |= is_total(last.row(-1))
    yield last or pack(names, [])  # An empty table still has its names.


def _is_header(row: Row, names: Row) -> bool:
    return row[1:] == names[1:] and names[0] in (row[0], row[0].strip('\ufeff"'))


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
