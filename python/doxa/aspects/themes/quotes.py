"""The span to quote for a remark, and how well it would stand for its theme."""

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds, Floats
from doxa.aspects.reading import builtin
from doxa.aspects.reading.reader import Reading
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.aspects.themes.review_tones import ReviewTones
from doxa.aspects.themes.theme import Theme
from doxa.text.grammar import function_words
from doxa.text.tags import Tag

#: Tokens quoted on either side of a remark, where its clause runs on.
_MARGIN = 12
#: Tokens in a quote that says something, and is still read at a glance.
_IDEAL_LENGTH = 6
_RARE_SHARE = 0.01


def quote_spans(reading: Reading, firsts: Bounds, stops: Bounds) -> tuple[Bounds, Bounds]:
    """The clause around each span of tokens, without the punctuation at its ends."""
    words = reading.words
    bounds = words.typed.clauses.bounds
    lefts = np.maximum(bounds[words.clauses[firsts]], firsts - _MARGIN)
    rights = np.minimum(bounds[words.clauses[stops - 1] + 1], stops + _MARGIN)
    lefts = np.minimum(words.skip(lefts, 1, [Tag.PUNCT, Tag.CC], 3), firsts)
    return lefts, np.maximum(words.skip(rights - 1, -1, [Tag.PUNCT], 3) + 1, stops)


def typicality(
    remarks: pd.DataFrame,
    quotes: tuple[Bounds, Bounds],
    themes: list[Theme],
    tones: ReviewTones,
    words: TaggedWords,
) -> Floats:
    """From 0 to 1. A good quote names its subject, in the usual words, at a readable length.

    The strongest sentence makes a poor quote, since it is the least like the rest.
    """
    lefts, rights = quotes
    labels = remarks["quality"].cat.categories
    codes = np.array([remarks[column].cat.codes for column in ("named", "quality")])
    shares = np.full(codes.shape, _RARE_SHARE)
    for number, theme in enumerate(themes):
        # The last place takes the labels that these texts lack.
        table = np.full(len(labels) + 1, _RARE_SHARE)
        table[labels.get_indexer(pd.Index(list(theme.usual)))] = list(theme.usual.values())
        places = np.flatnonzero(remarks["theme"].to_numpy() == number)
        shares[:, places] = table[codes[:, places]]
    agrees = tones.agree(remarks["row"].to_numpy(), remarks["is_complaint"].to_numpy())
    penalties = np.log((rights - lefts) / _IDEAL_LENGTH) ** 2 - 0.35 * np.log(shares).sum(axis=0)
    penalties += 0.5 * ~agrees
    penalties += 0.1 * np.maximum(remarks["stop"] - remarks["first"] - 4, 0)
    hedges = builtin.listed("doubts") | function_words("negators")
    penalties += 0.5 * words.any_among(hedges, lefts, remarks["first"].to_numpy())
    penalties += 0.5 * words.any_among(hedges, remarks["stop"].to_numpy(), rights)
    # A clause that says several things is a poor quote for any one of them.
    clauses = pd.factorize(lefts)[0]
    penalties += 0.4 * (np.bincount(clauses)[clauses] - 1)
    return np.exp(-np.asarray(penalties, dtype=np.float64))
