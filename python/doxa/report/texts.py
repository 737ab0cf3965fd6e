"""Chooses the reviews whose text goes into the page, and prepares them for the scripts."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from doxa._base.arrays import Mask

#: Characters of text in a page, which keep it small enough to mail and quick to open.
BUDGET = 4_000_000
# What a review's highlights and labels add to its length.
_OVERHEAD = 80
# Line breaks and entities that a scraper left in, and the characters that JavaScript counts twice.
_RESPELLED = re.compile(r"(?:<br ?/?>)+|&#?\w{1,8};|[\U00010000-\U0010ffff]")


def choose_held(texts: Sequence[str], examples: Iterable[Iterable[int]]) -> Mask:
    """Every review if all fit. Otherwise the examples, a rank at a time, then a random sample."""
    costs = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts)) + _OVERHEAD
    if costs.sum() <= BUDGET:
        return np.ones(len(texts), dtype=np.bool_)
    by_rank = [row for rank in zip_longest(*examples) for row in rank if row is not None]
    shuffled = np.random.default_rng(0).permutation(len(texts))
    order = pd.unique(np.concatenate([np.array(by_rank, dtype=np.intp), shuffled]))
    order = order[costs[order] <= BUDGET // 20]
    is_held = np.zeros(len(texts), dtype=np.bool_)
    is_held[order[np.cumsum(costs[order]) <= BUDGET]] = True
    return is_held


def pack_reviews(
    texts: Sequence[str], languages: pd.Series, is_held: Mask, marks: NDArray[np.int64]
) -> list[tuple[int, str, str, list[int]]]:
    """The row, language, text and marks of each held review. A mark is four numbers."""
    rows = np.flatnonzero(is_held)
    bounds = np.searchsorted(marks[:, 0], np.append(rows, len(texts))).tolist()
    tags = languages.iloc[rows].fillna("other").replace("other", "und").tolist()
    packed = []
    for row, tag, (first, stop) in zip(rows.tolist(), tags, pairwise(bounds), strict=True):
        own = marks[first:stop, 1:].copy()
        text, own[:, 1:3] = _as_shown(texts[row], own[:, 1:3])
        packed.append((row, tag, text, own.ravel().tolist()))
    return packed


def readable(text: str) -> str:
    """The text as its writer saw it."""
    return _as_shown(text, np.empty(0))[0]


def _as_shown(text: str, offsets: np.ndarray) -> tuple[str, np.ndarray]:
    """The readable text, and the offsets in that, counted in UTF-16 units.

    >>> _as_shown("😀 &#34;ok&#34;", np.array([7, 9]))
    ('😀 "ok"', array([4, 6]))
    """
    ends, shifts = [], [0]

    def respell(found: re.Match[str]) -> str:
        shown = "\n" if found[0][0] == "<" else html.unescape(found[0])
        ends.append(found.end())
        shifts.append(shifts[-1] + len(shown.encode("utf-16-le")) // 2 - len(found[0]))
        return shown

    if not text.isascii() or "<" in text or "&" in text:
        text = _RESPELLED.sub(respell, text)
    if ends:
        offsets = offsets + np.take(shifts, np.searchsorted(ends, offsets, side="right"))
    return text, offsets
