"""Themes of complaint and praise."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Bounds
from doxa._base.checks import check_choice
from doxa._base.files import PathLike
from doxa.aspects.reading import builtin
from doxa.aspects.reading.reader import Reading, Source, least_support, read
from doxa.aspects.reading.spelling import words_of
from doxa.aspects.themes.edits import apply_edits, read_edits
from doxa.aspects.themes.grouping import assign, discover
from doxa.aspects.themes.naming import Namer, describe
from doxa.aspects.themes.quotes import quote_spans, typicality
from doxa.aspects.themes.remarks import find_remarks, unexplained, with_words
from doxa.aspects.themes.review_tones import ReviewTones
from doxa.aspects.themes.subjects import SubjectCounts
from doxa.aspects.themes.theme import KINDS, NO_THEME, Theme
from doxa.text.grammar import LANGUAGES

#: Of each kind. A longer list is not read.
MOST_THEMES = 40
#: Long reviews hit on any subject by chance, so they count as several of this length.
_TOKENS_IN_A_REVIEW = 60


class ThemeMiner(BaseEstimator):
    """Find what reviews complain of and what they praise, with no labels.

    Parameters
    ----------
    edits : path, optional
        A TOML file that renames, merges, pins, hides or adds themes.
    ignore : list of str, optional
        Names of the products, whose words are no subject of a theme.
    language : {"auto", "en", "zh", "ko"}, default="auto"
        The language of the themes' names. "auto" takes that of most reviews.
    n_jobs : int, default=-1
        Threads. They never change the result.

    Attributes
    ----------
    themes_ : list of Theme
        Complaints, then praises: the pinned first, then those that most reviews raise.
    loaded_ : list of str
        SubjectCounts, such as refunds, whose mere mention in a low review is a complaint.
    parts_ : list of str
        Nouns, such as "zip", whose faults are their own theme rather than part of a broad one.
    unmatched_ : list of str
        Names in ``edits`` that stand for no theme of this corpus.

    Examples
    --------
    >>> reviews = ["Way overpriced.", "Too expensive, but tasty.", "The price is too high."]
    >>> [theme.name for theme in ThemeMiner().fit(reviews).themes_]
    ['High price']
    """

    def __init__(
        self,
        *,
        edits: PathLike | None = None,
        ignore: Sequence[str] | None = None,
        language: str = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.edits = edits
        self.ignore = ignore
        self.language = language
        self.n_jobs = n_jobs

    def fit(
        self, texts: Source, ratings: ArrayLike | None = None, scores: ArrayLike | None = None
    ) -> Self:
        """Learn the themes.

        ``ratings`` run from -1 for the lowest to 1 for the highest, with NaN where there is none.
        ``scores`` are a sentiment model's, and stand in for missing ratings.
        """
        check_choice("language", self.language, ("auto", *LANGUAGES))
        edits = [] if self.edits is None else read_edits(self.edits)
        reading = read(texts, self.n_jobs)
        tones = ReviewTones(reading, ratings, scores)
        least = least_support(max(len(reading), len(reading.words.tags) // _TOKENS_IN_A_REVIEW))
        remarks = find_remarks(reading, tones)
        subjects = SubjectCounts(reading, tones, remarks, words_of(self.ignore))
        self.loaded_, self.parts_ = subjects.loaded(remarks, least), subjects.parts(remarks, least)
        remarks = self._settle(remarks)
        themes = [theme for kind in KINDS for theme in discover(remarks, kind, subjects, least)]
        found = _largest(themes, remarks.assign(theme=assign(remarks, themes)), least, MOST_THEMES)
        language = _main_language(reading) if self.language == "auto" else self.language
        named = Namer(reading, language, subjects.products).name_all(found, remarks)
        self.themes_, self.unmatched_ = apply_edits(named, edits)
        remarks = self._assign(reading, tones, remarks)
        final = _largest(self.themes_, remarks)
        describe(final, remarks, reading)
        self.themes_ = [theme for theme, _ in final]
        return self

    def extract(
        self, texts: Source, ratings: ArrayLike | None = None, scores: ArrayLike | None = None
    ) -> pd.DataFrame:
        """A line for each clause that complains or praises, and each theme that it raises.

        ``start`` and ``end`` are the offsets of the clause, and ``focus_start`` and ``focus_end``
        those of the telling words. ``kind`` is "complaint" or "praise". ``theme`` is a position
        in ``themes_``, or -1 if no theme fits. The higher ``typicality``, the better the quote.
        A review with a low rating and no complaint in its words gets a line with no theme.
        """
        check_is_fitted(self)
        reading = read(texts, self.n_jobs)
        tones = ReviewTones(reading, ratings, scores)
        remarks = self._assign(reading, tones, self._settle(find_remarks(reading, tones)))
        remarks = pd.concat([remarks, unexplained(reading, tones, remarks)], ignore_index=True)
        firsts, stops = remarks["first"].to_numpy(), remarks["stop"].to_numpy()
        lefts, rights = quote_spans(reading, firsts, stops)
        tokens = reading.words.typed
        mentions = pd.DataFrame(
            {
                "row": remarks["row"],
                "start": tokens.starts[lefts],
                "end": tokens.ends[rights - 1],
                "focus_start": tokens.starts[firsts],
                "focus_end": tokens.ends[stops - 1],
                "kind": pd.Categorical.from_codes(
                    np.where(remarks["is_complaint"], 0, 1), pd.Index(KINDS)
                ),
                "theme": remarks["theme"],
                "typicality": typicality(
                    remarks, (lefts, rights), self.themes_, tones, reading.words
                ),
            }
        )
        clauses = (
            reading.words.clauses[firsts].astype(np.intp) * 2 + remarks["is_complaint"].to_numpy()
        )
        return mentions.iloc[_one_per_clause(clauses, mentions)].reset_index(drop=True)

    def _settle(self, remarks: pd.DataFrame) -> pd.DataFrame:
        """Drop the mentions that are no complaint, and give each part its own faults."""
        remarks = remarks[(remarks["quality"] != "") | remarks["subject"].isin(self.loaded_)]
        # A storage basket is a basket, if baskets are spoken of.
        named = remarks["named"].mask(remarks["head"].isin(self.parts_), remarks["head"])
        is_own = remarks["subject"] == remarks["named"]
        is_fault = remarks["subject"].isin(builtin.listed_concepts("part_concepts"))
        is_fault &= remarks["is_complaint"] & named.isin(self.parts_)
        return remarks.assign(
            named=named, subject=remarks["subject"].mask(is_own | is_fault, named)
        )

    def _assign(self, reading: Reading, tones: ReviewTones, remarks: pd.DataFrame) -> pd.DataFrame:
        """The remarks with their themes, and a remark for each use of the user's own words."""
        parts = [remarks.assign(theme=assign(remarks, self.themes_))]
        for number, theme in enumerate(self.themes_):
            if theme.words:
                parts.append(with_words(reading, tones, remarks, theme).assign(theme=number))
        return pd.concat(parts, ignore_index=True)


def _main_language(reading: Reading) -> str:
    languages = reading.words.typed.languages
    return max(LANGUAGES, key=lambda language: np.count_nonzero(languages == language))


def _largest(
    themes: list[Theme], remarks: pd.DataFrame, least: int = 0, most: int | None = None
) -> list[tuple[Theme, Bounds]]:
    """The themes to keep, in their order, each with its lines of the remarks."""
    places = remarks.groupby("theme").indices
    counts = remarks.drop_duplicates(["row", "theme"])["theme"].value_counts().to_dict()
    order = sorted(
        (number for number in range(len(themes)) if counts.get(number, 0) >= least),
        key=lambda number: (not themes[number].pinned, -counts.get(number, 0), themes[number].key),
    )
    kept = [
        number for kind in KINDS for number in [n for n in order if themes[n].kind == kind][:most]
    ]
    return [(themes[number], np.asarray(places.get(number, []), np.intp)) for number in kept]


def _one_per_clause(clauses: Bounds, mentions: pd.DataFrame) -> Bounds:
    """In reading order, each clause's best line for each theme, or its best line with no theme."""
    themes = mentions["theme"].to_numpy()
    order = np.lexsort((-mentions["typicality"].to_numpy(), -themes, clauses))
    is_first = np.diff(clauses[order], prepend=-1) != 0
    is_new = (np.diff(themes[order], prepend=-1) != 0) & (themes[order] != NO_THEME)
    return order.compress(is_first | is_new)
