"""The files of a result, on one machine or from a cluster."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from doxa._base.checks import check_choice
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.report import Contents, render_report
from doxa.tables import check_output, write_table, write_workbook
from doxa.tables.write import Frames

REPORT = "report.html"
TABLES = (
    *("rows", "mentions", "themes", "passages"),
    *("aspects", "groups", "topics", "clusters", "lexicon"),
)
_WORKBOOK = "tables.xlsx"


def check_destination(folder: PathLike, tables: str, inputs: Iterable[PathLike | None]) -> None:
    """Refuse a folder that cannot be made, or in which an output would replace an input."""
    check_choice("tables", tables, ("csv", "xlsx", "json"))
    target, inputs = Path(folder), list(inputs)
    nearest = next(path for path in (target, *target.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file; name a folder for the report")
    names = [_WORKBOOK] if tables == "xlsx" else [f"{name}.{tables}" for name in TABLES]
    for name in [REPORT, *names]:
        check_output(target / name, inputs)


def write_report(contents: Contents, folder: Path, language: str) -> None:
    """Write the report in a language, or for "auto" in that of most reviews."""
    page = render_report(contents, contents.language if language == "auto" else language)
    (folder / REPORT).write_bytes(page.encode())


def write_tables(tables: Iterable[tuple[str, Frames]], folder: Path, suffix: str) -> None:
    """Write named tables as one workbook, or as a file each."""
    if suffix == "xlsx":
        whole = {name: t if isinstance(t, pd.DataFrame) else pd.concat(t) for name, t in tables}
        write_workbook(whole, folder / _WORKBOOK)
    else:
        for name, table in tables:
            write_table(table, folder / f"{name}.{suffix}")
