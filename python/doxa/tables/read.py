"""The one way in for users' files and frames."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from doxa._base import limits
from doxa._base.checks import check_integer, check_texts
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.tables.formats import Options, read_path
from doxa.tables.frames import from_arrow
from doxa.tables.table import DAMAGED_COLUMN, Table

# A path, a pandas or polars frame, a Table, or a list or column of texts.
TableLike = Any


def read_table(
    path: PathLike,
    *,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
) -> pd.DataFrame:
    """Read a file of reviews as a spreadsheet, a shop or a scraper wrote it.

    Parameters
    ----------
    path : str or path
        CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, Parquet or plain text, with or without gzip;
        a folder of ``.txt`` files; or ``"-"`` for standard input.
    encoding : str, optional
        Detected by default. If given, rows that it cannot read are kept and flagged.
    delimiter : str, optional
        One character, ``"tab"``, or ``"none"`` for a single column. Detected by default.
    sheet : str or int, optional
        A sheet's name, or its number from 1. By default, the sheet with the most text.
    header : int, optional
        The row of column names, from 1, or 0 if there is none. Found by default.

    Returns
    -------
    pandas.DataFrame
        Every row, in order. Cells stay as typed, and only an empty one is missing. A column of
        plain numbers is numeric. ``attrs["notes"]`` says how the file was read. If some rows are
        damaged, a last column, ``doxa_damaged``, is true for them.
    """
    table = as_table(Path(path), encoding=encoding, delimiter=delimiter, sheet=sheet, header=header)
    if table.damaged.any():
        table.frame[DAMAGED_COLUMN] = table.damaged
    table.frame.attrs["notes"] = table.notes
    return table.frame


def as_table(
    source: TableLike,
    *,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
) -> Table:
    """Make a table of a path, a pandas or polars frame, or a list of texts."""
    if isinstance(source, Table):
        return source
    if isinstance(source, str | os.PathLike):
        [table] = read_path(source, Options(encoding, delimiter, sheet, header), rows=None)
        return table
    table = Table.of_frame(_to_frame(source))
    limits.ROWS.check(len(table.frame), table.name)
    table.refuse_empty()
    return table


def read_batches(
    path: PathLike,
    rows: int = 20_000,
    *,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
) -> Iterator[Table]:
    """Read a file of any size as :func:`read_table` does, at most so many rows at a time.

    A batch holds a few megabytes at most, and the encoding is detected from the first few. Each
    batch's columns are typed by themselves, and a column that no earlier row filled may first
    appear in a later one. The batches share one list of notes, which is complete after the last.
    """
    options = Options(encoding, delimiter, sheet, header)
    return read_path(path, options, check_integer("rows", rows))


def _to_frame(source: TableLike) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if hasattr(source, "columns") and hasattr(source, "__arrow_c_stream__"):
        return from_arrow(pa.table(source))
    if not isinstance(source, Iterable) or isinstance(source, dict | bytes | io.IOBase):
        raise InputError(
            "expected a path, a pandas or polars frame, or a list of texts, "
            f"got a {type(source).__name__}"
        )
    # Objects, because an Arrow string cannot hold half an emoji and would copy every text.
    return pd.DataFrame({"text": pd.Series(check_texts(source), dtype=object)})
