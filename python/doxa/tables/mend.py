"""Reading the rows of a delimited file whose writer did not quote its texts properly.

pyarrow reads the stretches of sound rows, and the csv module takes over where one ends. A row that
it rejects, or that has the wrong number of cells, is read again leniently. That reading stands if
it has numbers where the sound rows have them. Otherwise the row is kept as damaged, and never
swallows the rows after it.
"""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.header import SAMPLE_ROWS, Row, is_value
from doxa.tables.lines import Lines, take_turns
from doxa.tables.names import hint
from doxa.tables.pieces import Damaged, Piece, pack, piece_rows
from doxa.tables.sound_rows import Dialect, parse_sound_rows

# The most lines that one badly quoted review is searched over.
MAX_MENDED_LINES = 30
SAMPLE_LINES = 5000


class _Records:
    """The records of some lines. Those of the latest are in ``taken``, for a second reading."""

    def __init__(self, lines: Lines, dialect: Dialect) -> None:
        self._lines = lines
        self._dialect = dialect
        self.taken: list[str] = []

    def _feed(self) -> Iterator[str]:
        take = self.taken.append
        for line in self._lines:
            take(line)
            yield line

    def __iter__(self) -> Iterator[Row | None]:
        """Yield each record, or None for a malformed one."""
        delimiter, padded, _ = self._dialect
        while True:
            reader = csv.reader(
                self._feed(), delimiter=delimiter, skipinitialspace=padded, strict=True
            )
            try:
                for row in reader:
                    yield row
                    self.taken.clear()
                return
            except csv.Error:
                yield None
                self.taken.clear()

    def extend_to(self, count: int) -> bool:
        """Take lines until there are ``count``, if the file has them."""
        deque(islice(self._feed(), max(count - len(self.taken), 0)), maxlen=0)
        return len(self.taken) >= count

    def keep(self, count: int) -> None:
        """Put back all but the first ``count`` lines taken."""
        self._lines.put_back(self.taken[count:])
        del self.taken[count:]


def sample_rows(head: list[str], dialect: Dialect) -> tuple[list[Row], list[int]]:
    """The first rows, of any width, and the line on which each starts and the last ends."""
    lines = Lines()
    lines.put_back(head)
    records = _Records(lines, dialect)
    rows: list[Row] = []
    bounds = [0]
    for row in islice(records, SAMPLE_ROWS):
        if row is None:
            if len(rows) > 1 and bounds[-1] + len(records.taken) == SAMPLE_LINES:
                break  # The sample ends inside a text of many lines.
            records.keep(1)
            row = split_leniently(records.taken[0], dialect)
        rows.append(row)
        bounds.append(bounds[-1] + len(records.taken))
    return rows, bounds


class RowReader:
    """Yields pieces as wide as ``names``, and counts the rows that it ``mended``."""

    def __init__(
        self, lines: Lines, dialect: Dialect, names: Row, sample: list[Row], subject: str
    ) -> None:
        self.mended = 0
        self._lines = lines
        self._records = _Records(lines, dialect)
        self._names = names
        self._height = self._reread = 0
        self._dialect = dialect
        self._subject = subject
        self._width = len(names)
        sound = [row for row in sample if len(row) == len(names)]
        columns = [[row[at] for row in sound if row[at].strip()] for at in range(len(names))]
        self._numeric = [
            at for at, cells in enumerate(columns) if sum(map(is_value, cells)) > 0.9 * len(cells)
        ]
        self._text = max(
            range(len(names)),
            key=lambda at: (
                (1 + sum(len(cell) for cell in set(columns[at]) if not is_value(cell)))
                * (1 + hint("text", names[at]))
            ),
        )
        # Some writers leave out a row's empty last cells. In other files a short row was cut off.
        short = sum(self._text < len(row) < len(names) and self._fits(row) for row in sample)
        self._omits_empty_cells = self._text < len(names) - 1 and short >= max(2, len(sample) / 20)

    def __iter__(self) -> Iterator[Piece]:
        names, rows = self._names, self._rows()
        for piece in take_turns(
            self._lines,
            lambda block: parse_sound_rows(block, self._dialect, names),
            lambda count: pack(names, list(islice(rows, count))),
            piece_rows(names),
        ):
            self._height += len(piece.damaged)
            yield piece

    def _rows(self) -> Iterator[Row]:
        records, width, careless = self._records, self._width, self._dialect.careless
        for row in records:
            if careless and len(records.taken) > 1 and self._is_a_row(records.taken[1]):
                row = None  # Two texts' own quotes happened to pair up.
            if row is not None:
                if not row or (width > 1 and not row[0].strip() and not "".join(row).strip()):
                    continue
                if len(row) == width:
                    yield row
                    continue
            self._reread += len(records.taken)
            if self._reread > 1_000_000 + MAX_MENDED_LINES * self._height:
                raise InputError(f"{self._subject} has too many unclosed quotes to be read")
            yield self._mend(row)

    def _mend(self, row: Row | None) -> Row:
        records, width = self._records, self._width
        limits.TEXT.check(len(records.taken[0]), f"a line of {self._subject}")
        if row and not "".join(row[width:]).strip() and len(row) > width and self._fits(row):
            return row[:width]
        used = len(records.taken) if row else 1
        for count in self._spans(row):
            cells = self._join_text(split_leniently("".join(records.taken[:count]), self._dialect))
            if len(cells) == width and self._fits(cells):
                records.keep(count)
                self.mended += 1
                return cells
        records.keep(used)
        cells = row or split_leniently(records.taken[0], self._dialect)
        if self._omits_empty_cells and self._text < len(cells) < width and self._fits(cells):
            return cells + [""] * (width - len(cells))
        return self._damaged(cells)

    def _spans(self, row: Row | None) -> Iterator[int]:
        """The numbers of lines that a badly written row may cover, the likeliest first."""
        records = self._records
        if row and len(row) > self._width:
            yield from (len(records.taken), 1)
            return
        first = split_leniently(records.taken[0], self._dialect)
        if len(first) <= self._text:
            return
        is_open = first[self._text].startswith('"') and row is None
        is_cut = len(first) == self._text + 1 < self._width and not self._omits_empty_cells
        # A review goes on until a line that is a row in itself.
        count = 1
        while (is_open or is_cut) and count < MAX_MENDED_LINES and records.extend_to(count + 1):
            if self._is_a_row(records.taken[count]):
                break
            count += 1
            if self._text < self._width - 1 or records.taken[count - 1].rstrip().endswith('"'):
                yield count
        yield 1

    def _is_a_row(self, line: str) -> bool:
        """Whether a line stands by itself, rather than carrying on the text above it."""
        if self._width == 1:
            return self._dialect.careless or line.startswith('"')
        cells = split_leniently(line, self._dialect)
        return len(cells) >= self._width and self._fits(self._join_text(cells))

    def _join_text(self, cells: Row) -> Row:
        """Put surplus cells back into the text, which is where stray delimiters come from."""
        start, end = self._text, self._text + 1 + len(cells) - self._width
        if end <= start + 1:
            return cells
        joint = self._dialect.delimiter + " " * self._dialect.padded
        return [*cells[:start], joint.join(cells[start:end]), *cells[end:]]

    def _fits(self, cells: Row) -> bool:
        present = (cells[at] for at in self._numeric if at < len(cells))
        return all(is_value(cell) or not cell.strip() for cell in present)

    def _damaged(self, cells: Row) -> Row:
        """Keep every character, with the longest cell as the text."""
        start, width = self._text, self._width
        if len(cells) >= width:
            return Damaged(self._join_text(cells))
        longest = max(range(len(cells)), key=lambda at: len(cells[at]))
        shift = min(max(start - longest, 0), width - len(cells))
        return Damaged([""] * shift + cells + [""] * (width - shift - len(cells)))


def split_leniently(record: str, dialect: Dialect) -> Row:
    """Split a record in which a quote wraps a cell only if another one ends that cell.

    >>> split_leniently('5,"Great" value,"a 6" screen, sadly"', Dialect(","))
    ['5', '"Great" value', 'a 6" screen, sadly']
    """
    pieces = record.rstrip("\r\n").split(dialect.delimiter)
    cells: Row = []
    start = 0
    while start < len(pieces):
        if dialect.padded:
            pieces[start] = pieces[start].lstrip(" ")
        end = _find_closing(pieces, start) if pieces[start].startswith('"') else start
        cells.append(_unquote(dialect.delimiter.join(pieces[start : end + 1])))
        start = end + 1
    return cells


def _find_closing(pieces: list[str], start: int) -> int:
    """The piece that ends the quoted cell, preferring one after which its quotes are paired."""
    quotes, closing = 0, None
    for at in range(start, min(start + 200, len(pieces))):
        piece = pieces[at]
        if at > start and piece.startswith('"') and piece != '"':
            break
        quotes += piece.count('"')
        if piece.rstrip(" ").endswith('"') and quotes > 1:
            if quotes % 2 == 0:
                return at
            closing = at
    return start if closing is None else closing


def _unquote(cell: str) -> str:
    wrapped = cell.rstrip(" ")
    if len(wrapped) < 2 or not wrapped[0] == wrapped[-1] == '"':
        return cell
    inner = wrapped[1:-1]
    first = inner.find('"')
    # In `"Great" but "slow"` the outer quotes are the writer's own.
    closes = first > 0 and inner[first - 1] not in " \\" and inner[first + 1 : first + 2] in " ,.!"
    if closes and inner.count('"') % 2 == 0:
        return cell
    return inner.replace('\\"', '"').replace('""', '"')
