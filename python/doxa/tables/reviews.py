"""Reviews from any source: the table, and the columns that hold each part of a review."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from doxa._base import limits
from doxa._base.arrays import Floats
from doxa._base.checks import check_choice
from doxa._base.errors import InputError
from doxa._base.messages import counted, listing
from doxa.tables import columns
from doxa.tables.dates import ORDERS, Days, parse_dates
from doxa.tables.header import names_text
from doxa.tables.ratings import Scale, parse_ratings, parse_scale
from doxa.tables.read import TableLike, as_table
from doxa.tables.table import Table

# A column's name, None to pick one, or False or "none" to go without.
Wanted = Hashable

_SUITABILITY: dict[str, Callable[[columns.Profile], float]] = {
    "text": columns.as_text,
    "rating": columns.as_rating,
    "date": columns.as_date,
    "title": columns.as_title,
    "group": columns.as_group,
}


class Choice(NamedTuple):
    """The column taken for a role, or None, and a sentence that says so and how to change it."""

    column: Hashable | None
    sentence: str


@dataclass
class Reviews:
    """One entry a row in each field. A part that the table lacks is None.

    A row without a value has an empty title or group, a NaN rating, or NaT for its date.
    """

    table: Table
    texts: list[str]
    choices: dict[str, Choice] = field(default_factory=dict)
    titles: list[str] | None = None
    ratings: Floats | None = None
    scale: Scale = Scale(1, 5)  # noqa: RUF009 (a tuple, so it is safe to share)
    dates: Days | None = None
    date_order: str | None = None
    groups: list[str] | None = None

    @property
    def stars(self) -> Floats | None:
        """The ratings, stretched to run from 1 to 5."""
        low, high = self.scale
        return None if self.ratings is None else 1 + 4 * (self.ratings - low) / (high - low)

    @property
    def notes(self) -> list[str]:
        """Sentences on how the file was read and which columns were taken."""
        return [*self.table.notes, *(choice.sentence for choice in self.choices.values())]


def read_reviews(
    source: TableLike,
    *,
    text: Wanted = None,
    title: Wanted = None,
    rating: Wanted = None,
    date: Wanted = None,
    group: Wanted = None,
    scale: str | None = None,
    date_order: str | None = None,
) -> Reviews:
    """Pick and parse the columns of a path, a frame, a list of texts or a ``Table``.

    Each role takes a column's name, None to pick one, or False or ``"none"`` to go without.
    ``scale`` is written like ``"1-10"``, and ``date_order`` is ``"dmy"``, ``"mdy"`` or ``"ymd"``.

    >>> frame = pd.DataFrame({"별점": ["★★★★★", "★★"], "후기": ["배송이 빨라요", "끈이 약해요"]})
    >>> reviews = read_reviews(frame)
    >>> reviews.texts, reviews.ratings
    (['배송이 빨라요', '끈이 약해요'], array([5., 2.]))
    """
    if date_order is not None:
        check_choice("--date-order", date_order, ORDERS)
    given_scale = None if scale is None else parse_scale(scale)
    table = as_table(source)
    wanted = {"text": text, "rating": rating, "date": date, "title": title, "group": group}
    choices = _choose(table, wanted)
    if "text" not in choices:
        raise InputError(
            f"no column of {table.name} holds text; name one of "
            f"{listing(table.frame.columns)} with --text"
        )
    reviews = _read_texts(table, choices)
    if "rating" in choices:
        _add_ratings(reviews, given_scale, named=rating is not None)
    if "date" in choices:
        _add_dates(reviews, date_order)
    return reviews


def read_alike(
    table: Table, choices: dict[str, Choice], scale: Scale, date_order: str | None
) -> Reviews:
    """More rows of a table, by what ``read_reviews`` decided for others. Any part may be empty."""
    taken = {role: choice for role, choice in choices.items() if choice.column is not None}
    reviews = replace(_read_texts(table, taken), choices=choices, scale=scale)
    if "rating" in taken:
        reviews.ratings = parse_ratings(_sound_cells(table, taken["rating"].column), scale).values
    if "date" in taken:
        reviews.dates = parse_dates(_sound_cells(table, taken["date"].column), date_order).days
    return reviews


def _read_texts(table: Table, choices: dict[str, Choice]) -> Reviews:
    """The parts that need no parsing: texts, titles and groups."""
    reviews = Reviews(table, table.strings(choices["text"].column), choices)
    limits.TEXT.check(max(map(len, reviews.texts)), f"a row of {table.name}")
    if "title" in choices:
        reviews.titles = table.strings(choices["title"].column)
    if "group" in choices:
        names = table.strings(choices["group"].column)
        stripped = {name: name.strip() for name in set(names)}  # One string for all of a group.
        reviews.groups = list(map(stripped.__getitem__, names))
    return reviews


def _choose(table: Table, wanted: dict[str, Wanted]) -> dict[str, Choice]:
    named = {
        role: table.find(name)
        for role, name in wanted.items()
        if name is not None and name is not False and (name != "none" or name in table.frame)
    }
    only, *others = table.frame.columns
    is_text = not pd.api.types.is_numeric_dtype(table.frame[only]) or names_text(str(only))
    if is_text and not others and not named and wanted["text"] is None:
        return {"text": Choice(only, f"Took the only column, {only!r}, as the text.")}
    needs_picking = any(name is None for name in wanted.values())
    free = columns.profile_columns(table) if needs_picking else []
    free = [profile for profile in free if profile.name not in named.values()]
    choices = {}
    for role, suitability in _SUITABILITY.items():
        if role in named:
            choices[role] = Choice(named[role], f"Took {named[role]!r} as the {role}, as asked.")
        elif wanted[role] is None and (ranked := _rank(free, role, suitability)):
            best, *rivals = ranked
            instead = f", rather than {listing(rival.name for rival in rivals)}" if rivals else ""
            option = f"--{role} COLUMN" + ("" if role == "text" else f" or --{role} none")
            sentence = f"Took {best.name!r} as the {role}{instead}; use {option} to change that."
            choices[role] = Choice(best.name, sentence)
            free.remove(best)
    return choices


def _rank(
    profiles: list[columns.Profile], role: str, suitability: Callable[[columns.Profile], float]
) -> list[columns.Profile]:
    """The best column for a role, then up to two that come close."""
    scores = {profile: suitability(profile) for profile in profiles}
    ranked = sorted(profiles, key=scores.__getitem__, reverse=True)[:3]
    # A sample of a sparsely filled column may hold no text at all.
    unfilled = [p for p in profiles if role == "text" and not p.cells and names_text(str(p.name))]
    if unfilled and not any(scores[p] and (p.variety > 0.5 or p.hint("text")) for p in ranked):
        return unfilled[:1]
    if ranked and scores[ranked[0]] > 0:
        close = scores[ranked[0]] / (10 if role == "text" else 2)
        return ranked[:1] + [
            rival
            for rival in ranked[1:]
            if scores[rival] >= close and (role != "text" or rival.variety > 0.5 < rival.words / 5)
        ]
    return []


def _add_ratings(reviews: Reviews, scale: Scale | None, *, named: bool) -> None:
    name, sentence = reviews.choices["rating"]
    cells = _sound_cells(reviews.table, name)
    values, scale, _ = parse_ratings(cells, scale)
    distinct = np.unique(values[np.isfinite(values)])
    span = f"from {scale.low:g} to {scale.high:g}"
    if not len(distinct):
        raise InputError(f"the column {name!r} holds no ratings {span}; see --rating and --scale")
    if len(distinct) == 1 and not named:
        sentence = f"Left out the rating {name!r}, which is {distinct[0]:g} in every row."
        reviews.choices["rating"] = Choice(None, f"{sentence} Use --rating COLUMN to name one.")
        return
    sentence += f" Its scale runs {span}; use --scale to change that."
    reviews.choices["rating"] = Choice(name, sentence + _count_unread(cells, np.isnan(values)))
    reviews.ratings, reviews.scale = values, scale


def _add_dates(reviews: Reviews, order: str | None) -> None:
    name, sentence = reviews.choices["date"]
    cells = _sound_cells(reviews.table, name)
    days, guess, order = parse_dates(cells, order)
    if np.isnat(days).all():
        raise InputError(f"the column {name!r} holds no dates; see --date and --date-order")
    sentence = f"{sentence} {guess}".strip() + _count_unread(cells, np.isnat(days))
    reviews.choices["date"] = Choice(name, sentence)
    reviews.dates, reviews.date_order = days, order


def _sound_cells(table: Table, name: Hashable) -> pd.Series:
    """A damaged row may have its price under the rating, so its values are not trusted."""
    column: pd.Series = table.frame[name]
    return column.mask(table.damaged) if 0 < table.damaged.sum() < len(column) else column


def _count_unread(cells: pd.Series, missing: np.ndarray) -> str:
    unread = [text for cell in cells[missing].dropna() if (text := str(cell).strip())]
    if not unread:
        return ""
    return f" Could not read {counted(len(unread), 'value')}, such as {listing(unread[:1])}."
