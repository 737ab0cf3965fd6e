"""Adjective polarity from "and" and "but" (Hatzivassiloglou and McKeown 1997)."""

import warnings
from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from doxa._base.arrays import Bounds, Floats, Mask, Matrix
from doxa.sentiment.induction.links import Occurrences
from doxa.sentiment.induction.pulls import strongest_pulls
from doxa.sentiment.induction.spelling import opposite
from doxa.text.lexicon import MAX_SCORE, Lexicon
from doxa.text.tags import ADJECTIVES, has_tag, tag_tokens

_STARTS = 10
_LEAST_GAIN = 1e-12


def cluster_adjectives(uses: Occurrences, seeds: Mapping[str, float], seed: int) -> Lexicon:
    """Split conjoined adjectives in two. Seeds say which side is positive, or else frequency does.

    A word's score grows with how firmly its links hold it on its side.
    """
    words, (nodes, likeness) = uses.words, _link_adjectives(uses, seeds)
    if len(nodes) == 0:
        return Lexicon({})
    terms, counts = [words.terms[node] for node in nodes.tolist()], words.counts[nodes]
    sides = np.where(split(likeness, np.random.default_rng(seed)), 1.0, -1.0)
    _, components = connected_components(likeness, directed=False)
    if seeds:
        votes = np.bincount(components, sides * [seeds.get(term, 0) for term in terms])
    else:
        # Positive adjectives are the commoner ones, but only a large group shows that reliably.
        is_main = components == np.bincount(components).argmax()
        upper, lower = (counts[is_main & (sides == side)] for side in (1, -1))
        lead = upper.sum() / max(len(upper), 1) - lower.sum() / max(len(lower), 1)
        votes = np.bincount(components, is_main * (lead or 1))
    sides *= np.sign(votes)[components]
    if n_left_out := np.count_nonzero(sides == 0):
        warnings.warn(
            f"{n_left_out} adjectives are left out: nothing tells which way round their "
            f"{np.count_nonzero(votes == 0)} separate groups go",
            stacklevel=4,
        )

    holds = np.maximum(sides * (likeness @ sides), 0.01)
    scores, neighbours = (
        MAX_SCORE * sides * np.tanh(holds),
        strongest_pulls(likeness, sides, sides, terms),
    )
    kept = {terms[word]: word for word in np.flatnonzero(sides).tolist()}
    return Lexicon(
        {term: scores[word] for term, word in kept.items()},
        {term: float(holds[word]) for term, word in kept.items()},
        {term: neighbours[word] for term, word in kept.items()},
        [term for term in kept if term in seeds],
    )


def likeness_of(same: Matrix, different: Matrix) -> Matrix:
    """One half less the dissimilarity (D + 1) / (S + D + 2), which is zero for unlinked words."""
    shrink = same + different
    shrink.data = 1 / (2 * shrink.data + 4)
    return csr_array((same - different) * shrink)


def dissimilarity(likeness: Matrix, is_upper: Mask) -> float:
    """What the split minimizes: each group's dissimilarity over ordered pairs, over its size."""
    groups = np.array([is_upper, ~is_upper], dtype=np.float64)
    within = (groups @ likeness * groups).sum(axis=1) / groups.sum(axis=1)
    return float((len(is_upper) - 2) / 2 - within.sum())


def split(likeness: Matrix, rng: np.random.Generator) -> Mask:
    """The best of several descents from random halves. Both groups stay non-empty."""
    halves = np.arange(likeness.shape[0]) % 2
    found = (_descend(likeness, rng.permutation(halves)) for _ in range(_STARTS))
    return min(found, key=lambda is_upper: dissimilarity(likeness, is_upper))


def _descend(likeness: Matrix, groups: Bounds) -> Mask:
    """Move the word that helps most, until none does."""
    words = np.arange(len(groups))
    members = np.array([groups == 0, groups == 1], dtype=np.float64)
    ties: Floats = members @ likeness
    sums, sizes = (ties * members).sum(axis=1), members.sum(axis=1)
    while True:
        others = 1 - groups
        left = (sums[groups] - 2 * ties[groups, words]) / np.maximum(sizes[groups] - 1, 1)
        joined = (sums[others] + 2 * ties[others, words]) / (sizes[others] + 1)
        gains = (left + joined - (sums / sizes).sum()) * (sizes[groups] > 1)
        if gains[word := gains.argmax()] <= _LEAST_GAIN:
            return np.equal(groups, 1)
        links = slice(*likeness.indptr[word : word + 2])
        for group, sign in ((groups[word], -1), (others[word], 1)):
            sums[group] += sign * 2 * ties[group, word]
            sizes[group] += sign
            ties[group, likeness.indices[links]] += sign * likeness.data[links]
        groups[word] = others[word]


def _link_adjectives(uses: Occurrences, seeds: Mapping[str, float]) -> tuple[Bounds, Matrix]:
    """The words that are linked to another, and the likeness of each pair of them."""
    words = uses.words
    is_adjective = has_tag(tag_tokens(uses.tokens)[uses.positions], ADJECTIVES)
    is_adjective |= np.array([term in seeds for term in words.terms], dtype=np.bool_)[uses.nodes]
    lefts, differ = uses.conjoined()
    is_pair = is_adjective[lefts] & is_adjective[lefts + 1]
    pairs = np.column_stack([uses.nodes[lefts], uses.nodes[lefts + 1], differ])[is_pair].tolist()
    adjectives = {words.terms[node]: node for node in np.unique(uses.nodes[is_adjective]).tolist()}
    for term, node in adjectives.items():
        if base := opposite(term, adjectives):
            pairs.append([node, adjectives[base], 1])

    firsts, seconds, differs = np.array(pairs, dtype=np.intp).reshape(-1, 3).T
    same, different = (words.undirected(firsts, seconds, differs == kind) for kind in (False, True))
    likeness = likeness_of(same, different)
    nodes = np.flatnonzero(np.diff(likeness.indptr))
    return nodes, csr_array(likeness[nodes][:, nodes])
