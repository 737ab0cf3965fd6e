"""CSV and its kin: finding the delimiter, the quoting and the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from doxa._base import limits
from doxa._base.errors import InputError
from doxa._base.messages import counted
from doxa.tables.header import (
    Row,
    count_filled,
    count_known,
    describe_header,
    find_header,
    is_value,
    names_text,
    place_header,
)
from doxa.tables.lines import Lines
from doxa.tables.mend import SAMPLE_LINES, RowReader, sample_rows
from doxa.tables.pieces import Piece, flag_non_data
from doxa.tables.plain_text import read_plain_text
from doxa.tables.sound_rows import NO_DELIMITER, Dialect
from doxa.tables.table import EmptyTableError

DELIMITERS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "pipe"}
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_QUOTED = re.compile(r'"[^"]*"')


def read_delimited(
    lines: Lines,
    name: str,
    suffix: str,
    delimiter: str | None,
    header: int | None,
    notes: list[str],
) -> Iterator[Piece]:
    """Read lines as a table or, if they are not one, as a text each."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT.most))
    head = lines.peek(SAMPLE_LINES)
    limits.TEXT.check(max(map(len, head), default=0), f"a line of {name}")
    if head and (for_excel := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', head[0])):
        delimiter, head = delimiter or for_excel[1], head[1:]
        lines.skip(1)
    if len(head) < SAMPLE_LINES and all(map(str.isspace, head)):
        raise EmptyTableError(f"{name} is empty")
    is_table = suffix in TABLE_SUFFIXES or bool(header)
    delimiter = _check_delimiter(delimiter) if delimiter else _find_delimiter(head, is_table)
    if delimiter == NO_DELIMITER and not is_table and not names_text(head[0]):
        notes.append("Read each line as one text; use --delimiter if it is a table.")
        yield from read_plain_text(lines)
        return

    dialect = _find_dialect(head, delimiter)
    sample, ends = sample_rows(head, dialect)
    found = place_header(sample, header)
    body = sample[found.start + found.named :]
    names = sample[found.start] if found.named and sample else []
    names = _widen(names, body)
    limits.COLUMNS.check(len(names), name)
    lines.skip(ends[found.start + found.named])
    names = names if any(names) or len(names) > 1 else ["text"]
    rows = RowReader(lines, dialect, names, body, name)

    shape = "one column" if delimiter == NO_DELIMITER else f"{_spell(delimiter)}-separated columns"
    notes += [f"Read it as {shape}; use --delimiter to change that."]
    notes += describe_header(sample, found)
    yield from flag_non_data(names, rows)
    if rows.mended:
        notes.append(
            f"Mended {counted(rows.mended, 'row')} with a stray quote, delimiter or line break."
        )


def _spell(delimiter: str) -> str:
    return DELIMITERS.get(delimiter, repr(delimiter))


def _check_delimiter(delimiter: str) -> str:
    spellings = {word: mark for mark, word in DELIMITERS.items()}
    delimiter = (spellings | {"\\t": "\t", "none": NO_DELIMITER}).get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(
            f"--delimiter must be one character other than a quote, or tab, or none, "
            f"got {delimiter!r}"
        )
    return delimiter


def _find_delimiter(head: list[str], is_table: bool) -> str:
    evidence = {mark: _weigh(head, mark, is_table) for mark in DELIMITERS}
    best = max(evidence, key=evidence.__getitem__)
    return best if evidence[best] > 0 else NO_DELIMITER


def _weigh(head: list[str], delimiter: str, is_table: bool) -> float:
    """The evidence that a character separates columns, rather than the clauses of one column."""
    if not any(delimiter in line for line in head):
        return 0
    dialect = _find_dialect(head, delimiter)
    sample, _ = sample_rows(head, dialect)
    rows = [row for row in sample if count_filled(row)]
    if not any(len(row) > 1 for row in rows):
        return 0
    header = find_header(rows)
    first, body = rows[header.start], rows[header.start + 1 :]
    if len(first) < 2:
        return 0
    steady = sum(len(row) == len(first) for row in body) / len(body) if body else 1
    split = sum(len(row) > 1 for row in body) / len(body) if body else 1
    if header.named and count_known(first) > 1 and split >= 0.3:
        return 2 + steady + count_known(first)
    if any(len(row) == 1 and names_text(row[0]) for row in rows[:5]) or steady < (
        0.6 if header.certain else 0.9
    ):
        return 0
    if header.certain or delimiter == "\t":
        return 1 + steady + len(first) / 1000
    return steady if is_table and _splits_like_a_table(rows[header.start :], dialect) else 0


def _splits_like_a_table(rows: list[Row], dialect: Dialect) -> bool:
    """In prose a space follows the comma, and no column is all numbers."""
    rows = [row for row in rows if len(row) > 1]
    spaced = sum((dialect.padded or row[1][:1] == " ") and "\n" not in row[1] for row in rows)
    numbers = sum(any(map(is_value, row)) for row in rows)
    return 2 * spaced < len(rows) or numbers == len(rows)


def _find_dialect(head: list[str], delimiter: str) -> Dialect:
    text = "".join(head[:1000])[:1_000_000]
    bare = (line.rstrip().rstrip(delimiter) for line in _QUOTED.sub('""', text).splitlines())
    first = [line for line in bare if delimiter in line][:2]
    is_padded = all(line.count(delimiter) == line.count(f"{delimiter} ") for line in first)
    # A proper writer leaves no single quote in the middle of a cell.
    inside = f'[^"\\r\\n{re.escape(delimiter)}]'
    lone = re.findall(f'"(?<={inside}")(?<!{re.escape(delimiter)} "){inside}', text)
    doubled = re.findall(f'""{inside}', text)
    return Dialect(
        delimiter,
        padded=is_padded and bool(first) and delimiter != "\t",
        careless=len(lone) > min(len(doubled), 2),
    )


def _widen(names: Row, body: list[Row]) -> Row:
    """Add a blank name for each column that the rows have and the header lacks."""
    rows = [row for row in body if count_filled(row)]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (1, 0)
    blanks = [""] * (width - len(names))
    if not names:
        return blanks
    if not blanks or count < 0.9 * len(rows):
        return names
    rows = [row for row in rows if len(row) == width]
    if not any(count_filled(row[len(names) :]) for row in rows):
        return names + blanks
    if any(cell.startswith(" ") and cell.strip() for row in rows for cell in row):
        return names  # Every text happens to hold a comma.
    if len(rows) > 2 and all(row[0] == str(number) for number, row in enumerate(rows, 1)):
        return blanks + names  # R numbers its rows in a first column with no name.
    is_extra = all(is_value(cell) or not cell for row in rows for cell in row[len(names) :])
    return names + blanks if is_extra else names
