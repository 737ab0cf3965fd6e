"""Finding a table's header among titles, export details and data."""

import re
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from doxa.tables.names import count_words, hint, is_name_of

Row = list[str]

ROLES = ("text", "title", "rating", "date", "group", "person", "code", "answer")
MAX_ROWS_ABOVE = 30
_VALUE = re.compile(r"\s*[-+]?\d[\d\s.,:/年月日TZ+-]*")


class Header(NamedTuple):
    """Where a table starts. ``certain`` means that its first row is more than just plausible."""

    start: int
    named: bool
    certain: bool


def is_value(cell: str) -> bool:
    """Whether a cell is a number, date or time in digits."""
    return _VALUE.fullmatch(cell) is not None


def count_filled(row: Row) -> int:
    """How many cells hold something."""
    return sum(1 for cell in row if cell.strip())


def count_known(row: Row) -> int:
    """How much a row reads like column names. The name of a text column counts double."""
    if 2 * sum(map(is_value, row)) >= count_filled(row):
        return 0
    names = [cell for cell in row if 0 < len(cell) < 60]
    known = sum(any(is_name_of(role, name) for role in ROLES) for name in names)
    return known + any(is_name_of("text", name) for name in names)


def find_header(rows: Sequence[Row]) -> Header:
    """Find the header among a table's first rows, or the first row of data if it has none."""
    filled = [count_filled(row) for row in rows]
    usual = median_high([count for count in filled if count] or [0])
    wide = [at for at, count in enumerate(filled) if 2 * count > usual][:MAX_ROWS_ABOVE]
    if not wide:
        return Header(0, named=False, certain=False)
    first = wide[0]
    below = [rows[at] for at in wide[1:]]
    if usual == 1:
        wide = [at for at in wide[:5] if at == first or is_name_of("text", "".join(rows[at]))]
    elif _heads_values(rows[first], below) and filled[first] >= usual:
        wide = wide[:2]  # Only a second row of names can still take its place.
    names = [at for at in wide if at == first or not any(map(is_value, rows[at]))]
    best = max(names, key=lambda at: count_known(rows[at]) + (at == first))
    if count_known(rows[best]):
        return Header(best, named=True, certain=True)
    if _heads_values(rows[first], below):
        return Header(first, named=True, certain=not any(map(_is_sentence, rows[first])))
    if any(is_value(cell) or _is_sentence(cell) for cell in rows[first]):
        # With no header to go by, a narrower row above may be data too.
        return Header(0, named=False, certain=False)
    return Header(first, named=True, certain=False)


def _heads_values(row: Row, below: Sequence[Row]) -> bool:
    """Whether words stand above a column of numbers or dates."""
    for column, cell in enumerate(row):
        cells = [other[column] for other in below if column < len(other) and other[column]]
        if cell.strip() and not is_value(cell) and sum(map(is_value, cells)) > 0.8 * len(cells):
            return True
    return False


def _is_sentence(cell: str) -> bool:
    """Whether a cell is too wordy for a name. A survey's columns are named by its questions."""
    cell = cell.strip()[:500]
    if cell.endswith(("?", "？", ":", "：")) or "_" in cell:
        return False
    most = 5 if any(hint(role, cell) for role in ROLES) else 2.5
    return count_words(cell) > most or cell.endswith(("!", "！", "。"))
