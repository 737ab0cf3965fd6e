"""Ratings on any scale: 4, "4,5", "4 out of 5", "★★★★☆", "五星", "8점"."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from doxa._base.arrays import Floats
from doxa._base.errors import InputError
from doxa.tables.cells import cell_text, column_text, to_arrow

_NUMBER = r"-?\d{1,9}(?:[.,]\d+)?(?:e[-+]?\d{1,2})?"
_OUT_OF = re.compile(
    rf"({_NUMBER})\s*(?:stars?|分|星|점)?\s*(?:/|out of|of)\s*({_NUMBER})(?![\d/])"
)
_TOP_FIRST = re.compile(rf"({_NUMBER})\s*(?:점 만점에|점 중|개 중|分满分|颗星中的)\s*({_NUMBER})")
_ALONE = re.compile(rf"[^\d#]{{0,12}}?({_NUMBER})\D{{0,30}}")
_STAR_WORD = re.compile(r"stars?|星|별|[★⭐]")
_NUMERALS = {
    word: str(number)
    for words in ("one two three four five", "一 二 三 四 五")
    for number, word in enumerate(words.split(), 1)
} | {"两": "2", "兩": "2"}
_NUMERAL = re.compile(rf"^({'|'.join(_NUMERALS)})(?=[ -]?stars?|[颗顆]?[星分]|$)")
# Verdicts, by the stars that they stand for.
_VERDICTS = {
    verdict.replace("_", " "): stars
    for stars, verdicts in enumerate(
        (
            """terrible awful very_poor very_bad very_dissatisfied negative neg no false
            not_recommended 👎 差评 差評 很差 非常不满意 非常不滿意 부정 비추천 매우_불만족""",
            "poor bad dissatisfied 较差 差 不满意 不滿意 불만족 별로",
            "average fair ok okay neutral neu 中评 中評 一般 还行 普通 중립 보통",
            "good very_good satisfied 推荐 好 满意 滿意 만족 좋음",
            """excellent great very_satisfied positive pos yes true recommended 👍
            好评 好評 力荐 很好 非常满意 非常滿意 긍정 추천 매우_만족 최고""",
        ),
        1,
    )
    for verdict in verdicts.split()
}
# The share of ratings that a scale must hold. The rest are slips, or codes such as 99.
COVERAGE = 0.97
# Fewer ratings out of ten may stay under 8 by chance.
_ENOUGH_FOR_SEVEN = 20


class Scale(NamedTuple):
    """The worst and the best rating."""

    low: float
    high: float


class Ratings(NamedTuple):
    """A column's ratings, NaN where there is none. ``marked`` means that cells say "stars"."""

    values: Floats
    scale: Scale
    marked: bool


def parse_scale(scale: str) -> Scale:
    """Read a scale written like ``1-10``."""
    ends = re.fullmatch(r"(-?\d+(?:\.\d+)?) *(?:-|to|\.\.) *(\d+(?:\.\d+)?)", str(scale).strip())
    if not ends or float(ends[1]) >= float(ends[2]):
        raise InputError(f"--scale must run from worst to best, such as 1-10, got {scale!r}")
    return Scale(float(ends[1]), float(ends[2]))


def parse_ratings(column: pd.Series, scale: Scale | None = None) -> Ratings:
    """Read a column of ratings, and work out their scale unless it is given.

    >>> parse_ratings(pd.Series(["4,5", "2 out of 5", "★★★☆☆", "n/a"])).values
    array([4.5, 2. , 3. , nan])
    """
    if column.dtype == object:
        column = pd.Series(to_arrow(column_text(column)), dtype="str")
    codes, distinct = pd.factorize(column)
    cells = [unicodedata.normalize("NFKC", cell_text(cell)[:80]).casefold() for cell in distinct]
    # A missing value has the code -1, and so takes this last entry.
    parsed = np.array([*map(_parse, cells), (np.nan, np.nan)])[codes]
    values, tops = parsed[:, 0], parsed[:, 1]
    stated = Counter(tops[tops > 0].tolist())
    if stated:
        top = stated.most_common(1)[0][0]
        values = np.where(tops > 0, values * top / np.where(tops > 0, tops, 1), values)
        scale = scale or Scale(0 if top == 100 or (values < 1).any() else 1, top)
    if scale is None or scale.low >= scale.high:
        scale = _find_scale(values[np.isfinite(values)])
    values = np.where((values >= scale.low) & (values <= scale.high), values, np.nan)
    marked = sum(bool(_STAR_WORD.search(cell) or " out of " in cell) for cell in cells)
    return Ratings(values, scale, marked > len(cells) / 2)


def _parse(cell: str) -> tuple[float, float]:
    """A rating, and the top of its scale if the cell says it."""
    cell = _NUMERAL.sub(lambda word: _NUMERALS[word[1]], cell.strip())
    if found := _TOP_FIRST.search(cell):
        return _number(found[2]), _number(found[1])
    if (found := _OUT_OF.search(cell)) and cell.count("/") < 2:
        return _number(found[1]), _number(found[2])
    if re.fullmatch(r"[★⭐🌟*☆\ufe0f ]+(1⁄2)?", cell):
        full = sum(map(cell.count, "★⭐🌟*"))
        return (full or cell.count("☆")) + 0.5 * ("⁄" in cell), np.nan
    if found := _ALONE.fullmatch(cell):
        return _number(found[1]) + 0.5 * cell.endswith("半"), 100 if "%" in cell else np.nan
    return _VERDICTS.get(cell, np.nan), np.nan


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))


def _find_scale(values: Floats) -> Scale:
    """The narrowest usual scale that holds nearly all the values."""
    if not len(values):
        return Scale(1, 5)
    strays = max(int((1 - COVERAGE) * len(values)), 1 if len(values) >= 10 else 0)
    ordered = np.sort(values)
    low, high = ordered[strays], ordered[-1 - strays]
    if low < 0 and high <= -low:
        return Scale(float(low), float(-low))
    if ordered[-1] <= 1 and ordered[0] < 1:
        return Scale(0, 1)
    # A few ratings just above a scale are no slips: they show that it is a longer one.
    high = ordered[ordered <= (10 if high <= 10 else 100 if high <= 100 else high)].max()
    if high == 50 and not (values % 5).any():
        return Scale(10, 50)
    if high > 10:
        return Scale(0, max(100, float(high)))
    is_seven = high <= 7 and len(values) >= _ENOUGH_FOR_SEVEN and ordered[0] >= 1
    top = 5 if high <= 5 else 7 if is_seven else 10
    if ((values > 0) & (values < 1)).any():
        return Scale(0, top)
    # Shops that count five stars write 0 for a review that gave none.
    return Scale(0 if top == 10 and (values == 0).any() else 1, top)
