"""Finding a table's header among titles, export details and data."""

import re
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from doxa._base.errors import InputError
from doxa._base.messages import counted
from doxa.tables.names import count_words, hint, is_name_of

Row = list[str]

ROLES = ("text", "title", "rating", "date", "group", "person", "code", "answer")
#: The first rows of a table, which show its header and what its columns hold.
SAMPLE_ROWS = 200
MAX_ROWS_ABOVE = 30
MAX_NAMES_JUDGED = 300
_VALUE = re.compile(r"\s*[-+]?\d[\d\s.,:/年月日TZEe+-]*")
_TOTALS = ("total", "totals", "grand total", "合计", "总计", "合計", "總計", "합계", "총계")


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
    return len(row) - list(map(str.strip, row)).count("")


def names_text(cell: str) -> bool:
    """Whether a cell is the name of a text column, rather than a short review."""
    is_identifier = re.fullmatch(r"\s*\w{1,20}(_\w{1,20}|[a-z][A-Z][a-z]+)\s*", cell)
    return is_name_of("text", cell) or bool(is_identifier and hint("text", cell))


def is_total(row: Row) -> bool:
    """Whether a row sums up the others."""
    labels = [cell.strip(" :：").casefold() for cell in row if cell.strip() and not is_value(cell)]
    return len(row) > 1 and len(labels) == 1 and labels[0] in _TOTALS


def count_known(row: Row) -> int:
    """How much a row reads like column names. The name of a text column counts double."""
    if 2 * sum(map(is_value, row)) >= count_filled(row):
        return 0
    names = [cell for cell in row[:MAX_NAMES_JUDGED] if 0 < len(cell) < 60]
    known = sum(names_text(name) or any(is_name_of(role, name) for role in ROLES) for name in names)
    return known + any(map(names_text, names))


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


def find_header(rows: Sequence[Row]) -> Header:
    """Find the header among a table's first rows, or the first row of data if it has none."""
    rows = [row[:MAX_NAMES_JUDGED] for row in rows]
    filled = [count_filled(row) for row in rows]
    usual = median_high([count for count in filled if count] or [0])
    # Unquoted commas in the texts can make the rows far wider than their header.
    wide = [
        at
        for at, count in enumerate(filled)
        if 2 * count > usual or (at < MAX_ROWS_ABOVE and count_known(rows[at]) > 2)
    ][:MAX_ROWS_ABOVE]
    if not wide:
        return Header(0, named=False, certain=False)
    first = wide[0]
    below = [rows[at] for at in wide[1:]]
    if usual == 1:
        wide = [at for at in wide[:5] if at == first or names_text("".join(rows[at]))]
    elif _heads_values(rows[first], below) and filled[first] >= usual:
        wide = wide[:2]  # Only a second row of names can still take its place.
    names = [at for at in wide if at == first or not any(map(is_value, rows[at]))]
    best = max(names, key=lambda at: count_known(rows[at]) + (at == first))
    if count_known(rows[best]):
        return Header(best, named=True, certain=True)
    if _heads_values(rows[first], below):
        return Header(first, named=True, certain=not any(map(_is_sentence, rows[first])))
    is_review = usual == 1 and not _may_name_one_column("".join(rows[first]).strip())
    if is_review or any(is_value(cell) or _is_sentence(cell) for cell in rows[first]):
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


def _may_name_one_column(cell: str) -> bool:
    """With no other column to compare, "Love it" is likelier a review than a name."""
    is_code = re.fullmatch(r"[a-z]+|[A-Za-z]*[\d_][\w.]*", cell)
    return bool(is_code or hint("text", cell) or cell.endswith(("?", "？", ":", "：")))


def _is_sentence(cell: str) -> bool:
    """Whether a cell is too wordy for a name. A survey's columns are named by its questions."""
    cell = cell.strip()[:500]
    if cell.endswith(("?", "？", ":", "：")) or "_" in cell:
        return False
    most = 5 if any(hint(role, cell) for role in ROLES) else 2.5
    return count_words(cell) > most or cell.endswith(("!", "！", "。"))
