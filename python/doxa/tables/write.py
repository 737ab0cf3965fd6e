"""Writing tables, whole or not at all, so that users' text stays text."""

import codecs
import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from doxa._base.errors import InputError
from doxa._base.files import PathLike, staged_file
from doxa.tables.write_sheets import check_height, write_sheets
from doxa.tables.write_text import csv_bytes, json_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")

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
            check_height(height)
            write_sheets({"rows": frames}, scratch)
            return height
        with scratch.open("wb") as file:
            if suffix.startswith(".json"):
                file.writelines(json_bytes(frames, as_lines=suffix == ".jsonl"))
            else:
                file.write(codecs.BOM_UTF8)  # Or Excel reads it in the system's legacy encoding.
                file.writelines(csv_bytes(frames, "\t" if suffix == ".tsv" else ","))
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


def write_workbook(
    sheets: Mapping[str, pd.DataFrame], path: PathLike, *, inputs: Iterable[PathLike | None] = ()
) -> None:
    """Write an XLSX file with a sheet for each frame. Nothing in it is a formula or a link."""
    for frame in sheets.values():
        check_height(len(frame))
    with writing(path, inputs) as scratch:
        write_sheets({title: [frame] for title, frame in sheets.items()}, scratch)
