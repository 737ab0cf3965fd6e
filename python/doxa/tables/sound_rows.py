"""The rows of a delimited file that need no mending, parsed by pyarrow a block at a time.

pyarrow takes any quoting without complaint, so it is given only the rows before the first that
the strict csv module would reject. Nothing is mended or flagged here.
"""

import codecs
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from doxa._base import limits
from doxa._base.arrays import Bounds
from doxa.tables.cells import TEXT, in_one_array, is_blank
from doxa.tables.header import Row
from doxa.tables.lines import as_file, line_start
from doxa.tables.pieces import Piece

# A parser needs a delimiter even for one column. No text holds this one.
NO_DELIMITER = "\ufdd1"
_QUOTE, _LF, _CR = b'"\n\r'


class Dialect(NamedTuple):
    """How a file was written.

    ``padded`` means that a space follows each delimiter. ``careless`` means that the quotes inside
    texts are not doubled, so one at the start of a text may be just part of it.
    """

    delimiter: str
    padded: bool = False
    careless: bool = False


def parse_sound_rows(block: bytes, dialect: Dialect, names: Row) -> tuple[Piece, int] | None:
    """The sound rows at the start of a block, and how many bytes those take."""
    # pyarrow needs one byte. A row that holds the stand-in is too wide, and so is left alone.
    delimiter = "\x1f" if dialect.delimiter == NO_DELIMITER else dialect.delimiter
    if (
        dialect.padded
        or not "\0" < delimiter < "\x80"
        or block.startswith(codecs.BOM_UTF8)  # pyarrow would drop it.
        or len(block) > limits.TEXT.most  # A single line, which Python holds to the limit.
    ):
        return None
    quoted, end = _find_quoted_cells(block, ord(delimiter), one_line=dialect.careless)
    misfits: list[str] = []

    def stop_at(row: csv.InvalidRow) -> str:
        misfits.append(row.text)
        return "error"

    labels = list(map(str, range(len(names))))
    options = (
        csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=labels),
        csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=stop_at),
        csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(labels, TEXT)),
    )
    while end := _row_start(block, quoted, end):
        with suppress(pa.ArrowInvalid):
            table = csv.read_csv(as_file(memoryview(block)[:end]), *options)
            columns = list(map(in_one_array, _without_blank_rows(table).columns))
            return Piece.of_sound(names, columns), end
        # This may find the same text in an earlier row, which only stops sooner.
        end = max(block.find(misfits.pop().encode(), 0, end), 0) if misfits else 0
    return None


def _find_quoted_cells(block: bytes, delimiter: int, *, one_line: bool) -> tuple[Bounds, int]:
    """Where quoted cells open and close, in turn, and the first fault or else the block's end."""
    text = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(text == _QUOTE)
    if not len(quotes):
        return quotes, len(block)
    # Quotes in a row act as one if they are odd in number, and otherwise leave the state as it is.
    breaks = np.flatnonzero(quotes[1:] != quotes[:-1] + 1)
    first, last = quotes[np.append(0, breaks + 1)], quotes[np.append(breaks, -1)]
    is_odd = (last - first) & 1 == 0
    is_edge = np.zeros(256, dtype=bool)
    is_edge[[delimiter, _LF, _CR]] = True
    starts_cell = is_edge[text[first - 1]] | (first == 0)
    ends_cell = is_edge[text.take(last + 1, mode="clip")] | (last == len(text) - 1)
    # A quote at the start of a cell opens or closes it. After any other, no cell is open.
    turns = np.cumsum(is_odd & starts_cell)
    is_open = (turns - np.maximum.accumulate(turns * (is_odd & ~starts_cell))) & 1 == 1
    was_open = np.append(False, is_open[:-1])
    quoted = first[is_open != was_open]
    faults = first[(was_open | starts_cell) & ~is_open & ~ends_cell][:1].tolist()
    if len(quoted) % 2:
        faults.append(int(quoted[-1]))
    if one_line:
        line_ends = np.flatnonzero((text == _LF) | (text == _CR))
        faults += line_ends[np.searchsorted(quoted, line_ends) & 1 == 1][:1].tolist()
    return quoted, min(faults, default=len(block))


def _row_start(block: bytes, quoted: Bounds, at: int) -> int:
    """The start of the row that holds ``block[at]``, which may be some lines above."""
    while at < len(block):
        at = line_start(block, at)
        passed = int(np.searchsorted(quoted, at))
        if passed % 2 == 0:
            break
        at = int(quoted[passed - 1])
    return at


def _without_blank_rows(table: pa.Table) -> pa.Table:
    if table.num_columns == 1:
        return table
    blank = pa.scalar(True)
    for column in table.itercolumns():
        blank = pc.and_(blank, is_blank(column))
        if not pc.any(blank).as_py():
            return table
    return table.filter(pc.invert(blank))
