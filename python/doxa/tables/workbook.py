"""Excel and OpenDocument workbooks."""

import io
import os
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from doxa._base import limits
from doxa._base.errors import InputError
from doxa._base.messages import listing
from doxa.tables.cells import cell_text
from doxa.tables.header import (
    SAMPLE_ROWS,
    Row,
    count_known,
    describe_header,
    find_header,
    place_header,
)
from doxa.tables.names import count_words
from doxa.tables.pieces import Piece, pack_rows
from doxa.tables.source import Source

ZIP_MAGIC = b"PK\x03\x04"
XLS_MAGIC = b"\xd0\xcf\x11\xe0"

Ask = Callable[[object], Any]


class _Sheet:
    """A sheet's first rows, and an iterator over the ``rest``."""

    def __init__(self, title: str, ask: Ask) -> None:
        self.title = title
        self.height = 0
        self.rest = self._rows(ask)
        self.sample = list(islice(self.rest, SAMPLE_ROWS))

    def _rows(self, ask: Ask) -> Iterator[Row]:
        while True:
            self.height, rows = ask(self.title)
            if not rows:
                return
            for row in rows:
                yield [cell if type(cell) is str else cell_text(cell) for cell in row]

    def weigh(self) -> float:
        """About how many words it holds. A cover or a page of notes has no usual column names."""
        rows = [row for row in self.sample if any(row)]
        if not rows:
            return -1
        words = sum(count_words(cell[:500]) for cell in set(chain.from_iterable(rows)))
        is_table = count_known(rows[find_header(rows).start]) > 1
        return words * max(self.height / SAMPLE_ROWS, 1) * (10 if is_table else 1)


def read_workbook(
    source: Source, sheet: str | int | None, header: int | None, notes: list[str]
) -> Iterator[Piece]:
    """Read the named sheet, or else the visible one that holds the most text."""
    data, name = source.read(), source.name
    if data.startswith(ZIP_MAGIC):
        _check_archive(data, name)
    with _sheet_server(name) as ask:
        titles = _candidates(ask((data, limits.WORKBOOK_MEMORY.most)), sheet, name)
        chosen = max((_Sheet(title, ask) for title in titles), key=_Sheet.weigh)
        if others := [title for title in titles if title != chosen.title]:
            notes.append(
                f"Read the sheet {chosen.title!r}, which has the most text, and not "
                f"{listing(others)}; use --sheet to choose another."
            )
        sample = chosen.sample or [[]]
        found = place_header(sample, header)
        notes += describe_header(sample, found)
        names = sample[found.start] if found.named else [""] * len(sample[0])
        body = chain(sample[found.start + found.named :], chosen.rest)
        yield from pack_rows(names, (row for row in body if "".join(row).strip()), name)


@contextmanager
def _sheet_server(name: str) -> Iterator[Ask]:
    """Start ``sheet_server.py``, and yield a function that returns its answer to a request."""
    server = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("sheet_server.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # The search path, without the current folder, whose files may be anyone's.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
    )

    def ask(request: object) -> Any:
        assert server.stdin is not None
        assert server.stdout is not None
        try:
            pickle.dump(request, server.stdin)
            server.stdin.flush()
            answer = pickle.load(server.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            most, unit = limits.WORKBOOK_MEMORY
            answer = f"is damaged, or its cells are over the limit of {most:,} {unit}"
        if isinstance(answer, str):
            raise InputError(f"{name} {answer}")
        return answer

    try:
        yield ask
    finally:
        server.kill()
        server.communicate()


def _check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(m.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for m in members):
        raise InputError(f"{name} is a zip archive but not a workbook; unpack it first")
    limits.UNPACKED_BYTES.check(sum(member.file_size for member in members), name)


def _candidates(visible: dict[str, bool], sheet: str | int | None, name: str) -> list[str]:
    titles = list(visible)
    if not titles:
        raise InputError(f"{name} has no worksheet")
    if sheet is None:
        return [title for title in titles if visible[title]] or titles
    by_key = {str(number): title for number, title in enumerate(titles, 1)}
    if isinstance(sheet, str):
        by_key |= {title.strip().casefold(): title for title in titles}
    if (key := str(sheet).strip().casefold()) not in by_key:
        raise InputError(f"{name} has no sheet {sheet!r}; its sheets are {listing(titles)}")
    return [by_key[key]]
