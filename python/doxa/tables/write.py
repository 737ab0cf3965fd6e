"""Writing tables, whole or not at all, so that users' text stays text."""

import csv
import json
import math
import os
import pickle
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from doxa._base.errors import InputError
from doxa._base.files import PathLike, staged_file
from doxa._base.formulas import defuse
from doxa.tables.table import cell_text, column_text

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")
BATCH_ROWS = 10_000
SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767

# One frame, or the batches of a table that is too large for memory.
Frames = pd.DataFrame | Iterable[pd.DataFrame]


def with_results(frame: pd.DataFrame, results: Mapping[str, Any]) -> pd.DataFrame:
    """The input's columns, then ours. One of ours whose name is taken gets the prefix ``doxa_``."""
    frame = frame.copy(deep=False)
    for name, values in results.items():
        while name in frame.columns:
            name = f"doxa_{name}"
        frame[name] = values
    return frame


def check_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse to write over a folder, or over an input by any of its names."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    if target.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if any(_is_same_file(source, target) for source in inputs if source):
        raise InputError(f"{path} is an input, and would be replaced; choose another output")


def _is_same_file(source: PathLike, target: Path) -> bool:
    try:
        # Standard input may be redirected from a file.
        about = os.fstat(0) if str(source) == "-" else Path(source).expanduser().stat()
        return os.path.samestat(about, target.stat())
    except OSError:
        return False


def check_format(path: PathLike) -> str:
    """The suffix of a table to write."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"a table's name must end in {', '.join(SUFFIXES)}, got {str(path)!r}")
    return suffix


def write_table(table: Frames, path: PathLike, *, inputs: Iterable[PathLike | None] = ()) -> int:
    """Write CSV, TSV, XLSX, JSON or JSON Lines, by the suffix, and never over one of ``inputs``.

    Returns the number of rows.
    """
    suffix = check_format(path)
    with writing(path, inputs) as scratch, _aligned(table, scratch.parent) as (frames, height):
        if suffix == ".xlsx":
            _check_height(height)
            _write_sheets({"rows": frames}, scratch)
            return height
        is_json = suffix.startswith(".json")
        # Without a BOM, Excel reads a CSV file in the system's legacy encoding.
        encoding = "utf-8" if is_json else "utf-8-sig"
        with scratch.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
            if is_json:
                _write_json(frames, file, as_lines=suffix == ".jsonl")
            else:
                delimiter = "\t" if suffix == ".tsv" else ","
                csv.writer(file, delimiter=delimiter).writerows(csv_rows(frames))
        return height


@contextmanager
def _aligned(table: Frames, folder: Path) -> Iterator[tuple[Iterable[pd.DataFrame], int]]:
    """Batches wait on disk until the last, which may bring a column that the header needs."""
    if isinstance(table, pd.DataFrame):
        yield [table], len(table)
        return
    with tempfile.TemporaryFile(dir=folder) as spool:
        columns: dict[str, None] = {}
        heights = []
        for frame in table:
            pickle.dump(frame, spool)
            columns |= dict.fromkeys(frame.columns)
            heights.append(len(frame))
        spool.seek(0)
        yield (pickle.load(spool).reindex(columns=list(columns)) for _ in heights), sum(heights)


@contextmanager
def writing(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[Path]:
    """Yield a scratch path that replaces ``path`` once written, and explain any failure."""
    try:
        check_output(path, inputs)
        with staged_file(path) as scratch:
            yield scratch
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from error


def _batches(frame: pd.DataFrame) -> Iterator[list[pd.Series]]:
    for start in range(0, len(frame), BATCH_ROWS):
        yield [column for _, column in frame.iloc[start : start + BATCH_ROWS].items()]


def csv_rows(table: Frames, clean: Callable[[str], str] = str) -> Iterator[Iterable[str]]:
    """The header and each row as text, with an apostrophe before what a spreadsheet would run."""

    def as_text(cells: list[str]) -> list[str]:
        safe = {cell: defuse(clean(cell)) for cell in set(cells)}  # Most columns repeat.
        return list(map(safe.__getitem__, cells))

    header = None
    for frame in [table] if isinstance(table, pd.DataFrame) else table:
        if header is None:
            header = frame.columns
            yield as_text(list(map(str, header)))
        elif late := [name for name in frame.columns if name not in header]:
            raise InputError(
                f"the column {late[0]!r} first appears after the header was printed; use --out"
            )
        for batch in _batches(
            frame if frame.columns.equals(header) else frame.reindex(columns=header)
        ):
            columns = [
                column_text(column) if column.dtype.kind in "iufb" else as_text(column_text(column))
                for column in batch
            ]
            yield from zip(*columns, strict=True)


def _plain_rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for batch in _batches(frame):
        yield from zip(
            *([_plain(cell) for cell in column.tolist()] for column in batch), strict=True
        )


def _plain(cell: object) -> object:
    """A cell as JSON can hold it."""
    if isinstance(cell, np.ndarray | np.number | np.bool_):
        cell = cell.tolist()
    if isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, list | tuple):
        return [_plain(item) for item in cell]
    if isinstance(cell, dict):
        return {str(key): _plain(item) for key, item in cell.items()}
    return cell_text(cell) or None


def _write_json(frames: Iterable[pd.DataFrame], file: TextIO, *, as_lines: bool) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    records = (
        encode(dict(zip(names, row, strict=True)))
        for frame in frames
        for names in [list(map(str, frame.columns))]
        for row in _plain_rows(frame)
    )
    if as_lines:
        file.writelines(f"{record}\n" for record in records)
    else:
        file.write("[")
        file.writelines(f"{',' * (at > 0)}\n{record}" for at, record in enumerate(records))
        file.write("\n]\n")


def write_workbook(
    sheets: Mapping[str, pd.DataFrame], path: PathLike, *, inputs: Iterable[PathLike | None] = ()
) -> None:
    """Write an XLSX file with a sheet for each frame. Nothing in it is a formula or a link."""
    for frame in sheets.values():
        _check_height(len(frame))
    with writing(path, inputs) as scratch:
        _write_sheets({title: [frame] for title, frame in sheets.items()}, scratch)


def _check_height(rows: int) -> None:
    if rows > SHEET_ROWS:
        raise InputError(f"a sheet holds {SHEET_ROWS:,} rows, not {rows:,}; write CSV")


def _write_sheets(sheets: Mapping[str, Iterable[pd.DataFrame]], path: Path) -> None:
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


def _write_row(sheet: Any, row: int, cells: Iterable[object]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
            sheet.write_number(row, column, cell)
        elif text := re.sub("[\ud800-\udfff]", "\ufffd", cell_text(cell)):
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
