"""How a text feels about one mention, from the opinions around it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from doxa._base.arrays import Bounds, Floats, Mask
from doxa.aspects.reading.opinions import CLEAR, FAINT
from doxa.aspects.reading.positions import NONE
from doxa.aspects.reading.reader import Reading
from doxa.sentiment.cues import listed
from doxa.text.grammar import function_words

if TYPE_CHECKING:
    from doxa.sentiment.analyzer import SentimentAnalyzer

#: Opinions considered on either side of a mention.
_NEIGHBOURS = 3
#: Tokens at which an opinion counts half.
_HALF_DISTANCE = 4
# What an opinion counts for if it is in another clause, about another thing, or faint.
_OTHER_CLAUSE, _OTHER_THING, _IF_FAINT = 0.3, 0.3, 0.5
_ABOUT_IT = 4
#: Blame is rarer than praise, and so says more (Taboada et al. 2011).
_BLAME = 2
#: What lies beyond a "but" is the opposite of what lies before it.
_BEYOND_CONTRAST = -0.5
#: A text of more sentences than this has room to narrate, so one with no opinion word is neutral.
_SHORT = 4


def score_spans(
    reading: Reading, firsts: Bounds, stops: Bounds, sentiment: SentimentAnalyzer | None
) -> tuple[Floats, Bounds]:
    """For each span, the weighted mean of its sentence's opinions, and the weightiest of them."""
    tokens, opinions = reading.words.typed, reading.opinions
    totals, weights, tops = (np.zeros(len(firsts)) for _ in range(3))
    best = np.full(len(firsts), NONE)
    sentences = np.searchsorted(tokens.sentences.bounds, firsts, side="right") - 1
    edges = np.searchsorted(opinions.firsts, tokens.sentences.bounds)
    middles = np.searchsorted(opinions.firsts, firsts)
    contrasts = np.flatnonzero(tokens.among(listed("contrast"))[tokens.ids])
    sides, opinion_sides = (np.searchsorted(contrasts, at) for at in (firsts, opinions.firsts))
    for step, limits in ((-1, edges[sentences] - 1), (1, edges[sentences + 1])):
        spans, near = np.arange(len(firsts)), middles - (step < 0)
        for _ in range(_NEIGHBOURS):
            is_inside = near != limits[spans]
            spans, near = spans[is_inside], near[is_inside]
            if not len(spans):
                break
            is_about = _is_about(reading, near, firsts[spans], stops[spans])
            weight = _weigh(reading, near, firsts[spans], stops[spans], is_about)
            is_beyond = (sides[spans] != opinion_sides[near]) & ~is_about
            values = opinions.values[near] * np.where(is_beyond, _BEYOND_CONTRAST, 1)
            totals[spans] += weight * values
            weights[spans] += weight
            is_top = (weight * np.abs(values) > tops[spans]) & ~is_beyond
            tops[spans[is_top]] = (weight * np.abs(values))[is_top]
            best[spans[is_top]] = near[is_top]
            near = near + step
    scores = np.divide(totals, weights, out=totals, where=weights > 0).round(9)
    if sentiment is not None:
        n_sentences = np.diff(np.searchsorted(tokens.sentences.bounds, tokens.bounds))
        is_open = (weights == 0) & (n_sentences <= _SHORT)[tokens.rows[firsts]]
        if is_open.any():
            scores[is_open] = _guess(reading, sentences[is_open], sentiment)
    return scores, best


def _is_about(reading: Reading, numbers: Bounds, firsts: Bounds, stops: Bounds) -> Mask:
    """Whether each of these opinions is about a thing that overlaps its span."""
    is_about = np.zeros(len(numbers), dtype=np.bool_)
    for linked in (reading.targets[numbers], reading.partners[numbers]):
        has = np.flatnonzero(linked != NONE)
        lefts, rights = reading.things.firsts[linked[has]], reading.things.stops[linked[has]]
        is_about[has] |= (lefts < stops[has]) & (rights > firsts[has])
    return is_about


def _weigh(
    reading: Reading, numbers: Bounds, firsts: Bounds, stops: Bounds, is_about: Mask
) -> Floats:
    opinions, clauses = reading.opinions, reading.words.clauses
    lefts, rights = opinions.firsts[numbers], opinions.stops[numbers]
    weights: Floats = 1 / (1 + np.maximum(lefts - stops, firsts - rights).clip(0) / _HALF_DISTANCE)
    weights[clauses[lefts] != clauses[firsts]] *= _OTHER_CLAUSE
    weights[opinions.is_faint[numbers]] *= _IF_FAINT
    weights[opinions.values[numbers] < 0] *= _BLAME
    weights[is_about] *= _ABOUT_IT
    weights[~is_about & (reading.targets[numbers] != NONE)] *= _OTHER_THING
    return weights


def _guess(reading: Reading, sentences: Bounds, sentiment: SentimentAnalyzer) -> Floats:
    """Scores for sentences with no opinion word. What "didn't" happen was mostly meant to."""
    tokens = reading.words.typed
    used, places = np.unique(sentences, return_inverse=True)
    firsts, stops = tokens.sentences.bounds[used], tokens.sentences.bounds[used + 1]
    excerpts = tokens.excerpts(firsts, stops, tokens.rows[firsts])
    labels, scores, _ = sentiment.judge(excerpts)
    negators = excerpts.documents.keep(tokens.among(function_words("negators"))[excerpts.ids])
    undecided = np.where(np.diff(negators.bounds) > 0, -FAINT, 0)
    return np.where(labels == "neu", undecided, CLEAR * scores)[places]
