"""The input as the analysis reads it: one text a row, and what is known before tokenizing."""

import re

import numpy as np
import pandas as pd

from doxa._base.arrays import Floats
from doxa.analysis.duplicates import find_duplicates
from doxa.report.contents import VERDICTS
from doxa.tables import Reviews

# A rating is high or low once it is this far from the middle of its scale, whose ends are 1 away.
_DECIDED = 0.25


class Corpus:
    """Reviews whose titles, if any, are joined to their texts as a first line."""

    def __init__(self, reviews: Reviews) -> None:
        self.reviews = reviews
        self.texts = reviews.texts
        #: Where each row's own text starts in ``texts``.
        self.text_starts = np.zeros(len(self.texts), dtype=np.int32)
        if reviews.titles is not None:
            heads = list(map(_heading, reviews.titles, reviews.texts))
            self.texts = [head + text for head, text in zip(heads, reviews.texts, strict=True)]
            self.text_starts[:] = list(map(len, heads))
        #: Lengths in UTF-8, in which a word costs about the same in all three languages.
        self.sizes = np.array([len(text.strip().encode(errors="replace")) for text in self.texts])
        stars = reviews.stars
        #: Ratings from -1 to 1, or NaN.
        self.ratings: Floats = np.full(len(self), np.nan) if stars is None else (stars - 3) / 2
        self.facts = self._facts()
        self.is_duplicate = find_duplicates(self.texts, self.sizes, self.facts, reviews.table.frame)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def products(self) -> list[str]:
        """The names of the groups."""
        return self.facts["group"].cat.categories.tolist() if "group" in self.facts else []

    @property
    def columns(self) -> dict[str, str]:
        """The name of the column that was taken for each role."""
        choices = self.reviews.choices.items()
        return {role: str(choice.column) for role, choice in choices if choice.column is not None}

    def _facts(self) -> pd.DataFrame:
        """Those of group, date, rating and verdict that the input has."""
        reviews, facts = self.reviews, pd.DataFrame(index=pd.RangeIndex(len(self)))
        if reviews.groups is not None:
            # pandas cannot hold a lone surrogate in a label.
            groups = [name.encode(errors="replace").decode() or None for name in reviews.groups]
            facts["group"] = pd.Categorical(groups)
        if reviews.dates is not None:
            facts["date"] = reviews.dates
        if reviews.ratings is not None:
            facts["rating"] = reviews.ratings
            edges = [-np.inf, -_DECIDED, _DECIDED - 1e-9, np.inf]
            facts["verdict"] = pd.cut(self.ratings, edges, labels=VERDICTS)
        return facts


def _heading(title: str, text: str) -> str:
    """Shops fill in a missing title with the text's first words, which must not count twice."""
    opening, text = title.strip().rstrip(".… "), text.lstrip()
    if not text.startswith(opening):
        return f"{title}\n"
    is_cut_short = title.rstrip().endswith(("...", "…"))
    # "No" does not repeat "Nothing works".
    splits_word = re.fullmatch("[A-Za-z]{2}", opening[-1:] + text[len(opening) :][:1])
    return f"{title}\n" if splits_word and not is_cut_short else ""
