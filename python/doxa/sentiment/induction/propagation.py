"""A lexicon from PolarityRank on a word graph."""

from collections.abc import Collection, Mapping

import numpy as np
from sklearn.linear_model import LogisticRegression

from doxa._base.arrays import Floats, Mask, Matrix
from doxa._base.run import Run
from doxa.sentiment.induction.graphs import Graphs, degrees
from doxa.sentiment.induction.lexicons import explained_lexicon
from doxa.sentiment.induction.spelling import stem
from doxa.sentiment.rank import WORD_DAMPING, rank_words
from doxa.text.lexicon import MAX_SCORE, Lexicon

#: A word seen this often is half trusted.
_HALF_TRUST = 20
#: At most this many words, and this share of all, are promoted to seeds of each pole.
_MOST_PROMOTED, _SHARE_PROMOTED = 400, 0.07
#: What the promoted words weigh together, against the given seeds.
_PROMOTED_WEIGHT = 3
#: With fewer words than this, their median says little about where neutral lies.
_MANY_WORDS = 200
#: Among this many of the most salient words, a stem's later words keep this share of salience.
_MOST_SHOWN, _RELATIVE = 500, 0.3


def propagate(
    graphs: Graphs,
    names: Collection[str],
    seeds: Mapping[str, float],
    reseedings: int,
    run: Run,
) -> Lexicon:
    """Score every word that the seeds reach. The seeds keep their own scores.

    Twenty seeds touch few words directly, so after each round the clearest opinion words join them.
    """
    words, graph = graphs.words, graphs.combine(names)
    given = words.values_of(seeds)
    trust = words.counts / (words.counts + _HALF_TRUST)
    likeness = _likeness_to_seeds(graphs.slots, given != 0, trust)
    strengths = first_strengths = _balanced(given * np.sqrt(words.counts))
    for done in range(reseedings + 1):
        lean, flows, reached = _rank(graph, strengths, run)
        if done < reseedings:
            promoted = _extremes(lean * trust * likeness) * words.counts**0.25
            strengths = first_strengths + _PROMOTED_WEIGHT * _balanced(promoted)

    # Orientations in a dense graph are all small, so they are stretched over the lexicon's range.
    scale = np.percentile(np.abs(lean[reached]), 98) or 1
    scores = np.where(given != 0, given, MAX_SCORE * np.tanh(lean / scale * trust**0.25))
    salience = np.maximum(lean * np.sign(scores), 0) / scale * trust * likeness**2
    _demote_relatives(salience, words.terms)
    seeded = {words.terms[node] for node in np.flatnonzero(given).tolist()}
    flows /= degrees(graph)
    return explained_lexicon(words.terms, scores, salience, seeded, graph, flows, reached)


def _rank(graph: Matrix, strengths: Floats, run: Run) -> tuple[Floats, Floats, Mask]:
    """How each word leans by its neighbours alone, what it passes on, and whether it is reached."""
    ranks = rank_words(graph, strengths, run)
    # Without its own seed's share, a promoted word cannot vouch for itself.
    own = (1 - WORD_DAMPING) * len(strengths) * _balanced(strengths)
    difference, received = ranks.positive - ranks.negative, ranks.strength - np.abs(own)
    is_linked = ranks.reached & (np.diff(graph.indptr) > 0) & (received > 0)
    lean = np.where(
        own != 0, (difference - own) / np.where(is_linked, received, 1), ranks.orientation
    )
    linked = lean[is_linked]
    neutral = np.median(linked) * len(linked) / (len(linked) + _MANY_WORDS) if len(linked) else 0
    return (lean - neutral) * is_linked, difference - neutral * ranks.strength, ranks.reached


def _balanced(strengths: Floats) -> Floats:
    """Signed strengths, scaled so that each pole sums to 1."""
    totals = np.where(strengths > 0, strengths.clip(0).sum(), -strengths.clip(max=0).sum())
    return np.asarray(strengths / np.where(totals > 0, totals, 1))


def _extremes(values: Floats) -> Floats:
    """The values, with all but the highest and the lowest set to zero."""
    count = min(_MOST_PROMOTED, int(_SHARE_PROMOTED * len(values)))
    extremes = values.copy()
    extremes[np.argsort(values, kind="stable")[count : len(values) - count]] = 0
    return extremes


def _demote_relatives(salience: Floats, terms: list[str]) -> None:
    """A list that shows "disappointed" has no need of "disappointing"."""
    seen = set()
    for node in np.argsort(-salience, kind="stable")[:_MOST_SHOWN].tolist():
        if (family := stem(terms[node])) in seen:
            salience[node] *= _RELATIVE
        seen.add(family)


def _likeness_to_seeds(slots: Matrix, is_seed: Mask, trust: Floats) -> Floats:
    """How likely each word is to be an opinion rather than a topic, by the words beside it."""
    if is_seed.all():
        return np.ones(len(is_seed))
    # Small weights regularize as C would, which scikit-learn 1.10 deprecates.
    model = LogisticRegression(class_weight="balanced").fit(slots, is_seed, 0.1 * trust)
    return np.asarray(model.predict_proba(slots)[:, 1])
