"""Which tokens a cue governs, judged from dependency trees, in either UD's or spaCy's scheme."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Indices, bounds_of
from doxa.sentiment.cues import Role
from doxa.sentiment.evidence import Rule
from doxa.sentiment.rules import Hits
from doxa.text.parses import ROOT, Parse
from doxa.text.tokens import Tokens

#: For each token, the rules that govern it and, for an adjective, the position of its noun.
TreeScopes = tuple[NDArray[np.uint16], Indices]

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_OTHER_CLAUSES = ("advcl", "parataxis", "relcl", "acl", "appos", "dep")
#: A cue in one of these relations acts through its head. Any other leads its own phrase.
_MODIFIERS = ("neg", "advmod", "aux", "auxpass", "det", "mark", "case", "cc", "preconj", "cop")
_DISJUNCTIONS = ("or", "nor", "或", "或者")
_RULES = {
    Role.NEGATORS: Rule.NEGATED,
    Role.CONCESSION: Rule.CONCESSION,
    Role.HYPOTHETICAL: Rule.HYPOTHETICAL,
    Role.WISH: Rule.WISH,
}


def scopes_from_trees(tokens: Tokens, hits: Hits, parses: Sequence[Parse]) -> TreeScopes:
    """What the trees say about each token.

    A negator governs its head and what depends on it, less the subject and any other clause. Other
    cues govern the phrase that they introduce. Trailing cues, as in Korean, are left to word order.
    """
    # Words and tokens split differently, so both are placed on one line of characters.
    text_starts = bounds_of([len(parse.text) + 1 for parse in parses])
    first_words = bounds_of([len(parse.starts) for parse in parses])
    word_starts = np.concatenate([np.array(parse.starts, np.intp) for parse in parses])
    word_starts += np.repeat(text_starts[:-1], np.diff(first_words))
    # By its last character, so that "isn't" belongs to "n't".
    words = np.searchsorted(word_starts, text_starts[tokens.rows] + tokens.ends - 1, "right") - 1

    def locate(positions: Bounds) -> Iterator[tuple[Parse, int, int]]:
        """For each token: its parse, its word there, and how many words precede the parse."""
        for row, word in zip(tokens.rows[positions], words[positions].tolist(), strict=True):
            yield parses[row], word - int(first_words[row]), int(first_words[row])

    covers = np.zeros(len(word_starts), dtype=np.uint16)
    for role, rule in _RULES.items():
        for parse, cue, offset in locate(hits.stops[(hits.roles == role) & ~hits.trailing] - 1):
            scope = (_negated if role == Role.NEGATORS else _introduced)(parse, cue)
            governed = [offset + word for word in scope if word != cue]
            combine = np.bitwise_xor if role == Role.NEGATORS else np.bitwise_or
            covers[governed] = combine(covers[governed], np.uint16(rule))

    nouns = np.full(len(words), -1, dtype=np.int32)
    lasts = hits.stops[hits.priors != 0] - 1
    opinion_at = dict(zip(words[lasts].tolist(), lasts.tolist(), strict=True))
    for last, (parse, word, offset) in zip(lasts, locate(lasts), strict=True):
        if parse.labels[word] == "amod":
            nouns[last] = opinion_at.get(offset + parse.heads[word], -1)
    return covers[words], nouns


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
