"""Tells a review that was exported twice from two people who both wrote "Love it"."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from doxa._base.arrays import Mask
from doxa.tables.cells import column_text

# Sizes in UTF-8 from which two people are unlikely to write the same text, on one day or ever.
_UNLIKELY_IN_A_DAY, _UNLIKELY_EVER = 30, 60
# A column identifies a review if this share of the distinct rows differ in it.
_IDENTIFYING = 0.95


def find_duplicates(
    texts: Sequence[str], sizes: NDArray[Any], facts: pd.DataFrame, table: pd.DataFrame
) -> Mask:
    """Which rows repeat an earlier review.

    A long text is a duplicate if its group, date and rating repeat too. A short one also needs
    its whole row to repeat, and then either a column that identifies reviews, or a place in a run
    of repeated rows that holds a long duplicate.
    """
    keys = facts.assign(text=_codes(texts))
    repeats = keys.duplicated().to_numpy()
    is_long = are_long(sizes, facts)
    certain: Mask = repeats & is_long
    if not (repeats & ~is_long & (sizes > 0)).any():
        return certain
    return with_short_duplicates(certain, *compare_rows(texts, table))


def are_long(sizes: NDArray[Any], facts: pd.DataFrame) -> Mask:
    """Which texts are too long for two people to have written."""
    is_dated = facts["date"].notna().to_numpy() if "date" in facts else False
    return np.asarray(sizes >= np.where(is_dated, _UNLIKELY_IN_A_DAY, _UNLIKELY_EVER))


def compare_rows(texts: Sequence[str], table: pd.DataFrame) -> tuple[Mask, bool]:
    """Which rows repeat an earlier one in every cell, and whether a column identifies reviews."""
    cells = pd.DataFrame({at: _codes(column) for at, (_, column) in enumerate(table.items())})
    row_repeats = cells.duplicated().to_numpy()
    return row_repeats, _has_identifier(cells[~row_repeats], pd.Series(_codes(texts)[~row_repeats]))


def with_short_duplicates(certain: Mask, row_repeats: Mask, has_identifier: bool) -> Mask:
    """The long duplicates, and the repeated rows that are no coincidence."""
    if has_identifier:
        return certain | row_repeats
    runs = np.cumsum(~row_repeats)
    return certain | (row_repeats & np.isin(runs, runs[certain & row_repeats]))


def _codes(cells: Sequence[str] | pd.Series) -> NDArray[np.intp]:
    """A number for each cell, the same for equal cells."""
    if isinstance(cells, pd.Series) and cells.dtype != object:
        return pd.factorize(cells)[0]
    numbers: dict[str, int] = {}
    strings = column_text(cells) if isinstance(cells, pd.Series) else cells
    return np.array([numbers.setdefault(string, len(numbers)) for string in strings])


def _has_identifier(rows: pd.DataFrame, texts: pd.Series) -> bool:
    """Whether a column, such as an order number, varies from row to row and is not the text."""
    return any(
        column.nunique() >= _IDENTIFYING * len(rows)
        # Only rows with the same text can show that a column is more than the text over again.
        and len(set(zip(column, texts, strict=True))) > texts.nunique()
        for _, column in rows.items()
    )
