"""From a path to tables: telling the format, calling its reader, and explaining failures."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from doxa._base.checks import check_integer
from doxa._base.decoding import NAME_THE_ENCODING, UNREADABLE
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa._base.messages import counted
from doxa.tables.delimited import read_delimited
from doxa.tables.folder import read_folder
from doxa.tables.frames import build_frame
from doxa.tables.json_document import read_json
from doxa.tables.json_lines import is_json, read_json_lines
from doxa.tables.lines import Lines
from doxa.tables.names import distinct_names
from doxa.tables.parquet import PARQUET_MAGIC, read_parquet
from doxa.tables.pieces import Piece, gather
from doxa.tables.source import Source, open_source
from doxa.tables.table import Table
from doxa.tables.workbook import XLS_MAGIC, ZIP_MAGIC, read_workbook

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{|"[^"]*"\s*[,\]]))')
_MARKUP_START = re.compile(r"\s*<(!doctype|html|table|meta|\?xml)", re.IGNORECASE)


class Options(NamedTuple):
    """What the user said about a file. None leaves a choice to its reader."""

    encoding: str | None
    delimiter: str | None
    sheet: str | int | None
    header: int | None


def read_path(path: PathLike, options: Options, rows: int | None) -> Iterator[Table]:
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
                table.refuse_empty()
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
        return Table.of_frame(frame)
    return Table(frame, np.concatenate([np.zeros(0, bool), *(p.damaged for p in pieces)]))


def _read_file(
    path: Path, name: str, options: Options, notes: list[str], *, whole: bool
) -> Iterator[Piece]:
    with open_source(path, name, whole=whole) as source:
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
    except UnicodeError:
        raise InputError(f"{name} is damaged, or mixes encodings; {NAME_THE_ENCODING}") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a table") from None
    except (
        *(zipfile.BadZipFile, NotImplementedError),
        *(gzip.BadGzipFile, zlib.error, EOFError, pa.ArrowException),
    ) as error:
        raise InputError(f"{name} is damaged or cut short: {error}") from error
    except OSError as error:
        raise InputError(f"{name[:300]} cannot be read: {error.strerror or error}") from error


def _read_text(source: Source, options: Options, notes: list[str]) -> Iterator[Piece]:
    name, suffix, delimiter = source.name, source.suffix, options.delimiter
    encoding = source.encoding(options.encoding)
    notes.append(f"Decoded it as {encoding.name}; use --encoding to change that.")
    lines = Lines.open(source.stream, encoding)
    head = lines.peek(100)
    start = "".join(line[:1000] for line in head)[:1000]
    if _MARKUP_START.match(start) and suffix != ".txt":
        raise InputError(f"{name} is a web page or XML; open it in a spreadsheet and save as XLSX")
    seems_json = suffix in _JSON_SUFFIXES or (_JSON_START.match(start) and not delimiter)
    if suffix in _JSON_SUFFIXES[1:] and not start.lstrip().startswith("["):
        return read_json_lines(lines, name)
    if seems_json and start.strip():
        first, *more = filterfalse(str.isspace, head)
        if more and is_json(first):  # A whole value, with more after it.
            return read_json_lines(lines, name)
        return read_json("".join(map(bytes.decode, lines.blocks())), name, notes)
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
