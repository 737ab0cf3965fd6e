"""How well a column suits each role, judged by its name and a sample of its cells.

Each function returns 0 for a column that cannot have the role, and more for a likelier one.
"""

import math
import re
from collections.abc import Hashable
from functools import cached_property

import numpy as np
import pandas as pd

from doxa.tables.cells import column_text
from doxa.tables.dates import parse_dates
from doxa.tables.header import is_value
from doxa.tables.names import count_words, hint, is_name_of
from doxa.tables.ratings import parse_ratings
from doxa.tables.table import Table

PROFILE_ROWS = 1000
_STARS = {half / 2 for half in range(2, 11)}
# Links, addresses, codes and nested JSON hold letters, but no words.
_CODE = re.compile(r'(https?://|www\.)\S+|(?=\S*[\d@/_])[!-~]+|\[?\{".*')


class Profile:
    """A column's name and a sample of its filled cells."""

    def __init__(self, name: Hashable, sample: pd.Series) -> None:
        self.name = name
        self.cells = [text[:400] for cell in column_text(sample) if (text := cell.strip())]
        self.filled = len(self.cells) / len(sample)
        self.distinct = len(set(self.cells))
        self.variety = self.distinct / max(len(self.cells), 1)

    @cached_property
    def words(self) -> float:
        """The mean number of words in a filled cell."""
        cells = self.cells[:: 1 + len(self.cells) // 200]
        total = sum(
            count_words(cell) or 0.1 * (not is_value(cell))
            for cell in cells
            if not _CODE.fullmatch(cell)
        )
        return total / max(len(cells), 1)

    @cached_property
    def dated(self) -> float:
        """The share of filled cells that can be read as dates."""
        days = parse_dates(pd.Series(self.cells[:100], dtype=object)).days
        return float(np.mean(~np.isnat(days))) if self.cells else 0

    def hint(self, *roles: str) -> float:
        """How strongly the name suggests any of the roles."""
        return max(hint(role, self.name) for role in roles)


def profile_columns(table: Table) -> list[Profile]:
    """Sample each column, from sound rows all over the table."""
    rows = np.flatnonzero(~table.damaged | table.damaged.all())
    if len(rows) > PROFILE_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(rows, PROFILE_ROWS, replace=False))
    # A mask on each column, since taking rows by number first copies an Arrow column whole.
    is_sampled = np.isin(np.arange(len(table.frame)), rows)
    return [Profile(name, column[is_sampled]) for name, column in table.frame.items()]


def as_text(column: Profile) -> float:
    """Texts are wordy and differ from each other. Product names are wordy too, but repeat."""
    if not column.words or (column.words < 12 and column.dated > 0.8):
        return 0
    score = math.sqrt(min(column.words, 100) * column.filled) * math.sqrt(column.variety)
    if is_name_of("text", column.name):
        return 6 * score
    is_about_else = column.hint("group", "person", "code", "date") and not column.hint("text")
    if is_about_else and (column.variety < 0.5 or column.words < 8):
        return 0
    if column.hint("reply", "code", "date"):
        return 0.3 * score
    if column.hint("title"):
        return 0.7 * score
    if column.hint("text"):
        return 3 * score
    return 0.4 * score if column.hint("group", "person") else score


def as_title(column: Profile) -> float:
    """A review's own title, unlike its product's, seldom repeats."""
    if not column.words or column.variety < 0.3 or column.hint("group", "person", "code"):
        return 0
    return column.hint("title") and column.hint("title") + column.hint("text")


def as_rating(column: Profile) -> float:
    """A rating is named as one, is written in stars, or runs from 1 to 5 and leans high."""
    if column.words > 6 or column.hint("tally", "code", "date", "answer"):
        return 0
    ratings = parse_ratings(pd.Series(column.cells, dtype=object))
    values = ratings.values[np.isfinite(ratings.values)]
    distinct = set(values.tolist())
    if len(values) <= 0.6 * len(column.cells) or ratings.scale.high > 100:
        return 0
    if named := column.hint("rating"):
        # "Room rating" is a part of the verdict, and "overall" the whole of it.
        is_overall = bool(column.hint("whole"))
        return named + column.filled + is_overall - 0.5 * bool(column.hint("group", "person"))
    if column.hint("group", "title", "person") or len(values) < 0.9 * len(column.cells):
        return 0
    if ratings.marked or any(cell in ("好评", "好評", "差评", "差評") for cell in column.cells):
        return 1
    is_numbering = (np.diff(values) == 1).all()
    plain = column.words < 0.1 and not is_numbering and distinct <= _STARS
    return 0.5 * bool(plain and len(distinct) > 2 and np.mean(values == 5) > 0.15)


def as_date(column: Profile) -> float:
    """Bare numbers count as dates only under a name that says so."""
    named = column.hint("date")
    if column.words > 12 or column.dated < 0.6:
        return 0
    if not named and all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in column.cells[:20]):
        return 0
    score = 1 + named + column.filled + bool(column.hint("text"))
    return 0.3 * score if column.hint("reply", "person") else score


def as_group(column: Profile) -> float:
    """A group is what the reviews are about, so each of its values has several of them."""
    named = column.hint("group")
    if column.distinct < 2 or column.filled < 0.5 or column.variety > (0.8 if named else 0.4):
        return 0
    if column.hint("person", "answer", "rating", "date", "tally", "reply"):
        return 0
    if named:
        # Of product_id, product_parent and product_title, people can read only the last.
        return named + 0.5 * (not column.hint("code")) + 0.01 * bool(column.words)
    flags = {"true", "false", "yes", "no", "y", "n", "是", "否"}
    if np.mean([is_value(cell) or cell.casefold() in flags for cell in column.cells]) > 0.8:
        return 0
    if column.hint("text", "code") or column.dated > 0.8 or column.cells[0][0] in "[{":
        return 0
    return column.filled * (1 - column.variety) * min(column.distinct, 5) / 5
