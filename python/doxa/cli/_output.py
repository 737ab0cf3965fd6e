"""Printing to any terminal. Users' text can neither control it nor fail to encode in it."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from doxa._base.messages import counted

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from doxa.tables.write import Frames

# Colour codes and window titles go whole. Then go controls, and marks that reorder a line.
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,500}(\x07|\x1b\\)")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str, encoding: str | None = "utf-8") -> str:
    r"""Text without terminal escapes, and with ``?`` for what the encoding lacks.

    >>> printable("\x1b[31m很好\x1b[0m👍", "gbk")
    '很好?'
    """
    return _encodable(_CONTROL.sub(" ", _ESCAPE.sub("", text.replace("\r\n", "\n"))), encoding)


def _encodable(text: str, encoding: str | None) -> str:
    return text.encode(encoding or "utf-8", "replace").decode(encoding or "utf-8")


def print_text(text: str = "") -> None:
    """Print a result on standard output."""
    _print(text, sys.stdout)


def print_note(text: str) -> None:
    """Print a note or an error on standard error."""
    _print(text, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    print(printable(text, stream.encoding), file=stream)


def print_table(frame: pd.DataFrame, title: str | None = None) -> None:
    """Print a small table for people to read, with fractions to three places."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from doxa.tables.cells import cell_text

    def show(cell: object) -> Text:
        text = f"{cell:.3f}" if isinstance(cell, float) and cell == cell else cell_text(cell)
        return Text(" ".join(printable(text, sys.stdout.encoding).split()))

    table = Table(box=None, pad_edge=False)
    for name, column in frame.items():
        is_number = column.dtype.kind in "iuf"
        table.add_column(show(name), justify="right" if is_number else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(show, row))
    if title:
        print_text(title)
    # A pipe has no width to wrap at.
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def check_out(out: Path | None, *inputs: Path | None) -> None:
    """Refuse a table's path before the work starts, if it would be refused after."""
    from doxa.tables.write import check_format, check_output

    if out is not None:
        check_output(out, inputs)
        check_format(out)


def write_result(table: Frames, out: Path | None, *inputs: Path | None) -> None:
    """Write a table to ``out``, never over an input, or else as CSV to standard output."""
    from doxa.tables.write import write_table

    if out is not None:
        height = write_table(table, out, inputs=inputs)
        print_note(f"Wrote {counted(height, 'row')} to {out}.")
        return
    _print_csv(table)


def _print_csv(table: Frames) -> None:
    import pandas as pd
    import pyarrow.compute as pc

    from doxa.tables.cells import respell
    from doxa.tables.write_text import csv_bytes

    def without_controls(cells: pa.Array) -> pa.Array:
        return respell(cells, pc.match_substring_regex(cells, _CONTROL.pattern), printable)

    if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
        # Redirected output is data, so it must not lose what the locale's encoding lacks.
        sys.stdout.reconfigure(encoding="utf-8")
    frames = [table] if isinstance(table, pd.DataFrame) else table
    for rows in csv_bytes(frames, line_end="\n", clean=without_controls):
        sys.stdout.write(_encodable(str(rows, "utf-8"), sys.stdout.encoding))
