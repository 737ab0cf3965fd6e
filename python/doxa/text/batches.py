"""Tokenizes a corpus a batch at a time: markup, the user's terms, chunks, then Korean."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from doxa._base import limits
from doxa._base.run import Run
from doxa.text import patterns
from doxa.text.chunks import Splitter
from doxa.text.ko.morphemes import find_morphemes
from doxa.text.scripts import Script, has_script
from doxa.text.terms import Numbering, normalize
from doxa.text.tokens import Tokens
from doxa.text.user_terms import find_terms

# Characters. Small batches bound the temporary lists, and keep Ctrl-C and progress bars lively.
_BATCH = 250_000
_SURROGATE = re.compile("[\ud800-\udfff]")

# Tokens found apart from the others: the row, term, start and end of each, end to end.
_Found = list[int]


class BatchTokenizer:
    """The state of one pass over a corpus. All its batches share one numbering of terms."""

    def __init__(self, language: str, user_terms: list[str], analyze_korean: bool) -> None:
        self._language = language
        self._user_terms = tuple(user_terms)
        self._analyze_korean = analyze_korean and language in ("auto", "ko")
        self._numbering = Numbering()
        self._korean_tags: dict[str, str] = {}
        self._splitter = Splitter(self._numbering)

    @property
    def may_hold_korean(self) -> bool:
        """If so, morphemes may have replaced some words, whose terms are then unused."""
        return self._analyze_korean and self._splitter.has_seen_hangul

    def batches(self, texts: list[str], run: Run) -> Iterator[Tokens]:
        """At least one batch, in order. Their ``terms`` is one list, which grows."""
        lengths = list(map(len, texts))
        if sum(lengths) <= _BATCH:
            yield self._tokenize(texts, run)
            return
        limits.TEXT.check(max(lengths), f"text {lengths.index(max(lengths))}")
        first, ends = 0, list(accumulate(lengths))
        while first < len(texts):
            stop = bisect(ends, ends[first] + _BATCH)

            def report(share: float, first: int = first, stop: int = stop) -> None:
                run.report((first + share * (stop - first)) / len(texts))

            yield self._tokenize(texts[first:stop], Run(run.threads, report))
            report(1)
            first = stop

    def _tokenize(self, texts: list[str], run: Run) -> Tokens:
        plain = list(map(patterns.blank_markup, texts))
        found: _Found = []
        if self._user_terms:
            plain = [self._lift_user_terms(row, text, found) for row, text in enumerate(plain)]
        encoded = _encode(plain)
        bounds, ids, starts, ends = self._splitter.split(encoded, run.threads)
        terms, tags = self._numbering.terms, self._korean_tags
        tokens = Tokens(texts, terms, ids, starts, ends, bounds, self._language, tags)
        if self.may_hold_korean:
            tokens = self._lift_morphemes(tokens, encoded, found, run)
        return tokens.add(*np.array(found, dtype=np.int32).reshape(-1, 4).T) if found else tokens

    def _lift_user_terms(self, row: int, text: str, found: _Found) -> str:
        """Record the user's terms, and blank them out so that no rule splits them."""
        pieces, done = [], 0
        for match in find_terms(text, self._user_terms):
            start, end = match.span()
            if term := normalize(" ".join(match[0].split())):
                found += row, self._numbering[term], start, end
            # Kiwi needs a word here to read the particle that follows; the rules skip this one.
            pieces += [text[done:start], "\u2060" * (end - start)]
            done = end
        return "".join([*pieces, text[done:]])

    def _lift_morphemes(
        self, tokens: Tokens, encoded: list[bytes], found: _Found, run: Run
    ) -> Tokens:
        """Record the morphemes of the Korean texts, and drop the words that they replace."""
        has_hangul = np.array([has_script(text, Script.HANGUL) for text in tokens.texts], np.bool_)
        candidates = np.flatnonzero(has_hangul)
        local = (tokens if has_hangul.all() else tokens.take(candidates)).compact()
        is_korean = local.languages == "ko"
        rows = candidates[is_korean].tolist()
        if not rows:
            return tokens
        texts = [encoded[row].decode().replace("\u2060", "x") for row in rows]
        for row, morphemes in zip(rows, find_morphemes(texts, run.threads), strict=True):
            for term, tag, start, end in morphemes:
                self._korean_tags.setdefault(term, tag)
                found += row, self._numbering[term], start, end
            run.report(row / len(tokens))
        is_replaced = (local.scripts == Script.HANGUL)[local.ids] & is_korean[local.rows]
        is_kept = np.ones(len(tokens.ids), dtype=np.bool_)
        is_kept[has_hangul[tokens.rows]] = ~is_replaced
        return tokens.keep(is_kept)


def _encode(texts: list[str]) -> list[bytes]:
    """UTF-8. Half an emoji, as a text that was cut short may end in, becomes a space."""
    try:
        return list(map(str.encode, texts))
    except UnicodeEncodeError:
        return [_SURROGATE.sub(" ", text).encode() for text in texts]
