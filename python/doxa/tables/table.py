"""A table as it was read, and its cells as text."""

import datetime
import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa.tables.names import distinct_names, name_key

DAMAGED_COLUMN = "doxa_damaged"
MAX_LISTED = 20
_FLOATS, _SPELLED = (float, np.floating), (str, int)


class EmptyTableError(InputError):
    """A file or frame has no rows."""


@dataclass
class Table:
    """Every row of the input, in order, with sentences that say how it was read."""

    frame: pd.DataFrame
    damaged: Mask
    notes: list[str] = field(default_factory=list)
    name: str = "the table"
    path: Path | None = None

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> Self:
        """The table of a frame, with any notes and flags that ``read_table`` left on it."""
        notes = list(frame.attrs.get("notes", []))
        frame = frame.reset_index(drop=True)
        frame.attrs = {}
        frame.columns = pd.Index(distinct_names(list(frame.columns)), tupleize_cols=False)
        damaged = np.zeros(len(frame), dtype=bool)
        if DAMAGED_COLUMN in frame:
            damaged = frame.pop(DAMAGED_COLUMN).isin([True, "True"]).to_numpy(dtype=bool)
        return cls(frame, damaged, notes)

    def refuse_empty(self) -> None:
        """Stop if there is nothing to work on."""
        if self.frame.empty:
            has_header = list(self.frame.columns) not in ([], ["text"])
            problem = "has a header but no rows" if has_header else "is empty"
            raise EmptyTableError(f"{self.name} {problem}")

    def find(self, name: Hashable) -> Hashable:
        """The column that a user means, whatever its case and spacing."""
        columns = list(self.frame.columns)
        if name in columns:
            return name
        alike = [column for column in columns if name_key(column) == name_key(name)]
        if len(alike) != 1:
            raise InputError(
                f"{self.name} has no column {name!r}; its columns are {listing(columns)}"
            )
        return alike[0]

    def strings(self, name: Hashable) -> list[str]:
        """A column's cells as text, in which a missing value is empty."""
        return column_text(self.frame[self.find(name)])


def column_text(column: pd.Series) -> list[str]:
    """A column's cells as text."""
    if isinstance(column.dtype, pd.StringDtype):
        return list(column.fillna("").tolist())
    if isinstance(column.dtype, pd.CategoricalDtype):  # A missing cell has the code -1.
        names = [*column_text(pd.Series(column.cat.categories)), ""]
        return [names[code] for code in column.cat.codes.tolist()]
    if column.dtype.kind in "iub" and not column.hasnans:
        return list(map(str, column.tolist()))
    return [cell if type(cell) is str else cell_text(cell) for cell in column.tolist()]


def cell_text(cell: object) -> str:
    """Spell a value as a CSV file would, so that every format gives the same table."""
    if isinstance(cell, _FLOATS):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, _SPELLED):
        return str(cell)
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, list | tuple | dict | np.ndarray):
        if isinstance(cell, dict) or any(isinstance(item, list | dict) for item in cell):
            return json.dumps(cell, ensure_ascii=False, default=_plain)
        return "; ".join(map(cell_text, cell))
    return str(cell)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def listing(names: Iterable[object]) -> str:
    """Names for a message: quoted, and cut short where they are long or many."""
    shown = [repr(str(name)[:60]) for name in names]
    rest = f" and {len(shown) - MAX_LISTED:,} more" if len(shown) > MAX_LISTED else ""
    return ", ".join(shown[:MAX_LISTED]) + rest


def counted(count: int, noun: str) -> str:
    """A count with its noun: ``1 row``, ``2,000 rows``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
