"""How a text feels about one mention, from the opinions around it."""

from typing import Any

import numpy as np

from doxa._base.arrays import Bounds, Floats
from doxa.aspects.concepts import NONE
from doxa.aspects.reading import Reading
from doxa.text.lexicon import MAX_SCORE

#: Opinions considered on either side of a mention.
_NEIGHBOURS = 3
#: Tokens at which an opinion counts half.
_HALF_DISTANCE = 4
# What an opinion counts for if it is in another clause, about another thing, or faint.
_OTHER_CLAUSE, _OTHER_THING, _FAINT = 0.3, 0.3, 0.5
_ABOUT_IT = 4
#: Opinions of this weight settle the matter. Short of it, a model's score has the second weight.
_SURE, _MODEL = 2, 1


def score_spans(
    reading: Reading, firsts: Bounds, stops: Bounds, sentiment: Any
) -> tuple[Floats, Bounds]:
    """For each span, the weighted mean of its sentence's opinions, and the weightiest of them."""
    words, things, opinions = reading.words, reading.things, reading.opinions
    totals, weights, tops = (np.zeros(len(firsts)) for _ in range(3))
    best = np.full(len(firsts), NONE)
    bounds = words.typed.sentences.bounds
    sentences = np.searchsorted(bounds, firsts, side="right") - 1
    edges = np.searchsorted(opinions.firsts, bounds)
    middles = np.searchsorted(opinions.firsts, firsts)
    for step, limits in ((-1, edges[sentences] - 1), (1, edges[sentences + 1])):
        spans, near = np.arange(len(firsts)), middles - (step < 0)
        for _ in range(_NEIGHBOURS):
            is_inside = near != limits[spans]
            spans, near = spans[is_inside], near[is_inside]
            lefts, rights = firsts[spans], stops[spans]
            gaps = np.maximum(opinions.firsts[near] - rights, lefts - opinions.stops[near]).clip(0)
            weight = 1 / (1 + gaps / _HALF_DISTANCE)
            weight[words.clauses[opinions.firsts[near]] != words.clauses[lefts]] *= _OTHER_CLAUSE
            weight[opinions.is_faint[near]] *= _FAINT
            is_about = np.zeros(len(spans), dtype=np.bool_)
            for linked in (reading.targets[near], reading.partners[near]):
                has = np.flatnonzero(linked != NONE)
                is_about[has] |= (things.firsts[linked[has]] < rights[has]) & (
                    things.stops[linked[has]] > lefts[has]
                )
            weight *= np.select(
                [is_about, reading.targets[near] != NONE], [_ABOUT_IT, _OTHER_THING], 1
            )
            totals[spans] += weight * opinions.values[near]
            weights[spans] += weight
            weight *= np.abs(opinions.values[near])
            is_top = weight > tops[spans]
            tops[spans[is_top]], best[spans[is_top]] = weight[is_top], near[is_top]
            near = near + step
    if sentiment is not None:
        unsure = np.flatnonzero(weights < _SURE)
        used, places = np.unique(sentences[unsure], return_inverse=True)
        excerpts = words.typed.excerpts(
            bounds[used], bounds[used + 1], words.typed.rows[bounds[used]]
        )
        totals[unsure] += _MODEL * MAX_SCORE * sentiment.decision_function(excerpts)[places]
        weights[unsure] += _MODEL
    return (totals / np.maximum(weights, 1e-9)).round(9), best
