"""Finds the opinion words and the cues of the rules in tokens."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Floats, Indices, Mask
from doxa.sentiment.cues import Cue, Role
from doxa.text.phrases import PhraseFinder
from doxa.text.tokens import Tokens

#: What is left of a score when its word is negated. "Not good" says more than "not bad".
NEGATED_PRAISE, NEGATED_BLAME = -0.8, -0.3
#: The score of a neutral quality that there is too much of.
EXCESS_SCORE = -1.5

_STRETCHED = re.compile(r"([a-z])\1{2,}")
_DOUBLED = re.compile(r"^(.)\1(.)\2$")
_MAY_BE_DERIVED = re.compile(r"-|([a-z])\1\1|^[\u4e00-\u9fff]{2,6}$")
_LONGEST_DERIVED = 40
_NO_ENTRY = -1


class Hits(NamedTuple):
    """Entries found in tokens, in order. Each is an opinion, a cue, or either by context."""

    firsts: Bounds
    stops: Bounds
    entries: Indices
    scores: Floats
    roles: NDArray[np.uint8]
    trailing: Mask
    amounts: Floats

    def where(self, chosen: NDArray[Any]) -> Hits:
        return Hits(*(column[chosen] for column in self))


def flip(scores: Any) -> Any:
    """Scores as they are under negation."""
    return scores * np.where(scores > 0, NEGATED_PRAISE, NEGATED_BLAME)


class Matcher:
    """One table of opinion words and cues, so that the longest entry wins whatever its kind."""

    def __init__(self, scores: Mapping[str, float], cues: Mapping[str, Cue]) -> None:
        self._scores, self._cues = scores, cues
        self._names = list({**scores, **cues})
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._finder = PhraseFinder(self._names)
        self._table = np.array(
            [(scores.get(name, 0), *cues.get(name, Cue())) for name in self._names]
        )

    def find(self, tokens: Tokens) -> Hits:
        firsts, stops, entries = self._across_degree_words(tokens, *self._finder.find(tokens))
        term_entries, derived = self._derive(tokens.terms)
        is_free = (term_entries != _NO_ENTRY)[tokens.ids]
        is_free[positions_within(firsts, stops)] = False
        singles = np.flatnonzero(is_free)
        stops = np.concatenate([stops, singles + 1])
        # By their ends, so that a degree word comes before the phrase that holds it.
        order = np.argsort(stops, kind="stable")
        entries = np.concatenate([entries, term_entries[tokens.ids[singles]]])[order]
        table = np.vstack([self._table, *((score, *Cue()) for score in derived.values())])
        scores, roles, trailing, amounts = table.T
        return Hits(
            np.concatenate([firsts, singles])[order],
            stops[order],
            entries,
            scores[entries],
            roles.astype(np.uint8)[entries],
            trailing.astype(np.bool_)[entries],
            amounts[entries],
        )

    def _across_degree_words(
        self, tokens: Tokens, firsts: Bounds, stops: Bounds, entries: Indices
    ) -> tuple[Bounds, Bounds, Indices]:
        """Add the phrases that a degree word interrupts, as in "works really well"."""
        is_degree = np.isin(self._table[:, 1], (Role.INTENSIFIERS, Role.EXCESS))[entries]
        is_kept = np.ones(len(tokens.ids), dtype=np.bool_)
        is_kept[positions_within(firsts[is_degree], stops[is_degree])] = False
        kept = np.flatnonzero(is_kept)
        found = self._finder.find(tokens.keep(is_kept))
        new_firsts, new_stops = kept[found.firsts], kept[found.stops - 1] + 1
        is_new = new_stops - new_firsts > found.stops - found.firsts
        is_new &= self._table[found.phrases, 1] == Role.NONE
        new_firsts, new_stops = new_firsts[is_new], new_stops[is_new]
        overlaps = np.searchsorted(new_firsts, stops) > np.searchsorted(new_stops, firsts, "right")
        stays = is_degree | ~overlaps
        return (
            np.concatenate([firsts[stays], new_firsts]),
            np.concatenate([stops[stays], new_stops]),
            np.concatenate([entries[stays], found.phrases[is_new]]),
        )

    def _derive(self, terms: list[str]) -> tuple[Indices, dict[str, float]]:
        """An entry for each term that is a variant or a compound of entries, and the new scores."""
        entries = np.full(len(terms), _NO_ENTRY, dtype=np.int32)
        derived: dict[str, float] = {}
        for number, term in enumerate(terms):
            if len(term) > _LONGEST_DERIVED or not _MAY_BE_DERIVED.search(term):
                continue
            if (name := self._plain_spelling(term)) is not None:
                entries[number] = self._numbers[name]
            elif score := self._compound_score(term):
                entries[number] = len(self._names) + len(derived)
                derived[term] = score
        return entries, derived

    def _plain_spelling(self, term: str) -> str | None:
        spellings = (
            term,  # Korean endings, which the phrase finder steps over.
            term.replace("-", " "),
            _STRETCHED.sub(r"\1\1", term),
            _STRETCHED.sub(r"\1", term),
            _DOUBLED.sub(r"\1\2", term),  # 干干净净
        )
        return next((spelling for spelling in spellings if spelling in self._numbers), None)

    def _compound_score(self, term: str) -> float:
        """The score of an opinion word joined to cues, such as 不太好 or "not-so-great"."""
        if term in self._scores:
            return self._scores[term]
        for cut in range(len(term) - 1, 0, -1):
            if term.isascii() and term[cut] != "-":
                continue
            head, tail = term[:cut], term[cut:].removeprefix("-")
            for name, rest, trailing in ((head, tail, False), (tail, head, True)):
                cue = self._cues.get(name, Cue())
                if cue.trailing != trailing:
                    continue
                if cue.role == Role.NEGATORS and (score := self._compound_score(rest)):
                    return float(flip(score))
                is_degree = cue.role in (Role.INTENSIFIERS, Role.EXCESS)
                if is_degree and (score := self._compound_score(rest)):
                    return score * (1 + cue.amount)
        return 0


def positions_within(firsts: Bounds, stops: Bounds) -> Bounds:
    """Every position of every span."""
    lengths = stops - firsts
    return np.arange(lengths.sum()) + np.repeat(stops - np.cumsum(lengths), lengths)
