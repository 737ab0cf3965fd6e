"""Remarks that rest on no opinion word: on the user's own words, or on a low rating alone."""

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects import concepts
from doxa.aspects.leanings import Leanings
from doxa.aspects.reading import Reading
from doxa.aspects.theme import NO_THEME, Theme
from doxa.text.phrases import PhraseFinder


def with_words(
    reading: Reading, leanings: Leanings, remarks: pd.DataFrame, theme: Theme
) -> pd.DataFrame:
    """Uses of a theme's words, unless their clause or else their review says otherwise."""
    words, is_complaint = reading.words, theme.kind == "complaint"
    firsts, stops, _ = PhraseFinder(concepts.spell_all(theme.words)).find(words.tokens)
    clauses, judged = words.clauses[firsts], words.clauses[remarks["first"]]
    agrees = remarks["is_complaint"].to_numpy() == is_complaint
    opposes = leanings.is_top if is_complaint else leanings.is_low
    is_opposed = np.isin(clauses, judged[~agrees]) | opposes[words.typed.rows[firsts]]
    is_kept = np.isin(clauses, judged[agrees]) | ~is_opposed
    return _spans(reading, remarks, firsts[is_kept], stops[is_kept], is_complaint)


def unexplained(reading: Reading, leanings: Leanings, remarks: pd.DataFrame) -> pd.DataFrame:
    """The first clause of each review with a low rating and no complaint found in its words."""
    tokens = reading.words.typed
    is_unexplained = (leanings.ratings < 0) & (np.diff(tokens.bounds) > 0)
    is_unexplained[remarks["row"][remarks["is_complaint"]]] = False
    firsts = tokens.bounds[:-1][is_unexplained]
    stops = tokens.clauses.bounds[reading.words.clauses[firsts] + 1]
    return _spans(reading, remarks, firsts, stops, is_complaint=True)


def _spans(
    reading: Reading, like: pd.DataFrame, firsts: Bounds, stops: Bounds, is_complaint: bool
) -> pd.DataFrame:
    blank = pd.Series("", index=range(len(firsts)), dtype=like["named"].dtype)
    return pd.DataFrame(
        {
            "row": reading.words.typed.rows[firsts],
            "first": firsts,
            "stop": stops,
            "is_complaint": is_complaint,
            "named": blank,
            "quality": blank,
            "theme": NO_THEME,
        }
    )
