"""Which tokens a cue governs, judged from word order and punctuation."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from doxa._base.arrays import Bounds, Mask
from doxa.sentiment.cues import Role, listed
from doxa.sentiment.matching import Hits
from doxa.text.grammar import function_words
from doxa.text.terms import Kind
from doxa.text.tokens import Tokens


class Spans(NamedTuple):
    """Runs of tokens. They may overlap, and come in any order."""

    firsts: Bounds
    stops: Bounds

    def depth(self, positions: Bounds) -> Bounds:
        """How many spans cover each position."""
        opened = np.searchsorted(np.sort(self.firsts, kind="stable"), positions, "right")
        return opened - np.searchsorted(np.sort(self.stops, kind="stable"), positions, "right")


class Scopes:
    """Scopes within the clauses and sentences of some tokens."""

    def __init__(self, tokens: Tokens, hits: Hits) -> None:
        self.tokens, self.hits = tokens, hits

    @cached_property
    def is_content(self) -> Mask:
        """Which tokens count towards the reach of a negator."""
        tokens, hits = self.tokens, self.hits
        is_word = tokens.of_kind(Kind.WORD, Kind.NUMBER)
        is_content = (is_word & ~tokens.among(function_words("stop_words")))[tokens.ids]
        is_content[hits.firsts] = hits.scores != 0
        is_content[hits.firsts[hits.roles == Role.INTENSIFIERS]] = False
        return is_content

    def clause(self, cues: Hits) -> Spans:
        """From each cue to the end of its clause. A trailing cue reaches only a short way back."""
        spans = _towards_edge(cues, self.tokens.clauses.bounds)
        spans.firsts[cues.trailing] = self.reach(cues.where(cues.trailing)).firsts
        return spans

    def adversative(self, cues: Hits) -> Spans:
        """From each cue to the end of its sentence."""
        return _towards_edge(cues, self.tokens.sentences.bounds)

    def negation(self, cues: Hits) -> Spans:
        """What the negators negate."""
        return self.reach(cues)

    def reach(self, cues: Hits) -> Spans:
        """The next few content words of the clause, up to an "and" or the same negator again."""
        tokens, content = self.tokens, self._content
        firsts, stops = _towards_edge(cues, self._barriers)
        reach = cues.amounts.astype(np.intp)
        last = content.take(np.searchsorted(content[1:], cues.stops) + reach, mode="clip")
        first = content.take(np.searchsorted(content[1:], cues.firsts) + 1 - reach, mode="clip")
        stops = np.where(cues.trailing, stops, np.minimum(stops, last + 1))
        firsts = np.where(cues.trailing, np.maximum(firsts, first), firsts)

        # "No smell no leaks" is a list, where "nothing I don't love" is a double negation.
        is_list = cues.entries[1:] == cues.entries[:-1]
        is_list |= tokens.among(listed("conjunctions"))[tokens.ids[cues.firsts[1:]]]
        stops[:-1] = np.where(is_list, np.minimum(stops[:-1], cues.firsts[1:]), stops[:-1])
        firsts[1:] = np.where(is_list, np.maximum(firsts[1:], cues.stops[:-1]), firsts[1:])
        return Spans(firsts, np.maximum(firsts, stops))

    def attributes(self, opinions: Hits) -> tuple[Bounds, Bounds]:
        """Pairs of opinions in which the first describes the second: here, direct neighbours."""
        before = np.flatnonzero(self.adjacent(opinions.stops[:-1], opinions.firsts[1:]))
        return before, before + 1

    def adjacent(self, stops: Bounds, firsts: Bounds) -> Mask:
        """Whether nothing, not even the end of a clause, comes between two spans."""
        return (firsts <= stops) & ~self._starts_clause[stops]

    @cached_property
    def _barriers(self) -> Bounds:
        is_barrier = self.tokens.among(listed("barriers")).take(self.tokens.ids)
        return np.flatnonzero(np.append(is_barrier, True) | self._starts_clause)

    @cached_property
    def _content(self) -> Bounds:
        """The positions of content words, between the two ends of the corpus."""
        return np.concatenate([[0], np.flatnonzero(self.is_content), [len(self.tokens.ids)]])

    @cached_property
    def _starts_clause(self) -> Mask:
        starts = np.zeros(len(self.tokens.ids) + 1, dtype=np.bool_)
        starts[self.tokens.clauses.bounds] = True
        return starts


def _towards_edge(cues: Hits, edges: Bounds) -> Spans:
    before = edges[np.searchsorted(edges, np.maximum(cues.firsts, 1)) - 1]
    after = edges[np.searchsorted(edges, cues.stops)]
    return Spans(
        np.where(cues.trailing, before, cues.stops), np.where(cues.trailing, cues.firsts, after)
    )
