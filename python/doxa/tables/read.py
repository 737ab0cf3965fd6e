"""The one way in for users' files and frames."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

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
from doxa.tables.grid import Piece, build_frame, distinct_names, from_arrow, gather
from doxa.tables.parquet import PARQUET_MAGIC, read_parquet
from doxa.tables.records import read_json, read_json_lines
from doxa.tables.source import Source, read_source, stream_source
from doxa.tables.table import EmptyTableError, Table, counted
from doxa.tables.workbook import XLS_MAGIC, ZIP_MAGIC, read_workbook

# A path, a pandas or polars frame, a Table, or a list or column of texts.
TableLike = Any

DAMAGED_COLUMN = "doxa_damaged"
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{|"[^"]*"\s*[,\]]))')
_MARKUP_START = re.compile(r"\s*<(!doctype|html|table|meta|\?xml)", re.IGNORECASE)


class _Options(NamedTuple):
    encoding: str | None
    delimiter: str | None
    sheet: str | int | None
    header: int | None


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
        [table] = _read_path(source, _Options(encoding, delimiter, sheet, header), rows=None)
        return table
    table = _from_frame(_to_frame(source))
    limits.ROWS.check(len(table.frame), table.name)
    _refuse_empty(table)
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
    options = _Options(encoding, delimiter, sheet, header)
    return _read_path(path, options, check_integer("rows", rows))


def _refuse_empty(table: Table) -> None:
    if table.frame.empty:
        has_header = len(table.frame.columns) and list(table.frame.columns) != ["text"]
        raise EmptyTableError(
            f"{table.name} {'has a header but no rows' if has_header else 'is empty'}"
        )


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


def _read_path(path: PathLike, options: _Options, rows: int | None) -> Iterator[Table]:
    """Yield batches of so many rows, or one table of them all."""
    if options.header is not None:
        check_integer("--header", options.header, at_least=0)
    path = Path(path).expanduser()
    name, file = ("standard input", None) if str(path) == "-" else (str(path), path)
    notes: list[str] = []
    done, damaged, first_damaged = 0, 0, 0
    with _explaining_failures(name):
        if file and file.is_dir():
            pieces = read_folder(file, options.encoding, notes)
        else:
            pieces = _read_file(path, name, options, notes, whole=rows is None)
        for batch in gather(pieces, rows, name):
            table = _join(batch)
            table.notes, table.name, table.path = notes, name, file
            if not done:
                _refuse_empty(table)
            unreadable = _flag_unreadable(table) if options.encoding else 0
            if unreadable > (done + len(table.frame)) / 2:
                raise InputError(
                    f"most rows of {name} are not {options.encoding}; try another --encoding"
                )
            if table.damaged.any():
                damaged += int(table.damaged.sum())
                first_damaged = first_damaged or done + int(table.damaged.argmax()) + 1
            done += len(table.frame)
            yield table
    if damaged:
        notes.append(
            f"Kept and flagged {counted(damaged, 'damaged row')}, "
            f"the first being row {first_damaged:,} of the data."
        )


def _join(pieces: list[Piece]) -> Table:
    frame = build_frame(pieces)
    if pieces and pieces[0].has_types:
        return _from_frame(frame)
    return Table(frame, np.fromiter(chain.from_iterable(p.damaged for p in pieces), dtype=bool))


def _read_file(
    path: Path, name: str, options: _Options, notes: list[str], *, whole: bool
) -> Iterator[Piece]:
    with nullcontext(read_source(path, name)) if whole else stream_source(path, name) as source:
        if source.head.startswith((ZIP_MAGIC, XLS_MAGIC)):
            yield from read_workbook(source, options.sheet, options.header, notes)
        elif options.sheet is not None:
            raise InputError(f"--sheet is for workbooks, and {name} is not one")
        elif source.head.startswith(PARQUET_MAGIC):
            yield from read_parquet(source)
        else:
            yield from _read_text(source, options, notes)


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


def _read_text(source: Source, options: _Options, notes: list[str]) -> Iterator[Piece]:
    name, suffix, delimiter = source.name, source.suffix, options.delimiter
    encoding = options.encoding or detect_encoding(source.head, name)
    notes.append(f"Decoded it as {encoding}; use --encoding to change that.")
    text = open_text(source.stream, encoding, chosen_by_user=bool(options.encoding))
    start = text.read(1000).removeprefix("\ufeff")
    if _MARKUP_START.match(start) and suffix != ".txt":
        raise InputError(f"{name} is a web page or XML; open it in a spreadsheet and save as XLSX")
    lines = chain(io.StringIO(start + text.readline(), newline=""), text)
    is_json = suffix in _JSON_SUFFIXES or (_JSON_START.match(start) and not delimiter)
    if suffix in _JSON_SUFFIXES[1:] and not start.lstrip().startswith("["):
        return read_json_lines(lines, name)
    if is_json and start.strip():
        return read_json(lines, name, notes)
    return read_delimited(lines, name, suffix, delimiter, options.header, notes)


def _flag_unreadable(table: Table) -> int:
    """Flag and count the rows with bytes that the user's encoding could not read."""
    frame = table.frame
    unreadable = np.zeros(len(frame), dtype=bool)
    for name in [name for name in frame.columns if frame[name].dtype == "str"]:
        marked = frame[name].str.contains(UNREADABLE, regex=False).to_numpy(dtype=bool)
        if marked.any():
            frame[name] = frame[name].str.replace(UNREADABLE, "\ufffd")
            unreadable |= marked
    names = [str(name).replace(UNREADABLE, "\ufffd") for name in frame.columns]
    frame.columns = pd.Index(distinct_names(names))
    table.damaged = table.damaged | unreadable
    return int(unreadable.sum())
