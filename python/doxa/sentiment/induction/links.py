"""What texts say about pairs of words. All of it is whole numbers, which add up over shards."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from doxa._base.arrays import Bounds, Csr, Mask, Matrix, Ragged
from doxa._base.run import Run
from doxa._core import sentiment
from doxa.sentiment.cues import Role, grammatical_cues, listed
from doxa.sentiment.induction.words import Words, places_in
from doxa.sentiment.rules import Reading
from doxa.text.terms import Kind

#: What two content words count for at each distance.
_WINDOW = (5, 5, 5, 1, 1, 1, 1, 1, 1, 1, 1, 1)
#: A larger corpus gets a narrower window, which bounds the graph's memory.
_MOST_PAIRS = 15_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """Counts with a row for each word. In the first two, a negation or a "but" counts against."""

    cooccurrence: Matrix
    conjunction: Matrix
    #: The common terms found just before each word, and then those just after it.
    contexts: Matrix

    def __add__(self, other: Links) -> Links:
        return Links(
            self.cooccurrence + other.cooccurrence,
            self.conjunction + other.conjunction,
            self.contexts + other.contexts,
        )


class Occurrences:
    """Where some words occur: token ``positions[i]`` is the word ``nodes[i]``."""

    def __init__(self, words: Words, reading: Reading) -> None:
        self.words, self.tokens = words, reading.tokens
        nodes = places_in(words.terms, self.tokens)[self.tokens.ids]
        self.positions = np.flatnonzero(nodes < len(words))
        self.nodes = nodes[self.positions]
        self._bounds = np.searchsorted(self.positions, self.tokens.bounds)
        self._negated = reading.negated[self.positions]
        self._contrasts_before = np.searchsorted(reading.cues(Role.CONTRAST).firsts, self.positions)

    def count_links(self, run: Run) -> Links:
        lefts, differ = self.conjoined()
        joined = self.words.undirected(self.nodes[lefts], self.nodes[lefts + 1], 1 - 2 * differ)
        return Links(self.count_pairs(run), joined, self._count_contexts())

    def conjoined(self) -> tuple[Bounds, Mask]:
        """The occurrences that a conjunction ties to the next, and whether the two should differ.

        "Clean and not noisy" and "clean but noisy" differ. Only cues and endings may intervene.
        """
        tokens = self.tokens
        joins = tokens.among([*listed("conjunctions"), ","])
        is_filler = joins | tokens.of_kind(Kind.AFFIX) | tokens.among(grammatical_cues())

        def any_between(terms: Mask) -> Mask:
            seen = np.cumsum(terms[tokens.ids], dtype=np.int32)
            return np.greater(seen[self.positions[1:] - 1], seen[self.positions[:-1]])

        is_contrasted = np.diff(self._contrasts_before) > 0
        is_pair = (any_between(joins) | is_contrasted) & ~any_between(~is_filler)
        is_pair &= (np.diff(tokens.rows[self.positions]) == 0) & (np.diff(self.nodes) != 0)
        lefts = np.flatnonzero(is_pair)
        return lefts, is_contrasted[lefts] ^ self._negated[lefts] ^ self._negated[lefts + 1]

    def count_pairs(self, run: Run) -> Matrix:
        """How often words stand near each other with equal signs, less with opposite ones."""
        flipped = self._negated ^ (self._contrasts_before % 2 == 1)
        window = _WINDOW[: max(2, _MOST_PAIRS // max(self.words.counts.sum(), 1))]
        bounds, columns, counts = sentiment.count_pairs(
            Ragged(self._bounds, self.nodes), flipped, len(self.words), window, run
        )
        return Csr(Ragged(bounds, columns), counts, len(self.words)).to_scipy()

    def _count_contexts(self) -> Matrix:
        tokens, common = self.tokens, self.words.context_terms
        columns = places_in(common, tokens)
        # Beside the columns of the common terms, one is for all others and one for a text's edge.
        edge, size = len(common) + 1, len(common) + 2
        is_edge = np.zeros(len(tokens.ids) + 1, dtype=np.bool_)
        is_edge[tokens.bounds] = True
        before, after = (
            np.where(is_edge[gaps], edge, columns[tokens.ids.take(others, mode="clip")])
            for gaps, others in ((self.positions, self.positions - 1), (self.positions + 1,) * 2)
        )
        cells = np.tile(self.nodes, 2), np.concatenate([before, after + size])
        return csr_array((np.ones(len(cells[0])), cells), shape=(len(self.words), 2 * size))
