"""Aspect terms: the frequent noun phrases that opinions are about (Hu and Liu 2004)."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from doxa._base.arrays import Bounds, Indices, Mask, Ragged, bounds_of
from doxa._base.run import Run
from doxa.aspects.reading import builtin
from doxa.aspects.reading.named_things import LONGEST_RUN
from doxa.aspects.reading.positions import NONE
from doxa.aspects.reading.reader import Reading
from doxa.aspects.reading.spelling import close_up
from doxa.features.vocabulary import GAP, Vocabulary

#: Part of a longer term needs this many mentions of its own (Hu and Liu's p-support).
_PURE_SUPPORT = 3
#: The share of an unlisted term's mentions that an opinion must be about.
_TARGETED = 0.1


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
        vocabulary, support, _ = Vocabulary.discover(
            runs, terms, Run(), ngram_range=(1, LONGEST_RUN)
        )
        located = vocabulary.locate(runs, terms)
        is_listed = reading.things.concepts[things] != NONE
        # A listed name may owe its support to its synonyms.
        is_candidate = support >= least
        is_candidate[located[np.diff(runs.bounds) - 1, runs.bounds[:-1]][is_listed]] = True
        columns = np.flatnonzero(is_candidate)
        spellings = [close_up(name) for name in vocabulary.names(columns)]
        # The aspect of each column. The last place is for the column NONE.
        groups = np.full(len(vocabulary) + 1, NONE)
        groups[columns] = _group(spellings, ignored)

        def count(found: Bounds) -> Bounds:
            return np.bincount(found[found != NONE], minlength=len(columns))

        is_judged = has_opinion(reading, things)
        is_target = is_listed | np.isin(things, reading.targets, kind="table")
        # The mentions of a term that is dropped fall to its shorter parts, hence two rounds.
        for least_own in (least, max(least, _PURE_SUPPORT)):
            found = groups[_longest(runs, located, groups)]
            counts = count(found)
            is_part = count(groups[columns][support[columns] > counts[groups[columns]]]) > 0
            is_kept = counts >= np.where(is_part, least_own, least)
            is_kept &= count(found[is_judged]) > 0
            is_kept &= count(found[is_target]) + 1 >= _TARGETED * counts
            groups[~np.append(is_kept, False)[groups]] = NONE

        chosen = _longest(runs, located, groups)
        counts, uses = count(groups[chosen]), np.bincount(chosen + 1, minlength=len(groups))[1:]
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        # Each aspect goes by its commonest spelling.
        names = {groups[columns[i]]: spellings[i] for i in np.argsort(uses[columns], kind="stable")}
        numbers = np.full(len(columns) + 1, NONE, dtype=np.int32)
        numbers[order] = np.arange(len(order))
        kept = np.flatnonzero(numbers[groups] != NONE)
        return cls([names[g] for g in order], _subset(vocabulary, kept), numbers[groups[kept]])

    def find(self, reading: Reading, things: Bounds) -> Indices:
        """The aspect of each of these things, or ``NONE``."""
        runs, aspects = _runs(reading, things), np.append(self.aspects, np.int32(NONE))
        located = self.vocabulary.locate(runs, reading.words.tokens.terms)
        return aspects[_longest(runs, located, aspects)]


def _subset(vocabulary: Vocabulary, columns: Bounds) -> Vocabulary:
    ngrams = vocabulary.ngrams[columns]
    used = np.unique(ngrams[ngrams != GAP])
    renumbered = np.where(ngrams == GAP, GAP, np.searchsorted(used, ngrams)).astype(np.int32)
    return Vocabulary([vocabulary.terms[term] for term in used.tolist()], renumbered)


def _runs(reading: Reading, things: Bounds) -> Ragged:
    firsts, stops = reading.things.firsts[things], reading.things.stops[things]
    bounds = bounds_of(stops - firsts)
    at = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], stops - firsts)
    return Ragged(bounds, reading.words.tokens.ids[at])


def _group(spellings: list[str], ignored: Collection[str]) -> list[int]:
    """One number for synonyms and variants, such as "set-up" and "setup", or else ``NONE``."""

    def bare(spelling: str) -> str:
        return spelling.replace(" ", "").replace("-", "")

    synonyms = {bare(word): group[0] for group in builtin.synonyms() for word in group}
    vague = builtin.listed("wholes") | builtin.listed("empty_nouns") | set(ignored)
    numbers: dict[str, int] = {}
    groups = []
    for spelling in spellings:
        variant = bare(spelling)
        is_vague = variant not in synonyms and spelling.rpartition(" ")[2] in vague
        key = synonyms.get(variant, variant)
        groups.append(NONE if is_vague else numbers.setdefault(key, len(numbers)))
    return groups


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
