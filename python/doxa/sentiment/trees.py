"""Which tokens a cue governs, judged from dependency trees, in either UD's or spaCy's scheme."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from doxa._base.arrays import Bounds, bounds_of
from doxa.sentiment.matching import Hits
from doxa.sentiment.scopes import Scopes, Spans
from doxa.text.parses import ROOT, Parse
from doxa.text.tokens import Tokens

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_OTHER_CLAUSES = ("advcl", "parataxis", "relcl", "acl", "appos", "dep")
#: A cue in one of these relations acts through its head. Any other leads its own phrase.
_MODIFIERS = ("neg", "advmod", "aux", "auxpass", "det", "mark", "case", "cc", "preconj", "cop")
_DISJUNCTIONS = ("or", "nor", "或", "或者")


class TreeScopes(Scopes):
    """Scopes from trees. Trailing cues, as in Korean, keep the scopes of word order."""

    def __init__(self, tokens: Tokens, hits: Hits, parses: Sequence[Parse]) -> None:
        super().__init__(tokens, hits)
        self._parses = parses
        # Words and tokens split differently, so both are placed on one line of characters.
        text_starts = bounds_of([len(parse.text) + 1 for parse in parses])
        self._first_words = bounds_of([len(parse.starts) for parse in parses])
        word_starts = np.concatenate(
            [
                np.array(parse.starts, np.intp) + at
                for parse, at in zip(parses, text_starts, strict=False)
            ]
        )
        # By its last character, so that "isn't" belongs to "n't".
        places = text_starts[tokens.rows] + tokens.ends - 1
        self._words = np.searchsorted(word_starts, places, "right") - 1

    def negation(self, cues: Hits) -> Spans:
        """The negator's head and what depends on it, less its subject and any other clause."""
        return self._spans(cues, super().negation(cues), _negated)

    def clause(self, cues: Hits) -> Spans:
        """The phrase or clause that each cue introduces."""
        return self._spans(cues, super().clause(cues), _introduced)

    def attributes(self, opinions: Hits) -> tuple[Bounds, Bounds]:
        """Pairs of opinions in which the first is an adjective of the second."""
        words = self._words[opinions.stops - 1].tolist()
        opinion_at = {word: number for number, word in enumerate(words)}
        pairs = []
        for number, (parse, word, offset) in enumerate(self._locate(opinions)):
            if parse.labels[word] == "amod" and parse.heads[word] + offset in opinion_at:
                pairs.append((number, opinion_at[parse.heads[word] + offset]))
        adjectives, nouns = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        return adjectives, nouns

    def _locate(self, hits: Hits) -> Iterator[tuple[Parse, int, int]]:
        """For each hit: its parse, its last word there, and how many words precede the parse."""
        for position in (hits.stops - 1).tolist():
            row = self.tokens.rows[position]
            offset = int(self._first_words[row])
            yield self._parses[row], max(int(self._words[position]) - offset, 0), offset

    def _spans(self, cues: Hits, plain: Spans, scope: Callable[[Parse, int], list[int]]) -> Spans:
        words = [
            offset + word
            for parse, cue, offset in self._locate(cues.where(~cues.trailing))
            for word in scope(parse, cue)
            if word != cue
        ]
        firsts, stops = (np.searchsorted(self._words, words, side) for side in ("left", "right"))
        return Spans(
            np.concatenate([firsts, plain.firsts[cues.trailing]]),
            np.concatenate([stops, plain.stops[cues.trailing]]),
        )


def _governor(parse: Parse, cue: int) -> int:
    is_modifier = parse.labels[cue] in _MODIFIERS and parse.heads[cue] != ROOT
    return parse.heads[cue] if is_modifier else cue


def _negated(parse: Parse, cue: int) -> list[int]:
    head = _governor(parse, cue)
    if parse.labels[head] == "advmod" and parse.heads[head] != ROOT:  # "not very clean"
        head = parse.heads[head]
    # "Nobody was helpful" and "no room was clean" negate their predicates.
    if parse.labels[head] in _SUBJECTS and parse.heads[head] != ROOT:
        return _subtree(parse, head, _OTHER_CLAUSES) + _predicate(parse, parse.heads[head])
    return _predicate(parse, head)


def _predicate(parse: Parse, head: int) -> list[int]:
    return _subtree(parse, head, _OTHER_CLAUSES, _SUBJECTS)


def _introduced(parse: Parse, cue: int) -> list[int]:
    return _subtree(parse, _governor(parse, cue), ("advcl", "parataxis"))


def _subtree(
    parse: Parse, head: int, cut: tuple[str, ...], cut_at_head: tuple[str, ...] = ()
) -> list[int]:
    """A word and its descendants, less some relations and any conjunct that is not after "or"."""
    words = [head]
    for word in words:
        children = parse.children[word]
        for child in children:
            label = parse.labels[child]
            # spaCy hangs a conjunction on the first conjunct, and UD on the second.
            joiners = (parse.terms[other] for other in [*children, *parse.children[child]])
            is_apart = label == "conj" and not any(term in _DISJUNCTIONS for term in joiners)
            if not (is_apart or label in cut or (word == head and label in cut_at_head)):
                words.append(child)
    return words
