"""Adjective polarity from "and" and "but" (Hatzivassiloglou and McKeown 1997).

Nine links in ten are "and", and then the paper's criterion parts the commonest adjectives from
all the rest, whatever their polarity. So links are first scaled down by the degrees of their
ends, and the descent starts from an informed guess rather than from random halves.
"""

import warnings
from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from doxa._base.arrays import Bounds, Floats, Mask, Matrix
from doxa._base.run import Run
from doxa.sentiment.induction.graphs import scaled
from doxa.sentiment.induction.lexicons import explained_lexicon
from doxa.sentiment.induction.links import Occurrences
from doxa.sentiment.induction.seeds import stock_seeds
from doxa.sentiment.induction.spelling import opposite
from doxa.sentiment.rank import rank_words
from doxa.text.lexicon import MAX_SCORE, Lexicon
from doxa.text.tags import ADJECTIVES, has_tag, tag_tokens

_LEAST_GAIN = 1e-12
_LEAST_HOLD = 0.01


def cluster_adjectives(uses: Occurrences, seeds: Mapping[str, float], seed: int) -> Lexicon:
    """Split conjoined adjectives in two, with any seeds kept on their sides.

    A word's score grows with how firmly its links hold it on its side.
    """
    nodes, likeness = _link_adjectives(uses, seeds)
    if len(nodes) == 0:
        return Lexicon({})
    given = np.sign(uses.words.values_of(seeds)[nodes])
    _, groups = connected_components(likeness, directed=False)
    # Without seeds, only a large group shows reliably which way round it goes.
    is_kept = np.isin(groups, groups[given != 0] if seeds else np.bincount(groups).argmax())
    if not is_kept.all():
        warnings.warn(
            f"{np.count_nonzero(~is_kept)} adjectives are left out: nothing tells which way round "
            f"their {len(np.unique(groups[~is_kept]))} separate groups go",
            stacklevel=3,
        )
    if not is_kept.any():
        return Lexicon({})
    kept = np.flatnonzero(is_kept)
    nodes, given, likeness = nodes[kept], given[kept], _among(likeness, kept)

    if seeds:
        guesses = np.where(given != 0, given, rank_words(likeness, given, Run()).orientation)
        is_positive = split(likeness, guesses > 0, is_fixed=given != 0)
    else:
        is_positive = split(likeness, _main_division(likeness, seed), is_fixed=given != 0)
        is_positive ^= _is_upside_down(is_positive, uses, nodes)
    sides = np.where(is_positive, 1.0, -1.0)
    holds = np.maximum(sides * (likeness @ sides), _LEAST_HOLD)
    terms = [uses.words.terms[node] for node in nodes.tolist()]
    scores = MAX_SCORE * sides * np.tanh(holds)
    return explained_lexicon(terms, scores, holds, seeds, likeness, flows=sides)


def likeness_of(same: Matrix, different: Matrix) -> Matrix:
    """One half less the dissimilarity (D + 1) / (S + D + 2), which is zero for unlinked words."""
    shrink = same + different
    shrink.data = 1 / (2 * shrink.data + 4)
    return csr_array((same - different) * shrink)


def split(likeness: Matrix, is_upper: Mask, is_fixed: Mask) -> Mask:
    """Move the word that helps most to the other group, until none does. No group is emptied.

    The aim is the largest sum, over both groups, of the likeness within a group over its size.
    """
    graph, groups, words = scaled(likeness), is_upper.astype(np.intp), np.arange(len(is_upper))
    members = np.array([~is_upper, is_upper], dtype=np.float64)
    ties: Floats = members @ graph
    sums, sizes = (ties * members).sum(axis=1), members.sum(axis=1)
    while True:
        others = 1 - groups
        left = (sums[groups] - 2 * ties[groups, words]) / np.maximum(sizes[groups] - 1, 1)
        joined = (sums[others] + 2 * ties[others, words]) / (sizes[others] + 1)
        gains = left + joined - (sums / np.maximum(sizes, 1)).sum()
        gains[is_fixed | (sizes[groups] == 1)] = 0
        if gains[word := gains.argmax()] <= _LEAST_GAIN:
            return np.equal(groups, 1)
        links = slice(*graph.indptr[word : word + 2])
        for group, sign in ((groups[word], -1), (others[word], 1)):
            sums[group] += sign * 2 * ties[group, word]
            sizes[group] += sign
            ties[group, graph.indices[links]] += sign * graph.data[links]
        groups[word] = others[word]


def _main_division(likeness: Matrix, seed: int) -> Mask:
    """Two groups whose links exceed chance the most: the leading eigenvector of modularity."""
    degrees, sizes = likeness.sum(axis=1), abs(likeness).sum(axis=1)
    # With the mean added, a few rare words that link only to each other cannot take over.
    scales = 1 / np.sqrt(sizes + sizes.mean())

    def beyond_chance(vector: Floats) -> Floats:
        shares = scales * vector
        excess = likeness @ shares - degrees * (degrees @ shares) / sizes.sum()
        # Adding the vector itself changes no eigenvector, and keeps the solver from a zero matrix.
        return np.asarray(scales * excess + vector)

    start = np.random.default_rng(seed).normal(size=len(sizes))
    modularity = LinearOperator(likeness.shape, beyond_chance, dtype=float)  # type: ignore[call-overload]
    return np.asarray(eigsh(modularity, 1, which="LA", v0=start)[1][:, 0] > 0)


def _is_upside_down(is_upper: Mask, uses: Occurrences, nodes: Bounds) -> bool:
    """The stock seeds tell. Without any, the commoner side is positive, as it is in English."""
    votes = uses.words.values_of(stock_seeds())[nodes] @ np.where(is_upper, 1, -1)
    sizes = np.maximum(np.bincount(is_upper, minlength=2), 1)
    lower, upper = np.bincount(is_upper, uses.words.counts[nodes], 2) / sizes
    return bool((votes or upper - lower) < 0)


def _link_adjectives(uses: Occurrences, seeds: Mapping[str, float]) -> tuple[Bounds, Matrix]:
    """The words that are linked to another, and the likeness of each pair of them."""
    words = uses.words
    is_adjective = has_tag(tag_tokens(uses.tokens)[uses.positions], ADJECTIVES)
    is_adjective |= (words.values_of(seeds) != 0)[uses.nodes]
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
    return nodes, _among(likeness, nodes)


def _among(graph: Matrix, nodes: Bounds) -> Matrix:
    return csr_array(graph[nodes][:, nodes])
