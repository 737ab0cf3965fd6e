"""Dates in their usual spellings, to the day, as the writer's own clock showed them."""

import datetime
import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from doxa.tables.cells import column_text, to_arrow

Days = NDArray[np.datetime64]

ORDERS = {"mdy": "month first", "dmy": "day first", "ymd": "year first"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_TIME = r"T?\d?\d:\d\d(:\d\d([.,]\d+)?)?( ?([AaPp][Mm]|Z|[+-]\d\d:?\d\d))?"
_PLAIN = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        r"(?P<y>\d{4}|\d\d) ?[年년] ?(?P<m>\d\d?) ?[月월](?: ?(?P<d>\d\d?))?",
        r"(?P<y>\d{4})[-/.] ?(?P<m>\d\d?)[-/.] ?(?P<d>\d\d?)",
        r"^(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)(?:t?\d{6}z?)?$",
        r"^(?P<y>\d{4})[-/](?P<m>\d\d?)$",
        rf"(?P<y>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
        rf"{_DAY}(?: of)?[-/. ]*{_MONTH}[-/, ]*(?P<y>\d{{4}}|\d\d)",
        rf"{_MONTH}[-/ ]*{_DAY}[-/, ]+(?:[a-z]{{3}} )?(?P<y>\d{{4}}|\d\d)",
        rf"{_MONTH}[-, ]+(?P<y>\d{{4}})",
    )
]
_AMBIGUOUS = re.compile(r"(?<![\d.])(\d\d?)([-/. ]) ?(\d\d?)[-/.,] ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


class Dates(NamedTuple):
    """A column's days, NaT where there is none, and a sentence if their order was a guess."""

    days: Days
    guess: str = ""
    #: The order that was taken, if any date needed one.
    order: str | None = None


def parse_dates(column: pd.Series, order: str | None = None) -> Dates:
    """Read a column of dates. One order of day, month and year holds for all of it.

    >>> parse_dates(pd.Series(["2020年1月2日", "31-Jul-18", "13/02/2021", "01/02/2021"])).days
    array(['2020-01-02', '2018-07-31', '2021-02-13', '2021-02-01'],
          dtype='datetime64[D]')
    """
    if column.dtype.kind == "M":
        return Dates(column.dt.tz_localize(None).to_numpy().astype("datetime64[D]"))
    if pd.api.types.is_numeric_dtype(column) and column.dtype.kind != "b":
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        # Seconds make every value distinct, and each distinct value is parsed in Python.
        step = np.select([numbers > 1e13, numbers > 1e11, numbers > 1e8], [1, 864e5, 86400], 1)
        column = pd.Series(np.floor(numbers / step) * step)
    elif column.dtype == "str":
        column = column.str.replace(_TIME, "", regex=True)
    else:
        return parse_dates(pd.Series(to_arrow(column_text(column)), dtype="str"), order)
    codes, distinct = pd.factorize(column)
    cells = [_normalize(cell) for cell in column_text(pd.Series(distinct))]
    days = np.array([*map(_parse_plain, cells), None], dtype="datetime64[D]")
    unsure = {
        at: found
        for at in np.flatnonzero(np.isnat(days[:-1])).tolist()
        if (found := _AMBIGUOUS.search(cells[at]))
    }
    guess = ""
    if unsure:
        days[list(unsure)], guess, order = _parse_ambiguous(list(unsure.values()), order)
    return Dates(days[codes], guess, order)


def _normalize(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:100]).casefold().split())


def _day(year: str, month: str, day: str | None) -> datetime.date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900
    try:
        month_number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        found = datetime.date(number, month_number, int(day or 1))
    except ValueError:
        return None
    # Databases write the years 1 and 9999 for "no date".
    return found if 1900 < found.year < 2200 else None


def _parse_plain(cell: str) -> datetime.date | None:
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", cell):
        return _SPREADSHEET_EPOCH + datetime.timedelta(int(cell[:5]))
    if unix := re.fullmatch(r"([12]\d{9}|[6-9]\d{8})(\d{3})?(\.\d+)?", cell):
        return datetime.datetime.fromtimestamp(int(unix[1]), datetime.UTC).date()
    for pattern in _PLAIN:
        if found := pattern.search(cell):
            return _day(found["y"], found["m"], found.groupdict().get("d"))
    return None


def _parse_ambiguous(cells: list[re.Match[str]], order: str | None) -> Dates:
    """Read dates like 01/02/2024 in the order that makes the most of them real days."""
    readings = {}
    for candidate in [order] if order else ORDERS:
        parts = [dict(zip(candidate, cell.group(1, 3, 4), strict=True)) for cell in cells]
        days = [_day(part["y"], part["m"], part["d"]) for part in parts]
        readings[candidate] = np.array(days, dtype="datetime64[D]")
    failures = {candidate: int(np.isnat(days).sum()) for candidate, days in readings.items()}
    possible = [
        candidate for candidate in readings if failures[candidate] == min(failures.values())
    ]
    if cells[0][2] in ".-":
        possible.sort(key=lambda candidate: candidate != "dmy")
    if "ymd" in possible and _is_likelier(readings["ymd"], readings[possible[0]]):
        possible.sort(key=lambda candidate: candidate != "ymd")
    best, *others = possible
    rivals = [o for o in others if not np.array_equal(readings[o], readings[best], equal_nan=True)]
    if not rivals:
        return Dates(readings[best], "", best)
    guess = (
        f"Dates such as {cells[0][0]} were read {ORDERS[best]}, but could be {ORDERS[rivals[0]]}; "
        f"use --date-order {rivals[0]} if they are."
    )
    return Dates(readings[best], guess, best)


def _is_likelier(days: Days, rivals: Days) -> bool:
    """Mistaking the day for the year scatters reviews over decades, or moves them far back."""
    own, theirs = (
        np.unique(some[~np.isnat(some)].astype("datetime64[Y]")).astype(int)
        for some in (days, rivals)
    )
    return bool(len(own) < len(theirs) and own[0] - np.ptp(own) > theirs[0] - np.ptp(theirs))
