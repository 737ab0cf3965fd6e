"""Aspect terms: the frequent noun phrases that opinions are about (Hu and Liu 2004)."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from doxa._base.arrays import Bounds, Indices, Mask, Ragged, bounds_of
from doxa._base.run import Run
from doxa.aspects import concepts
from doxa.aspects.concepts import NONE
from doxa.aspects.reading import Reading
from doxa.aspects.things import LONGEST_RUN
from doxa.features.vocabulary import Vocabulary

#: Part of a longer term needs this many mentions of its own (Hu and Liu's p-support).
_PURE_SUPPORT = 3


@dataclass(frozen=True, eq=False)
class Terms:
    """Column ``c`` of ``vocabulary`` is a way to say ``names[aspects[c]]``, where not ``NONE``."""

    names: list[str]
    vocabulary: Vocabulary
    aspects: Indices

    @classmethod
    def discover(
        cls, reading: Reading, things: Bounds, least: int, ignored: Collection[str]
    ) -> Self:
        """Terms with at least so many mentions among these things, commonest first."""
        runs, terms = _runs(reading, things), reading.words.tokens.terms
        vocabulary, support = Vocabulary.discover(runs, terms, Run(), ngram_range=(1, LONGEST_RUN))
        is_listed = reading.things.concepts[things] != NONE
        located = vocabulary.locate(runs, terms)
        # A listed name may owe its support to its synonyms.
        is_kept = support >= least
        whole = located[np.diff(runs.bounds) - 1, runs.bounds[:-1]]
        is_kept[whole[is_listed]] = True
        columns = np.flatnonzero(is_kept)
        spellings = [concepts.close_up(name) for name in vocabulary.names(columns)]
        groups = np.full(len(vocabulary) + 1, NONE)
        groups[columns] = _group(spellings, ignored)

        is_judged = has_opinion(reading, things)
        for least_own in (least, max(least, _PURE_SUPPORT)):
            chosen = _longest(runs, located, groups)
            found = groups[chosen]
            counts = np.bincount(found + 1, minlength=len(columns) + 1)[1:]
            judged = np.bincount(found[is_judged] + 1, minlength=len(columns) + 1)[1:]
            # A term that is never part of a longer one has all its mentions to itself.
            is_part = np.zeros(len(columns), dtype=np.bool_)
            is_part[groups[columns]] = support[columns] > counts[groups[columns]]
            is_dropped = (counts < np.where(is_part, least_own, least)) | (judged == 0)
            groups[np.append(is_dropped, True)[groups]] = NONE

        chosen = _longest(runs, located, groups)
        uses = np.bincount(chosen[chosen != NONE], minlength=len(vocabulary))[columns]
        counts = np.bincount(groups[chosen] + 1, minlength=len(columns) + 1)[1:]
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        # Each aspect goes by its commonest spelling.
        commonest = {groups[columns[at]]: spellings[at] for at in np.argsort(uses, kind="stable")}
        numbers = np.full(len(columns) + 1, NONE, dtype=np.int32)
        numbers[order] = np.arange(len(order))
        kept = np.flatnonzero(numbers[groups[:-1]] != NONE)
        used = np.unique(vocabulary.ngrams[kept])
        used = used[used != NONE]
        ngrams = vocabulary.ngrams[kept]
        small = Vocabulary(
            [vocabulary.terms[term] for term in used.tolist()],
            np.where(ngrams == NONE, NONE, np.searchsorted(used, ngrams)).astype(np.int32),
        )
        return cls([commonest[group] for group in order], small, numbers[groups[kept]])

    def find(self, reading: Reading, things: Bounds) -> Indices:
        """The aspect of each of these things, or ``NONE``."""
        runs, aspects = _runs(reading, things), np.append(self.aspects, np.int32(NONE))
        located = self.vocabulary.locate(runs, reading.words.tokens.terms)
        return aspects[_longest(runs, located, aspects)]


def _runs(reading: Reading, things: Bounds) -> Ragged:
    firsts, stops = reading.things.firsts[things], reading.things.stops[things]
    bounds = bounds_of(stops - firsts)
    at = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], stops - firsts)
    return Ragged(bounds, reading.words.tokens.ids[at])


def _group(spellings: list[str], ignored: Collection[str]) -> list[int]:
    """One number for synonyms and variants, such as "set-up" and "setup", or else ``NONE``."""

    def bare(spelling: str) -> str:
        return spelling.replace(" ", "").replace("-", "")

    synonyms = {bare(word): group[0] for group in concepts.synonyms() for word in group}
    vague = concepts.listed("wholes") | concepts.listed("empty_nouns") | set(ignored)
    numbers: dict[str, int] = {}
    return [
        NONE
        if bare(spelling) not in synonyms and spelling.rpartition(" ")[2] in vague
        else numbers.setdefault(synonyms.get(bare(spelling), bare(spelling)), len(numbers))
        for spelling in spellings
    ]


def _longest(runs: Ragged, located: Indices, groups: Bounds | Indices) -> Indices:
    """The column of the longest term that ends each run, or ``NONE``: "thai food", else "food"."""
    chosen = np.full(len(runs.bounds) - 1, NONE, dtype=np.int32)
    for length, columns in enumerate(located, 1):
        fitting = np.flatnonzero(np.diff(runs.bounds) >= length)
        found = columns[runs.bounds[fitting + 1] - length]
        chosen[fitting[groups[found] != NONE]] = found[groups[found] != NONE]
    return chosen


def has_opinion(reading: Reading, things: Bounds) -> Mask:
    """Whether each thing is in a sentence with an opinion."""
    bounds = reading.words.typed.sentences.bounds
    counts = np.diff(np.searchsorted(reading.opinions.firsts, bounds))
    return np.repeat(counts > 0, np.diff(np.searchsorted(reading.things.firsts, bounds)))[things]
