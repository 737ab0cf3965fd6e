"""Semantic orientation from pointwise mutual information with anchor words (Turney 2002)."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Bounds, Floats, Mask
from doxa._base.checks import check_integer
from doxa._base.errors import InputError
from doxa.sentiment.evidence import Evidence, Rule
from doxa.sentiment.induction.seeds import seed_words
from doxa.sentiment.reader import Texts
from doxa.sentiment.scorer import Judgement, SentimentModel
from doxa.text.tags import ADVERBS, Tag, has_tag, tag_tokens
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

MIN_HITS = 4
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
        min_hits: int = MIN_HITS,
    ) -> None:
        self.positive = positive
        self.negative = negative
        self.min_hits = min_hits

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Score the phrases of unlabelled texts."""
        tokens = Tokenizer().tokenize(X)
        anchors = [seed_words(words) for words in (self.positive, self.negative)]
        min_hits = check_integer("min_hits", self.min_hits)
        self.orientations_ = orientations(tokens, find_phrases(tokens), 2, anchors, min_hits)
        return self

    def judge(self, X: Texts) -> Judgement:
        """Labels, scores and evidence in one pass. A text with no scored phrase is neutral."""
        check_is_fitted(self)
        tokens = Tokenizer().tokenize(X)
        firsts = find_phrases(tokens)
        names, kinds = _name(tokens, firsts, 2)
        scores = np.array([self.orientations_.get(name, 0.0) for name in names])[kinds]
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


def orientation(near: ArrayLike, hits: ArrayLike) -> Floats:
    """SO-PMI, from the texts with a phrase near each pole and the texts with each pole at all."""
    (near_positive, near_negative), (positive, negative) = np.asarray(near), np.asarray(hits)
    odds = (near_positive + _SMOOTHING) / (near_negative + _SMOOTHING)
    return np.asarray(np.log2(odds * negative / positive))


def orientations(
    tokens: Tokens, firsts: Bounds, length: int, anchors: Iterable[Collection[str]], min_hits: int
) -> dict[str, float]:
    """The orientation of the phrases of one length that start at ``firsts``."""
    names, kinds = _name(tokens, firsts, length)
    # Distance is counted in words, so punctuation and endings take no room.
    places = np.cumsum(tokens.of_kind(Kind.WORD, Kind.NUMBER)[tokens.ids], dtype=np.intp)
    near, hits = [], []
    for words in anchors:
        found = np.flatnonzero(tokens.among(words)[tokens.ids])
        if len(found) == 0:
            raise InputError(f"none of the anchor words {', '.join(words)} occurs in the texts")
        hits.append(len(np.unique(tokens.rows[found])))
        is_near = _is_near(tokens, places, found, firsts, firsts + length - 1)
        pairs = np.unique(kinds[is_near] * len(tokens) + tokens.rows[firsts[is_near]])
        near.append(np.bincount(pairs // len(tokens), minlength=len(names)))
    scores = orientation(near, hits).tolist()
    return {names[kind]: scores[kind] for kind in np.flatnonzero(np.maximum(*near) >= min_hits)}


def _is_near(
    tokens: Tokens, places: Bounds, anchors: Bounds, firsts: Bounds, lasts: Bounds
) -> Mask:
    is_near = np.zeros(len(firsts), dtype=np.bool_)
    before, after = np.searchsorted(anchors, firsts) - 1, np.searchsorted(anchors, lasts, "right")
    for ends, nearest in ((firsts, before), (lasts, after)):
        exists = (nearest >= 0) & (nearest < len(anchors))
        anchor = anchors.take(nearest, mode="clip")
        is_close = np.abs(places[anchor] - places[ends]) <= _NEAR
        is_near |= exists & is_close & (tokens.rows[anchor] == tokens.rows[ends])
    return is_near


def _name(tokens: Tokens, firsts: Bounds, length: int) -> tuple[list[str], Bounds]:
    """The distinct phrases, and which of them starts at each position."""
    shape = (max(len(tokens.terms), 1),) * length
    keys = np.ravel_multi_index([tokens.ids[firsts + step] for step in range(length)], shape)
    distinct, kinds = np.unique(keys, return_inverse=True)
    phrases = np.column_stack(np.unravel_index(distinct, shape)).tolist()
    return [" ".join(tokens.terms[term] for term in phrase) for phrase in phrases], kinds
