"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from itertools import chain, islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.grid import SAMPLE_ROWS, build_table, describe_header, place_header
from doxa.tables.header import Row, count_known, find_header
from doxa.tables.names import count_words
from doxa.tables.source import Source
from doxa.tables.table import Table, cell_text, listing

ZIP_MAGIC = b"PK\x03\x04"
XLS_MAGIC = b"\xd0\xcf\x11\xe0"


def read_workbook(source: Source, sheet: str | int | None, header: int | None) -> Table:
    """Read the named sheet, or else the visible one that holds the most text."""
    if source.data.startswith(ZIP_MAGIC):
        _check_archive(source)
    with CalamineWorkbook.from_filelike(io.BytesIO(source.data)) as book:
        titles = _candidates(book, sheet, source.name)
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
        chosen = max(sheets, key=_weigh)
    rows = _rows(chosen)
    sample = list(islice(rows, SAMPLE_ROWS))
    found = place_header(sample, header)
    names = sample[found.start] if found.named else [""] * chosen.width
    body = chain(sample[found.start + found.named :], rows)
    table = build_table(names, (row for row in body if "".join(row).strip()), source.name)
    if others := [title for title in titles if title != chosen.name]:
        table.notes.append(
            f"Read the sheet {chosen.name!r}, which has the most text, and not {listing(others)}; "
            "use --sheet to choose another."
        )
    table.notes += describe_header(sample, found)
    return table


def _check_archive(source: Source) -> None:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        members = archive.infolist()
    if not any(m.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for m in members):
        raise InputError(f"{source.name} is a zip archive but not a workbook; unpack it first")
    limits.UNPACKED_BYTES.check(sum(member.file_size for member in members), source.name)


def _candidates(book: CalamineWorkbook, sheet: str | int | None, name: str) -> list[str]:
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    titles = [about.name for about in sheets]
    if not titles:
        raise InputError(f"{name} has no worksheet")
    if sheet is None:
        return [
            about.name for about in sheets if about.visible == SheetVisibleEnum.Visible
        ] or titles
    by_key = {str(number): title for number, title in enumerate(titles, 1)}
    if isinstance(sheet, str):
        by_key |= {title.strip().casefold(): title for title in titles}
    if (key := str(sheet).strip().casefold()) not in by_key:
        raise InputError(f"{name} has no sheet {sheet!r}; its sheets are {listing(titles)}")
    return [by_key[key]]


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.height:
        for row in sheet.iter_rows():
            yield [cell if type(cell) is str else cell_text(cell) for cell in row]


def _weigh(sheet: CalamineSheet) -> float:
    """About how many words a sheet holds. A cover or a page of notes has no usual column names."""
    rows = list(islice((row for row in _rows(sheet) if any(row)), SAMPLE_ROWS))
    if not rows:
        return -1
    words = sum(count_words(cell[:500]) for cell in set(chain.from_iterable(rows)))
    scale = sheet.height / SAMPLE_ROWS if len(rows) == SAMPLE_ROWS else 1
    return words * scale * (10 if count_known(rows[find_header(rows).start]) > 1 else 1)
