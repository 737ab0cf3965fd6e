"""The one way in for users' files and frames."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from doxa._base import limits
from doxa._base.checks import check_integer, check_texts
from doxa._base.decoding import UNREADABLE, detect_encoding, open_text
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.tables.delimited import read_delimited
from doxa.tables.folder import read_folder
from doxa.tables.grid import distinct_names
from doxa.tables.parquet import PARQUET_MAGIC, from_arrow, read_parquet
from doxa.tables.records import read_json, read_json_lines
from doxa.tables.source import Source, read_source
from doxa.tables.table import Table, counted
from doxa.tables.workbook import XLS_MAGIC, ZIP_MAGIC, read_workbook

# A path, a pandas or polars frame, a Table, or a list or column of texts.
TableLike = Any

DAMAGED_COLUMN = "doxa_damaged"
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{|"[^"]*"\s*[,\]]))')
_MARKUP_START = re.compile(r"\s*<(!doctype|html|table|meta|\?xml)", re.IGNORECASE)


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
        if header is not None:
            check_integer("--header", header, at_least=0)
        table = _read_path(Path(source).expanduser(), encoding, delimiter, sheet, header)
    else:
        table = _from_frame(_to_frame(source))
    limits.ROWS.check(len(table.frame), table.name)
    if table.frame.empty:
        has_header = len(table.frame.columns) and list(table.frame.columns) != ["text"]
        raise InputError(f"{table.name} {'has a header but no rows' if has_header else 'is empty'}")
    return table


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


def _from_frame(frame: pd.DataFrame) -> Table:
    notes = list(frame.attrs.get("notes", []))
    frame = frame.reset_index(drop=True)
    frame.attrs = {}
    frame.columns = pd.Index(distinct_names(list(frame.columns)), tupleize_cols=False)
    damaged = np.zeros(len(frame), dtype=bool)
    if DAMAGED_COLUMN in frame:
        damaged = frame.pop(DAMAGED_COLUMN).isin([True, "True"]).to_numpy(dtype=bool)
    return Table(frame, damaged, notes)


def _read_path(
    path: Path,
    encoding: str | None,
    delimiter: str | None,
    sheet: str | int | None,
    header: int | None,
) -> Table:
    is_stdin = str(path) == "-"
    name = "standard input" if is_stdin else str(path)
    with _explaining_failures(name):
        if not is_stdin and path.is_dir():
            table = read_folder(path, encoding)
        else:
            source = read_source(path, name)
            if source.data.startswith((ZIP_MAGIC, XLS_MAGIC)):
                table = read_workbook(source, sheet, header)
            elif sheet is not None:
                raise InputError(f"--sheet is for workbooks, and {name} is not one")
            elif source.data.startswith(PARQUET_MAGIC):
                table = _from_frame(read_parquet(source))
            else:
                table = _read_text(source, encoding, delimiter, header)
    table.name, table.path = name, None if is_stdin else path
    if encoding:
        _flag_unreadable(table, encoding)
    if table.damaged.any():
        table.notes.append(
            f"Kept and flagged {counted(int(table.damaged.sum()), 'damaged row')}, "
            f"the first being row {table.damaged.argmax() + 1:,} of the data."
        )
    return table


@contextmanager
def _explaining_failures(name: str) -> Iterator[None]:
    """Turn what the libraries raise into a sentence."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name[:300]} does not exist") from None
    except UnicodeError as error:
        raise InputError(f"{name} cannot be decoded ({error}); try another --encoding") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a table") from None
    except (
        *(zipfile.BadZipFile, NotImplementedError),
        *(gzip.BadGzipFile, zlib.error, EOFError, pa.ArrowException),
    ) as error:
        raise InputError(f"{name} is damaged or cut short: {error}") from error
    except OSError as error:
        raise InputError(f"{name[:300]} cannot be read: {error.strerror or error}") from error


def _read_text(
    source: Source, encoding: str | None, delimiter: str | None, header: int | None
) -> Table:
    name, suffix = source.name, source.suffix
    used = encoding or detect_encoding(source.data, name)
    text = open_text(source.data, used, chosen_by_user=bool(encoding))
    start = text.read(1000)
    if _MARKUP_START.match(start) and suffix != ".txt":
        raise InputError(f"{name} is a web page or XML; open it in a spreadsheet and save as XLSX")
    lines = chain(io.StringIO(start + text.readline(), newline=""), text)
    is_json = suffix in _JSON_SUFFIXES or (_JSON_START.match(start) and not delimiter)
    if suffix in _JSON_SUFFIXES[1:] and not start.lstrip().startswith("["):
        table = read_json_lines(lines, name)
    elif is_json and start.strip():
        table = read_json("".join(lines), name)
    else:
        table = read_delimited(lines, name, suffix, delimiter, header)
    table.notes.insert(0, f"Decoded it as {used}; use --encoding to change that.")
    return table


def _flag_unreadable(table: Table, encoding: str) -> None:
    frame = table.frame
    unreadable = np.zeros(len(frame), dtype=bool)
    for name in [name for name in frame.columns if frame[name].dtype == "str"]:
        marked = frame[name].str.contains(UNREADABLE, regex=False).to_numpy(dtype=bool)
        if marked.any():
            frame[name] = frame[name].str.replace(UNREADABLE, "\ufffd")
            unreadable |= marked
    if unreadable.sum() > len(frame) / 2:
        raise InputError(f"most rows of {table.name} are not {encoding}; try another --encoding")
    names = [str(name).replace(UNREADABLE, "\ufffd") for name in frame.columns]
    frame.columns = pd.Index(distinct_names(names))
    table.damaged = table.damaged | unreadable
