"""Semantic orientation from pointwise mutual information with anchor words (Turney 2002)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Bounds, Floats
from doxa._base.checks import check_integer
from doxa._base.errors import InputError
from doxa.sentiment.evidence import Evidence, Rule
from doxa.sentiment.induction.lexicons import explained_lexicon
from doxa.sentiment.induction.seeds import seed_words
from doxa.sentiment.induction.words import Words, places_in
from doxa.sentiment.judgement import Judgement
from doxa.sentiment.reader import Texts
from doxa.sentiment.scorer import SentimentModel
from doxa.text.lexicon import MAX_SCORE, Lexicon
from doxa.text.tags import ADVERBS, Tag, has_tag, tag_tokens
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

#: The positive anchor words, and the negative ones.
Poles = Sequence[Collection[str]]

_MIN_HITS = 4
#: A lexicon of a small corpus asks for fewer hits: one more for each so many tokens.
_TOKENS_PER_HIT = 50_000
#: A score of this size is fully salient, and a word seen this often is half trusted.
_CLEAR_SCORE, _HALF_TRUST = 2, 50
_NEAR = 10
_SMOOTHING = 0.01

_ADJECTIVE, _NOUN = (Tag.JJ,), (Tag.NN, Tag.NNS)
#: The tags of the first and second words, and whether a noun may follow.
_PATTERNS = (
    (_ADJECTIVE, _NOUN, True),
    (ADVERBS, _ADJECTIVE, False),
    (_ADJECTIVE, _ADJECTIVE, False),
    (_NOUN, _ADJECTIVE, False),
    (ADVERBS, (Tag.VB, Tag.VBD, Tag.VBN, Tag.VBG), True),
)


class PhrasePMI(SentimentModel):
    """Judge a review by its two-word phrases, each scored by how near it comes to anchor words.

    Parameters
    ----------
    positive, negative : lists of words, default=["excellent"] and ["poor"]
        The anchors.
    min_hits : int, default=4
        A phrase is skipped unless this many texts have it near one of the poles.

    Attributes
    ----------
    orientations_ : dict
        The log2 ratio of each phrase. A text's raw score is the mean over its phrases.
    """

    def __init__(
        self,
        positive: Iterable[str] = ("excellent",),
        negative: Iterable[str] = ("poor",),
        *,
        min_hits: int = _MIN_HITS,
    ) -> None:
        self.positive = positive
        self.negative = negative
        self.min_hits = min_hits

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Score the phrases of unlabelled texts."""
        tokens = Tokenizer().tokenize(X)
        poles = [seed_words(words) for words in (self.positive, self.negative)]
        min_hits = check_integer("min_hits", self.min_hits)
        self.orientations_ = Meetings(tokens, find_phrases(tokens), 2, poles).orientations(min_hits)
        return self

    def judge(self, X: Texts) -> Judgement:
        """Labels, scores and evidence in one pass. A text with no scored phrase is neutral."""
        check_is_fitted(self)
        tokens = Tokenizer().tokenize(X)
        firsts = find_phrases(tokens)
        names, phrases = _name(tokens, firsts, 2)
        scores = np.array([self.orientations_.get(name, 0.0) for name in names])[phrases]
        firsts, scores = firsts[scores != 0], scores[scores != 0]
        rules = np.full(len(firsts), Rule.LEARNED, dtype=np.uint16)
        return Judgement.by_means(Evidence(tokens, firsts, firsts + 2, scores, scores, rules))


def find_phrases(tokens: Tokens) -> Bounds:
    """Where two words in a row match one of Turney's five patterns of tags."""
    tags = tag_tokens(tokens)
    goes_on = np.ones(len(tags) + 2, dtype=np.bool_)
    goes_on[tokens.sentences.bounds] = False
    noun_follows = np.append(has_tag(tags[2:], _NOUN), False) & goes_on[2:-1]
    is_phrase = np.zeros(max(len(tags) - 1, 0), dtype=np.bool_)
    for first, second, noun_may_follow in _PATTERNS:
        matches = has_tag(tags[:-1], first) & has_tag(tags[1:], second)
        is_phrase |= matches & (noun_may_follow | ~noun_follows)
    return np.flatnonzero(is_phrase & goes_on[1:-2])


class Meetings:
    """Where some phrases of one length, which start at ``firsts``, stand near the anchor words."""

    def __init__(self, tokens: Tokens, firsts: Bounds, length: int, poles: Poles) -> None:
        is_positive, is_negative = (tokens.among(words) for words in poles)
        anchors = np.flatnonzero((is_positive | is_negative)[tokens.ids])
        rows, signs = tokens.rows[anchors], is_positive[tokens.ids[anchors]]
        #: How many texts hold each pole at all.
        self._totals = [len(np.unique(rows[signs == sign])) for sign in (True, False)]
        for words, total in zip(poles, self._totals, strict=True):
            if total == 0:
                raise InputError(f"none of the anchor words {', '.join(words)} occurs in the texts")
        met, starts = _near(tokens, anchors, firsts, length)
        self._rows, self._is_positive, self._n_texts = rows[met], signs[met], len(tokens)
        #: Meeting ``i`` is of the phrase ``names[phrases[i]]`` and the term ``anchors[i]``.
        self.anchors = tokens.ids[anchors[met]]
        self.names, self.phrases = _name(tokens, starts, length)

    def orientations(self, min_hits: int) -> dict[str, float]:
        """SO-PMI, for each phrase that so many texts have near one of the poles."""
        keys = np.sort((self.phrases * 2 + self._is_positive) * self._n_texts + self._rows)
        cells = keys[np.diff(keys, prepend=-1) > 0] // self._n_texts
        near_negative, near_positive = (
            np.bincount(cells, None, 2 * len(self.names)).reshape(-1, 2).T
        )
        odds = (near_positive + _SMOOTHING) / (near_negative + _SMOOTHING)
        positive, negative = self._totals
        scored = zip(self.names, np.log2(odds * negative / positive).tolist(), strict=True)
        return dict(compress(scored, np.maximum(near_negative, near_positive) >= min_hits))


def pmi_lexicon(words: Words, tokens: Tokens, seeds: Mapping[str, float]) -> Lexicon:
    """Score words, and phrases that match Turney's patterns, by their nearness to the seeds."""
    given = words.values_of(seeds)
    poles = [list(compress(words.terms, sign * given > 0)) for sign in (1, -1)]
    nodes = places_in(words.terms, tokens)
    meetings = Meetings(tokens, np.flatnonzero(nodes[tokens.ids] < len(words)), 1, poles)
    found = meetings.orientations(1)
    scores = np.where(given != 0, given, _squashed(words.values_of(found)))
    # Words are pulled by the seeds that they stand near.
    met = np.array([words.index[name] for name in meetings.names], dtype=np.int32)
    ends = met[meetings.phrases], nodes[meetings.anchors]
    graph = csr_array((np.ones(len(ends[0])), ends), shape=(len(words), len(words)))
    is_kept = given != 0
    is_kept[met] = True
    salience = _salience(scores, words.counts)
    lexicon = explained_lexicon(
        words.terms, scores, salience, seeds, graph, np.sign(given), is_kept
    )

    min_hits = min(1 + len(tokens.ids) // _TOKENS_PER_HIT, _MIN_HITS)
    phrases = Meetings(tokens, find_phrases(tokens), 2, poles).orientations(min_hits)
    scores = _squashed(np.array(list(phrases.values())))
    lexicon.scores |= zip(phrases, scores.tolist(), strict=True)
    lexicon.salience |= zip(phrases, _salience(scores, 1).tolist(), strict=True)
    return lexicon


def _squashed(bits: Floats) -> Floats:
    return MAX_SCORE * np.tanh(bits / MAX_SCORE)


def _salience(scores: Floats, counts: Bounds | int) -> Floats:
    """A word seen once beside one pole gets an extreme ratio, which must not top the list."""
    return np.minimum(np.abs(scores), _CLEAR_SCORE) * counts / (counts + _HALF_TRUST)


def _near(tokens: Tokens, anchors: Bounds, firsts: Bounds, length: int) -> tuple[Bounds, Bounds]:
    """For each meeting within a text: which of the anchors it is, and where the phrase starts."""
    # Distance is counted in words, so punctuation and endings take no room.
    places = np.cumsum(tokens.of_kind(Kind.WORD, Kind.NUMBER)[tokens.ids], dtype=np.int32)
    lows = places[firsts + length - 1].searchsorted(places[anchors] - _NEAR)
    highs = places[firsts].searchsorted(places[anchors] + _NEAR, "right")
    # Nor do emoji, so a long run of them must be cut short.
    middles = firsts.searchsorted(anchors)
    lows, highs = (ends.clip(middles - 2 * _NEAR, middles + 2 * _NEAR) for ends in (lows, highs))
    met = np.repeat(np.arange(len(anchors)), highs - lows)
    starts = firsts[np.arange(len(met)) + (highs - np.cumsum(highs - lows))[met]]
    is_outside = (anchors[met] < starts) | (anchors[met] >= starts + length)
    kept = np.flatnonzero(is_outside & (tokens.rows[anchors[met]] == tokens.rows[starts]))
    return met[kept], starts[kept]


def _name(tokens: Tokens, firsts: Bounds, length: int) -> tuple[list[str], Bounds]:
    """The distinct phrases, and which of them starts at each position."""
    shape = (max(len(tokens.terms), 1),) * length
    keys = np.ravel_multi_index([tokens.ids[firsts + step] for step in range(length)], shape)
    distinct, phrases = np.unique(keys, return_inverse=True)
    spell = tokens.terms.__getitem__
    words = (map(spell, terms.tolist()) for terms in np.unravel_index(distinct, shape))
    return list(map(" ".join, zip(*words, strict=True))), phrases
