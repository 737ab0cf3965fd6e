"""Induced scores as a ``Lexicon``, with the neighbours behind each."""

from collections.abc import Collection, Iterable
from itertools import compress

import numpy as np

from doxa._base.arrays import Floats, Mask, Matrix, to_csr
from doxa._core import rank
from doxa.text.lexicon import Lexicon

_NEIGHBOURS_KEPT = 5
#: A pull below this share of a word's strongest is not worth naming.
_FAINT = 0.2


def explained_lexicon(
    terms: list[str],
    scores: Floats,
    salience: Floats,
    seeds: Collection[str],
    graph: Matrix,
    flows: Floats,
    is_kept: Mask | None = None,
) -> Lexicon:
    """The words of a graph, in which a neighbour pulls with its flow times the edge's weight."""
    pulls = rank.strongest_pulls(
        to_csr(graph, np.float64), flows, np.sign(scores), _NEIGHBOURS_KEPT
    )
    others, shares = (part.reshape(-1, _NEIGHBOURS_KEPT) for part in pulls)
    rows, places = np.nonzero(shares > _FAINT * shares[:, :1])
    neighbours: list[dict[str, float]] = [{} for _ in terms]
    named = rows.tolist(), others[rows, places].tolist(), shares[rows, places].round(3).tolist()
    for row, other, share in zip(*named, strict=True):
        neighbours[row][terms[other]] = share

    # Filled in afterwards, since terms need no respelling and these scores no checking.
    lexicon, kept = Lexicon({}), [True] * len(terms) if is_kept is None else is_kept.tolist()
    lexicon.scores = dict(compress(zip(terms, scores.tolist(), strict=True), kept))
    lexicon.salience = dict(compress(zip(terms, salience.tolist(), strict=True), kept))
    lexicon.neighbours = dict(compress(zip(terms, neighbours, strict=True), kept))
    lexicon.seeds = list(filter(seeds.__contains__, lexicon.scores))
    return lexicon


def join(lexicons: Iterable[Lexicon]) -> Lexicon:
    """One lexicon for several languages. Where they share a word, the first decides."""
    joined = Lexicon({})
    for lexicon in reversed(list(lexicons)):
        joined.scores |= lexicon.scores
        joined.salience |= lexicon.salience
        joined.neighbours |= lexicon.neighbours
        joined.seeds += lexicon.seeds
    return joined
