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
    firsts, stops = remarks["first"].to_numpy(), remarks["stop"].to_numpy()
    shares = _usual_shares(remarks, themes)
    agrees = tones.agree(remarks["row"].to_numpy(), remarks["is_complaint"].to_numpy())
    penalties = np.log((rights - lefts) / _IDEAL_LENGTH) ** 2 - 0.35 * np.log(shares).sum(axis=0)
    penalties += 0.5 * ~agrees
    penalties += 0.1 * np.maximum(stops - firsts - 4, 0)
    hedges = builtin.listed("doubts") | function_words("negators")
    penalties += 0.5 * words.any_among(hedges, lefts, firsts)
    penalties += 0.5 * words.any_among(hedges, stops, rights)
    # A clause that says several things is a poor quote for any one of them.
    clauses = pd.factorize(lefts)[0]
    penalties += 0.4 * (np.bincount(clauses)[clauses] - 1)
    return np.exp(-np.asarray(penalties, dtype=np.float64))


def _usual_shares(remarks: pd.DataFrame, themes: list[Theme]) -> Floats:
    """How usual each remark's thing is in its theme, and in a second row its quality."""
    usual = sorted({label for theme in themes for label in theme.usual})
    # The last row is for no theme, and the last column for labels that are usual in none.
    table = np.full((len(themes) + 1, len(usual) + 1), _RARE_SHARE)
    for shares, theme in zip(table, themes, strict=False):
        shares[:-1] = [theme.usual.get(label, _RARE_SHARE) for label in usual]
    columns = pd.Index(usual, dtype=object).get_indexer(remarks["quality"].cat.categories)
    codes = np.array([remarks[name].cat.codes for name in ("named", "quality")])
    return np.asarray(table[remarks["theme"].to_numpy(), columns[codes]])
