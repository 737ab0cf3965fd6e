"""A table as it was read."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa._base.messages import listing
from doxa.tables.cells import column_text
from doxa.tables.names import distinct_names, name_key

DAMAGED_COLUMN = "doxa_damaged"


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
