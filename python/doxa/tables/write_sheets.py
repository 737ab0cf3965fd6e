"""A table as a sheet of an XLSX file, in which nothing is a formula or a link."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from doxa._base.errors import InputError
from doxa.tables.cells import cell_text, without_surrogates
from doxa.tables.write_text import column_batches, plain_value

SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767


def check_height(rows: int) -> None:
    """Refuse more rows than a sheet holds."""
    if rows > SHEET_ROWS:
        raise InputError(f"a sheet holds {SHEET_ROWS:,} rows, not {rows:,}; write CSV")


def write_sheets(sheets: Mapping[str, Iterable[pd.DataFrame]], path: Path) -> None:
    """Write the frames of each title to a sheet of their own."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        bold = book.add_format({"bold": True})
        for title, batches in sheets.items():
            frames = iter(batches)
            first = next(frames, pd.DataFrame())
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, bold)
            _write_row(sheet, 0, map(str, first.columns))
            rows = chain.from_iterable(map(_plain_rows, chain([first], frames)))
            for number, row in enumerate(rows, 1):
                _write_row(sheet, number, row)


def _plain_rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for columns in column_batches(frame):
        yield from zip(*(map(plain_value, column.tolist()) for column in columns), strict=True)


def _write_row(sheet: Any, row: int, cells: Iterable[object]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
            sheet.write_number(row, column, cell)
        elif text := without_surrogates(cell_text(cell)):
            if len(text) > CELL_CHARACTERS:
                raise InputError(
                    f"row {row:,} has a text of {len(text):,} characters, and a cell of a workbook "
                    f"holds {CELL_CHARACTERS:,}; write CSV or JSON"
                )
            if text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would take this for its own markup, and copy it in unescaped.
                sheet.write_rich_string(row, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(row, column, text)
