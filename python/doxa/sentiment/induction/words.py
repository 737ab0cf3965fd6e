"""The words of a corpus that may carry an opinion, as the nodes that every graph shares."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from doxa._base.arrays import Bounds, Floats, Indices, Matrix
from doxa.sentiment.cues import grammatical_cues
from doxa.text.grammar import function_words
from doxa.text.terms import Kind, kinds_of
from doxa.text.tokens import Tokens

#: Larger corpora ask more uses of a word, up to this many.
ENOUGH_USES = 5
_TOKENS_PER_REQUIRED_USE = 20_000
_MOST_WORDS = 60_000
_CONTEXT_TERMS = 300


class Words:
    """Content words and seeds, numbered from the commonest down.

    Attributes
    ----------
    terms, counts, index
        Each node's term and frequency, and each term's node.
    context_terms
        The commonest terms of any kind, which describe the slots that words fill.
    """

    def __init__(self, counts: Mapping[str, int], seeds: Collection[str], min_count: int = 1):
        by_size = min(1 + sum(counts.values()) // _TOKENS_PER_REQUIRED_USE, ENOUGH_USES)
        min_count = max(min_count, by_size)
        ranked = sorted(term for term, uses in counts.items() if uses >= min_count or term in seeds)
        ranked.sort(key=counts.__getitem__, reverse=True)
        self.context_terms = ranked[:_CONTEXT_TERMS]

        is_word = np.isin(kinds_of(ranked), (Kind.WORD, Kind.EMOJI))
        is_word[_MOST_WORDS:] = False
        content = set(compress(ranked, is_word.tolist()))
        content -= function_words("stop_words") | grammatical_cues()
        self.terms = [term for term in ranked if term in content or term in seeds]
        self.counts = np.array([counts[term] for term in self.terms], dtype=np.intp)
        self.index = {term: node for node, term in enumerate(self.terms)}

    def __len__(self) -> int:
        return len(self.terms)

    def values_of(self, scores: Mapping[str, float]) -> Floats:
        """Each word's score, or 0."""
        return np.fromiter(map(scores.get, self.terms, repeat(0.0)), np.float64, len(self))

    def undirected(self, firsts: NDArray[Any], seconds: NDArray[Any], weights: ArrayLike) -> Matrix:
        """A graph with these edges in both directions. Repeats add up, and loops are dropped."""
        kept = np.where(firsts == seconds, 0.0, weights).astype(np.float64)
        ends = firsts.astype(np.int32), seconds.astype(np.int32)
        half = csr_array((kept, ends), shape=(len(self), len(self)))
        return csr_array(half + half.T)


def term_counts(tokens: Tokens, rows: Bounds | None = None) -> Counter[str]:
    """How often each term is used, in all the texts or in some."""
    ids = tokens.ids if rows is None or len(rows) == len(tokens) else tokens.take(rows).ids
    counts = np.bincount(ids, minlength=len(tokens.terms))
    return Counter(dict(compress(zip(tokens.terms, counts.tolist(), strict=True), counts.tolist())))


def places_in(listing: list[str], tokens: Tokens) -> Indices:
    """For each term of the tokens, its place in a list, or else the length of the list."""
    places = np.full(len(tokens.terms) + 1, len(listing), dtype=np.int32)
    places[[tokens.index.get(term, -1) for term in listing]] = np.arange(len(listing))
    return places[:-1]


def by_language(tokens: Tokens) -> Iterator[tuple[str, Bounds]]:
    """Each language with its rows, the commonest language first."""
    languages = tokens.languages
    for language, _ in sorted(Counter(languages.tolist()).items(), key=lambda x: (-x[1], x[0])):
        yield language, np.flatnonzero(languages == language)


def sample_rows(tokens: Tokens, most_tokens: int) -> Bounds:
    """A fixed random sample of texts, just large enough to hold this many tokens, or all."""
    rows = np.random.default_rng(0).permutation(len(tokens))
    enough = np.searchsorted(np.cumsum(np.diff(tokens.bounds)[rows]), most_tokens) + 1
    return np.sort(rows[:enough])
