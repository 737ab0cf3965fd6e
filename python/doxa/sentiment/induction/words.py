"""The words of a corpus that may carry an opinion, as the nodes that every graph shares."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from doxa._base.arrays import Bounds, Mask, Matrix
from doxa.sentiment.cues import Role, builtin_cues, listed
from doxa.sentiment.rules import Reading
from doxa.text.grammar import function_words
from doxa.text.lexicon import Lexicon
from doxa.text.terms import Kind
from doxa.text.tokens import Tokens

NO_NODE = -1
_CONTEXT_TERMS = 300
_TOKENS_PER_REQUIRED_USE = 20_000
#: Larger corpora ask more uses of a word, up to this many.
ENOUGH_USES = 5


class Words:
    """Content words, numbered from the commonest down, and where they occur.

    Attributes
    ----------
    terms, counts, index
        Each node's term and frequency, and each term's node.
    positions, nodes
        The tokens that are nodes, and which node each is.
    negated
        Whether each of those tokens is negated.
    """

    def __init__(self, reading: Reading, seeds: Collection[str], min_count: int = 1) -> None:
        self.reading, self.tokens = reading, reading.tokens
        tokens = self.tokens
        by_size = min(1 + len(tokens.ids) // _TOKENS_PER_REQUIRED_USE, ENOUGH_USES)
        min_count = max(min_count, by_size)
        self._term_counts = counts = np.bincount(tokens.ids, minlength=len(tokens.terms))
        is_function = tokens.among(function_words("stop_words") | builtin_cues().keys())
        is_node = tokens.of_kind(Kind.WORD, Kind.EMOJI) & ~is_function & (counts >= min_count)
        is_node |= tokens.among(seeds) & (counts > 0)
        chosen = sorted(np.flatnonzero(is_node).tolist(), key=tokens.terms.__getitem__)
        ids = np.array(chosen, dtype=np.intp)[np.argsort(-counts[chosen], kind="stable")]

        self.terms = [tokens.terms[term] for term in ids.tolist()]
        self.counts = counts[ids]
        self.index = {term: node for node, term in enumerate(self.terms)}
        node_of_term = np.full(len(tokens.terms), NO_NODE, dtype=np.int32)
        node_of_term[ids] = np.arange(len(ids))
        self.positions = np.flatnonzero(is_node[tokens.ids])
        self.nodes = node_of_term[tokens.ids[self.positions]]
        self.negated = reading.negated[self.positions]

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def contrasts_before(self) -> Bounds:
        """How many contrast words precede each occurrence."""
        return np.searchsorted(self.reading.cues(Role.CONTRAST).firsts, self.positions)

    @cached_property
    def contexts(self) -> Matrix:
        """A unit vector for each word, of the common tokens found just before and just after it."""
        ids, size = self.tokens.ids, _CONTEXT_TERMS + 1
        columns = np.full(len(self.tokens.terms), _CONTEXT_TERMS)
        common = np.argsort(-self._term_counts, kind="stable")[:_CONTEXT_TERMS]
        columns[common] = np.arange(len(common))
        sides = [columns[ids.take(self.positions + step, mode="clip")] for step in (-1, 1)]
        cells = np.tile(self.nodes, 2), np.concatenate([sides[0], sides[1] + size])
        counts = csr_array((np.ones(len(cells[0])), cells), shape=(len(self), 2 * size))
        return csr_array(normalize(counts.sqrt()))

    def undirected(self, firsts: NDArray[Any], seconds: NDArray[Any], weights: ArrayLike) -> Matrix:
        """A graph with these edges in both directions. Repeats add up, and loops are dropped."""
        kept = np.where(firsts == seconds, 0.0, weights).astype(np.float64)
        ends = firsts.astype(np.int32), seconds.astype(np.int32)
        half = csr_array((kept, ends), shape=(len(self), len(self)))
        return half + half.T

    def conjoined(self) -> tuple[Bounds, Mask]:
        """The occurrences that a conjunction ties to the next, and whether the two should differ.

        "Clean and not noisy" and "clean but noisy" differ. Only cues and endings may intervene.
        """
        tokens = self.tokens
        joins = tokens.among([*listed("conjunctions"), ","])
        is_filler = joins | tokens.of_kind(Kind.AFFIX) | tokens.among(builtin_cues())

        def any_between(terms: Mask) -> Mask:
            marks = np.flatnonzero(terms[tokens.ids])
            ends = np.searchsorted(marks, self.positions[1:])
            return ends > np.searchsorted(marks, self.positions[:-1], "right")

        is_contrasted = np.diff(self.contrasts_before) > 0
        is_pair = (any_between(joins) | is_contrasted) & ~any_between(~is_filler)
        is_pair &= (np.diff(tokens.rows[self.positions]) == 0) & (np.diff(self.nodes) != 0)
        lefts = np.flatnonzero(is_pair)
        return lefts, is_contrasted[lefts] ^ self.negated[lefts] ^ self.negated[lefts + 1]


def by_language(tokens: Tokens) -> Iterator[tuple[str, Bounds, Tokens]]:
    """Each language with its rows and their tokens, the commonest language first."""
    languages, counts = np.unique(tokens.languages, return_counts=True)
    for language in languages[np.argsort(-counts, kind="stable")].tolist():
        rows = np.flatnonzero(tokens.languages == language)
        yield language, rows, tokens if len(rows) == len(tokens) else tokens.take(rows)


def sample_rows(tokens: Tokens, most_tokens: int) -> Bounds:
    """A fixed random sample of texts, just large enough to hold this many tokens, or all."""
    rows = np.random.default_rng(0).permutation(len(tokens))
    enough = np.searchsorted(np.cumsum(np.diff(tokens.bounds)[rows]), most_tokens) + 1
    return np.sort(rows[:enough])


def join(lexicons: list[Lexicon]) -> Lexicon:
    """One lexicon for several languages. Where they share a word, the first decides."""
    joined = Lexicon({})
    for lexicon in reversed(lexicons):
        joined.scores |= lexicon.scores
        joined.salience |= lexicon.salience
        joined.neighbours |= lexicon.neighbours
        joined.seeds += lexicon.seeds
    return joined
