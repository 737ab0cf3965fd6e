"""Signed graphs over a corpus's words. Each is exactly symmetric, which the solver rewards."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from doxa._base.arrays import Floats, Matrix, row_sums
from doxa._core import rank
from doxa.sentiment.induction.dependency import linked_words
from doxa.sentiment.induction.links import Links
from doxa.sentiment.induction.spelling import word_parts
from doxa.sentiment.induction.words import Words
from doxa.text.parses import Parse

#: The share of a word's edges that each graph supplies when they are combined.
WEIGHTS = {
    "cooccurrence": 1,
    "conjunction": 0.35,
    "neighbours": 0.5,
    "spelling": 0.4,
    "dependency": 1,
}

_DIMENSIONS = 100
#: Opposites fill the same slots, so slots count for less than company.
_SLOT_WEIGHT = 0.6
_NEIGHBOURS = 15
#: Only words this common serve as dimensions and as neighbours.
_LANDMARKS = 5000
_ROWS_AT_ONCE = 256
_LARGEST_FAMILY = 300


class Graphs:
    """Builds the graphs of some words."""

    def __init__(self, words: Words, links: Links, parses: Sequence[Parse] = ()) -> None:
        self.words, self._parses = words, parses
        self.cooccurrence, self.conjunction = links.cooccurrence, links.conjunction
        #: A unit vector for each word, of the slots that it fills.
        self.slots = csr_array(normalize(links.contexts.sqrt()))

    def combine(self, names: Collection[str]) -> Matrix:
        """The weighted sum of some graphs."""
        first, *others = (scaled(getattr(self, name), WEIGHTS[name]) for name in sorted(names))
        return sum(others, first)

    @property
    def neighbours(self) -> Matrix:
        """Words used alike agree: those with the same company, and those in the same slots."""
        company = self.cooccurrence[:, :_LANDMARKS]  # type: ignore[index]
        totals = row_sums(self.cooccurrence.indptr, np.abs(self.cooccurrence.data))
        chance = _by_entry(company, totals) * totals[company.indices] / max(totals.sum(), 1)
        company.data = np.log(np.maximum(np.abs(company.data) / chance, 1)) * np.sign(company.data)
        company.eliminate_zeros()
        slots = _SLOT_WEIGHT * _embed(self.slots)
        return self._nearest(normalize(np.hstack([_embed(company), slots])))

    @property
    def spelling(self) -> Matrix:
        """Words that share a stem or a Chinese character agree, unless an affix negates one."""
        words = self.words
        parts: dict[str, int] = {}
        cells = [
            (node, parts.setdefault(part, len(parts)), sign)
            for node, term in enumerate(words.terms)
            for part, sign in word_parts(term, words.index).items()
        ]
        nodes, columns, signs = np.array(cells, dtype=np.intp).reshape(-1, 3).T
        sizes = np.bincount(columns)[columns]
        # Each word hands out one unit of weight for each of its parts.
        weights = signs * (sizes <= _LARGEST_FAMILY) / np.sqrt(np.maximum(sizes - 1, 1))
        families = csr_array((weights, (nodes, columns)), shape=(len(words), len(parts)))
        families.eliminate_zeros()
        kin = (families @ families.T).tocoo()
        return self.words.undirected(kin.row, kin.col, kin.data)

    @property
    def dependency(self) -> Matrix:
        """Words agree with their ancestors and siblings in a dependency tree."""
        index = self.words.index
        pairs = [
            (index[first], index[second], 1)
            for parse in self._parses
            for first, second in linked_words(parse)
            if first in index and second in index
        ]
        return self.words.undirected(*np.array(pairs, dtype=np.intp).reshape(-1, 3).T)

    def _nearest(self, vectors: NDArray[np.float32]) -> Matrix:
        landmarks = vectors[:_LANDMARKS].T
        # A word is its own nearest neighbour. Among few words, most are not near at all.
        count = 1 + min(_NEIGHBOURS, len(vectors) // 20)
        blocks = (vectors[at : at + _ROWS_AT_ONCE] for at in range(0, len(vectors), _ROWS_AT_ONCE))
        found = [
            rank.largest_in_rows((block @ landmarks).ravel(), landmarks.shape[1], count)
            for block in blocks
        ]
        others, cosines = map(np.concatenate, zip(*found, strict=True))
        return self.words.undirected(np.repeat(np.arange(len(vectors)), count), others, cosines)


def degrees(graph: Matrix) -> Floats:
    """The sum of |weight| over each node's edges, or 1 where it has none."""
    sums = row_sums(graph.indptr, np.abs(graph.data))
    return np.where(sums > 0, sums, 1)


def scaled(graph: Matrix, weight: float = 1) -> Matrix:
    """Each edge over the root of the degrees of its ends, so that hubs do not dominate."""
    scales = np.sqrt(weight / degrees(graph))
    weights = graph.data * (_by_entry(graph, scales) * scales[graph.indices])
    return csr_array((weights, graph.indices, graph.indptr), shape=graph.shape)


def _embed(matrix: Matrix) -> NDArray[np.float32]:
    """Short unit vectors for the rows, whose cosines smooth over what is rarely seen."""
    size = min(_DIMENSIONS, *matrix.shape)
    axes, strengths, _ = randomized_svd(matrix.astype(np.float32), size, n_iter=2, random_state=0)
    return np.asarray(normalize(axes * np.sqrt(strengths)))


def _by_entry(matrix: Matrix, of_rows: NDArray[Any]) -> NDArray[Any]:
    return np.repeat(of_rows, np.diff(matrix.indptr))
