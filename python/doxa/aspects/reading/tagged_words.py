"""Tokens in the form that aspects are read from: tagged, and with variants spelled alike."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Mask
from doxa.aspects.reading import builtin
from doxa.aspects.reading.spelling import close_up
from doxa.text.scripts import Script
from doxa.text.tags import Tag, has_tag, tag_tokens, without_s
from doxa.text.terms import Numbering
from doxa.text.tokens import Tokens


class TaggedWords:
    """A corpus in which "rooms" reads as "room", 太小 as 小 and 酒店设施 as 设施.

    Its methods take token positions. One just outside the corpus stands for the nearest token.
    """

    def __init__(self, typed: Tokens) -> None:
        self.typed = typed
        self.tags = tag_tokens(typed)
        self.clauses = typed.clauses.row_numbers()
        bases = without_s(typed.terms)
        #: The Chinese terms that start with a "negator", or a word of "degree" or of "excess".
        self.glued: dict[str, set[str]] = {"negator": set(), "degree": set(), "excess": set()}
        judgements, names = builtin.judgements().entries, builtin.names().entries
        for term in np.flatnonzero(typed.scripts == Script.HAN).tolist():
            parts = builtin.glued_word().fullmatch(bases[term])
            if parts and parts["rest"] in judgements and parts[0] not in judgements:
                bases[term] = parts["rest"]
                is_excess = parts["degree"] in builtin.listed("excess")
                start = "negator" if parts["negator"] else "excess" if is_excess else "degree"
                self.glued[start].add(parts[0])
            elif bases[term][2:] in names and len(bases[term]) > 3 and bases[term] not in names:
                bases[term] = bases[term][2:]
        numbering = Numbering()
        self._bases = numbering.numbers(bases)
        self.tokens = replace(typed, terms=numbering.terms, ids=self._bases.take(typed.ids))

    def among(self, words: Collection[str], at: Bounds) -> Mask:
        """Whether the tokens at these positions, as typed or as read, are among the words."""
        is_listed = self.typed.among(words) | self.tokens.among(words).take(self._bases)
        return is_listed.take(self.typed.ids.take(at, mode="clip"))

    def any_among(self, words: Collection[str], firsts: Bounds, stops: Bounds) -> Mask:
        """Whether each span has a token that was typed as one of the words."""
        is_listed, found = self.typed.among(words), np.zeros(len(firsts), dtype=np.bool_)
        firsts, stops = firsts.clip(min=0), stops.clip(max=len(self.tags))
        # Spans are short, so this reads far fewer tokens than the corpus has.
        pending = np.flatnonzero(firsts < stops)
        at = firsts[pending]
        while len(pending):
            is_hit = is_listed.take(self.typed.ids.take(at))
            found[pending.compress(is_hit)] = True
            is_open = ~is_hit & (at + 1 < stops.take(pending))
            pending, at = pending.compress(is_open), at.compress(is_open) + 1
        return found

    def beside(self, words: Collection[str], at: Bounds, anchors: Bounds) -> Mask:
        """Whether these tokens are among the words, and in the clauses of their anchors."""
        found = self.among(words, at)
        found[found] = self.together(at[found], anchors[found])
        return found

    def tagged(self, tags: Collection[Tag], at: Bounds) -> Mask:
        return has_tag(self.tags.take(at, mode="clip"), tags)

    def scripts(self, at: Bounds) -> NDArray[np.uint8]:
        return self.typed.scripts[self.typed.ids.take(at, mode="clip")]

    def is_english(self, at: Bounds) -> Mask:
        return np.equal(self.scripts(at), Script.LATIN)

    def together(self, these: Bounds, those: Bounds) -> Mask:
        """Whether two tokens are in one clause."""
        is_inside = (np.minimum(these, those) >= 0) & (np.maximum(these, those) < len(self.tags))
        is_same = self.clauses.take(these, mode="clip") == self.clauses.take(those, mode="clip")
        return np.asarray(is_inside & is_same, dtype=np.bool_)

    def skip(self, at: Bounds, step: int, tags: Collection[Tag], most: int) -> Bounds:
        """Move each position in a direction, past at most so many tokens with these tags."""
        at, moving = at.copy(), np.arange(len(at))
        for _ in range(most):
            moving = moving[self.tagged(tags, at[moving])]
            at[moving] += step
        return at

    def spell(self, firsts: Bounds, stops: Bounds) -> tuple[list[str], Bounds]:
        """The distinct spellings of some spans, and the number of each span's."""
        terms, ids = np.array(self.tokens.terms, dtype=object), self.tokens.ids
        spellings = np.array([""], dtype=object)
        numbers, longer = np.zeros(len(firsts), dtype=np.intp), np.arange(len(firsts))
        # Each round adds one token to the spans that have another, spelling each result once.
        for offset in range((stops - firsts).max(initial=0)):
            longer = longer[firsts[longer] + offset < stops[longer]]
            codes, pairs = pd.factorize(numbers[longer] * len(terms) + ids[firsts[longer] + offset])
            numbers[longer] = len(spellings) + codes
            added = spellings[pairs // len(terms)] + " " + terms[pairs % len(terms)]
            spellings = np.concatenate([spellings, added])
        numbers, used = pd.factorize(numbers)
        return [close_up(spelling[1:]) for spelling in spellings[used]], numbers

    def cover(self, firsts: Bounds, stops: Bounds) -> Mask:
        """Which tokens lie in one of these spans."""
        covered = np.zeros(len(self.tags), dtype=np.bool_)
        while len(firsts):
            covered[firsts] = True
            is_longer = firsts + 1 < stops
            firsts, stops = firsts[is_longer] + 1, stops[is_longer]
        return covered
