"""Induction by PolarityRank, in steps. However texts are sharded, the lexicon is the same.

Count the terms of each shard and add them up; make a :class:`Plan` of the sum; count the links of
each shard by that plan and add them up; then ask the plan for the lexicon.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from doxa._base.run import Run
from doxa.sentiment.blas import one_blas_thread
from doxa.sentiment.induction.graphs import Graphs
from doxa.sentiment.induction.lexicons import join
from doxa.sentiment.induction.links import Links, Occurrences
from doxa.sentiment.induction.propagation import propagate
from doxa.sentiment.induction.seeds import Seeds, check_seeds, seeded_words
from doxa.sentiment.induction.words import Words, by_language, term_counts
from doxa.sentiment.reader import Reader
from doxa.text.lexicon import Lexicon, builtin_scores
from doxa.text.parses import Parse
from doxa.text.tokens import Tokens

DEFAULT_GRAPHS = ("cooccurrence", "conjunction", "neighbours", "spelling")
#: How often a few given seeds are joined by the clearest words found so far.
_RESEEDINGS = 3

Counts = TypeVar("Counts", Counter[str], Links)


def count_terms(tokens: Tokens) -> dict[str, Counter[str]]:
    """For each language, how often each term is used."""
    return {language: term_counts(tokens, rows) for language, rows in by_language(tokens)}


def add_counts(shards: Iterable[Mapping[str, Counts]]) -> dict[str, Counts]:
    """The sum of several results of :func:`count_terms`, or of :meth:`Plan.count_links`."""
    totals: dict[str, Counts] = {}
    for shard in shards:
        for language, counts in shard.items():
            totals[language] = totals[language] + counts if language in totals else counts
    return totals


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """The nodes of each language's graph, and the given seeds. With none, the built-in lexicon."""

    words: dict[str, Words]
    given: dict[str, float]

    @classmethod
    def of(
        cls,
        counts: Mapping[str, Counter[str]],
        positive: Seeds | None = None,
        negative: Seeds | None = None,
    ) -> Plan:
        given = check_seeds(positive, negative)
        return cls(seeded_words(counts, given or builtin_scores(), bool(given)), given)

    def count_links(self, tokens: Tokens, run: Run) -> dict[str, Links]:
        reading = Reader.of(self.given or None).read(tokens)
        return {
            language: Occurrences(self.words[language], reading.take(rows)).count_links(run)
            for language, rows in by_language(tokens)
            if language in self.words
        }

    def lexicon(
        self,
        links: Mapping[str, Links],
        run: Run,
        graphs: Collection[str] = DEFAULT_GRAPHS,
        parses: Sequence[Parse] = (),
    ) -> Lexicon:
        seeds, reseedings = (self.given, _RESEEDINGS) if self.given else (builtin_scores(), 0)
        built = (Graphs(words, links[language], parses) for language, words in self.words.items())
        with one_blas_thread():
            quietly = Run(run.threads)
            return join(propagate(each, graphs, seeds, reseedings, quietly) for each in built)
