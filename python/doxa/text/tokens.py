"""A tokenized corpus as flat arrays, which every later step shares."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Indices, Mask, Ragged, bounds_of
from doxa.text.clauses import Start, find_starts, spaced_apart
from doxa.text.languages import detect_languages
from doxa.text.scripts import Script, code_points, scripts_of
from doxa.text.terms import Kind, kinds_of

_FACTS_ABOUT_TERMS = ("index", "kinds", "scripts")


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """Every token of every text, punctuation included, end to end.

    Token ``i`` is the term ``terms[ids[i]]``, typed as ``text[starts[i]:ends[i]]``. Text ``r``
    has the tokens from ``bounds[r]`` to ``bounds[r + 1]``. Facts about words are arrays over
    terms; indexing one by ``ids`` spreads it over the tokens. Some terms may be unused.
    """

    texts: Sequence[str]
    terms: list[str]
    ids: Indices
    starts: Indices
    ends: Indices
    bounds: Bounds
    #: "auto", or the language that the user named.
    language: str = "auto"
    #: Kiwi's tag for each Korean term, from its first occurrence.
    korean_tags: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def join(batches: Sequence[Tokens]) -> Tokens:
        """Batches that share their terms, end to end."""
        if len(batches) == 1:
            return batches[0]
        return replace(
            batches[-1],
            texts=[text for batch in batches for text in batch.texts],
            ids=np.concatenate([batch.ids for batch in batches]),
            starts=np.concatenate([batch.starts for batch in batches]),
            ends=np.concatenate([batch.ends for batch in batches]),
            bounds=bounds_of(np.concatenate([np.diff(batch.bounds) for batch in batches])),
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def documents(self) -> Ragged:
        return Ragged(self.bounds, self.ids)

    @cached_property
    def rows(self) -> Indices:
        """The text that each token is in."""
        return self.documents.row_numbers()

    @cached_property
    def index(self) -> dict[str, int]:
        """The id of each term."""
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        """The ``Kind`` of each term."""
        return kinds_of(self.terms)

    @cached_property
    def scripts(self) -> NDArray[np.uint8]:
        """The ``Script`` of each term's first character."""
        return scripts_of(code_points("".join(map(itemgetter(0), self.terms))))

    @cached_property
    def languages(self) -> NDArray[np.str_]:
        """For each text: "en", "zh", "ko" or "other"."""
        if self.language != "auto":
            return np.full(len(self), self.language)
        is_word = self.of_kind(Kind.WORD)
        # A word such as "5th" has no script of its own, and is not evidence of another language.
        for term in np.flatnonzero(is_word & (self.scripts == Script.OTHER)).tolist():
            is_word[term] = self.terms[term][0].isalpha()
        return detect_languages(self.documents, self.scripts, is_word, self.among)

    @cached_property
    def sentences(self) -> Ragged:
        """The ids again, one row a sentence."""
        return Ragged(np.flatnonzero(self._starts(Start.SENTENCE)), self.ids)

    @cached_property
    def clauses(self) -> Ragged:
        """The ids again, one row a clause. No clause crosses the end of a sentence."""
        is_first = self._starts(Start.CLAUSE)
        is_chinese = (self.scripts == Script.HAN) & self.of_kind(Kind.WORD)
        if is_chinese.any():
            is_first[spaced_apart(is_chinese.take(self.ids), self.rows, self.starts, self.ends)] = (
                True
            )
        return Ragged(np.flatnonzero(is_first), self.ids)

    def _starts(self, what: Start) -> Mask:
        starts = find_starts(self.documents, len(self.terms), self.index)
        return (starts & what.value).astype(np.bool_)

    def among(self, words: Collection[str]) -> Mask:
        """Which terms are among the words."""
        mask = np.zeros(len(self.terms), dtype=np.bool_)
        mask[[self.index[word] for word in self.index.keys() & words]] = True
        return mask

    def of_kind(self, *kinds: Kind) -> Mask:
        """Which terms are of one of the kinds."""
        is_wanted = np.zeros(len(Kind), dtype=np.bool_)
        is_wanted[list(kinds)] = True
        return is_wanted.take(self.kinds)

    def keep(self, mask: Mask) -> Tokens:
        """The same texts, with only the tokens where ``mask`` is true."""
        bounds, ids = self.documents.keep(mask)
        return self._with(ids=ids, starts=self.starts[mask], ends=self.ends[mask], bounds=bounds)

    def take(self, rows: Sequence[int] | NDArray[np.integer[Any]]) -> Tokens:
        """Some of the texts, with the same term ids."""
        rows = np.asarray(rows, dtype=np.intp)
        return self.excerpts(self.bounds[rows], self.bounds[rows + 1], rows)

    def excerpts(self, firsts: Bounds, stops: Bounds, rows: NDArray[np.integer[Any]]) -> Tokens:
        """Runs of tokens, such as clauses, as documents. Offsets still refer to whole texts."""
        bounds = bounds_of(stops - firsts)
        at = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], stops - firsts)
        texts = [self.texts[row] for row in rows.tolist()]
        return self._with(
            texts=texts,
            ids=self.ids[at],
            starts=self.starts[at],
            ends=self.ends[at],
            bounds=bounds,
        )

    def add(self, rows: Indices, ids: Indices, starts: Indices, ends: Indices) -> Tokens:
        """The same texts with more tokens, each in its place."""
        rows, starts = np.concatenate([self.rows, rows]), np.concatenate([self.starts, starts])
        order = np.lexsort((starts, rows))
        return replace(
            self,
            ids=np.concatenate([self.ids, ids])[order],
            starts=starts[order],
            ends=np.concatenate([self.ends, ends])[order],
            bounds=bounds_of(np.bincount(rows, minlength=len(self))),
        )

    def _with(self, **changes: Any) -> Tokens:
        """Other tokens of the same terms, about which nothing needs to be worked out again."""
        other = replace(self, **changes)
        vars(other).update(
            {name: vars(self)[name] for name in vars(self).keys() & _FACTS_ABOUT_TERMS}
        )
        return other

    def compact(self) -> Tokens:
        """The same tokens, renumbered so that every term is used."""
        is_used = np.zeros(len(self.terms), dtype=np.bool_)
        is_used[self.ids] = True
        if is_used.all():
            return self
        numbers = np.cumsum(is_used, dtype=np.int32) - 1
        terms = [self.terms[term] for term in np.flatnonzero(is_used).tolist()]
        return replace(self, terms=terms, ids=numbers[self.ids])

    def lists(self) -> Iterable[list[str]]:
        """The terms of each text."""
        for first, stop in zip(self.bounds[:-1].tolist(), self.bounds[1:].tolist(), strict=True):
            yield [self.terms[term] for term in self.ids[first:stop].tolist()]
