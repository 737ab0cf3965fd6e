"""Seed words, as pseudo-counts that draw a topic toward them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import coo_array

from doxa._base.arrays import Csr, to_csr
from doxa._base.checks import check_integer, check_number
from doxa._base.errors import InputError
from doxa.topics.checks import MAX_COUNT

SeedWords = Sequence[Sequence[str | int]] | Mapping[int, Sequence[str | int]]


def by_topic(seed_words: SeedWords | None) -> dict[int, Sequence[str | int]]:
    """The seeds under their topics' numbers."""
    if seed_words is None:
        return {}
    pairs = seed_words.items() if isinstance(seed_words, Mapping) else enumerate(seed_words)
    return {check_integer("a seeded topic", topic, at_least=0): words for topic, words in pairs}


def seed_counts(
    seeds: dict[int, Sequence[str | int]],
    weight: float,
    vocabulary: list[str] | None,
    counts: Csr,
    n_topics: int,
) -> Csr | None:
    """A words-by-topics matrix in which each seed has ``weight`` times its count in the corpus."""
    weight = check_number("seed_weight", weight, above=0)
    if not seeds:
        return None
    if max(seeds) >= n_topics:
        raise InputError(f"there are seed words for topic {max(seeds)}, but n_topics is {n_topics}")
    n_words = counts.n_columns
    column_of = {word: column for column, word in enumerate(vocabulary or ())}

    def find(word: str | int) -> int:
        if not isinstance(word, str):
            return check_integer("a seed column", word, at_least=0, at_most=n_words - 1)
        if vocabulary is None:
            raise InputError(f"to find the seed word {word!r}, call fit(X, vocabulary=...)")
        if word not in column_of:
            raise InputError(f"the seed word {word!r} is not in the vocabulary")
        return column_of[word]

    for words in seeds.values():
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise InputError(f"seed_words must hold a list of words for each topic, got {words!r}")
    cells = {(find(word), topic) for topic, words in seeds.items() for word in words}
    columns, topics = np.array(sorted(cells), dtype=np.int32).reshape(-1, 2).T
    frequencies = np.bincount(counts.columns.values, counts.values, n_words)
    strengths = np.ceil(weight * frequencies[columns]).clip(1, MAX_COUNT)
    return to_csr(coo_array((strengths, (columns, topics)), shape=(n_words, n_topics)), np.uint32)
