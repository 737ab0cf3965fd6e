"""Polarities of words and word pairs, learnt by naive Bayes from soft labels."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from doxa._base.arrays import Bounds, Floats, Matrix, Ragged, aligned, row_sums
from doxa._base.run import Run
from doxa._core import sentiment
from doxa.features.units import NEGATED
from doxa.features.vocabulary import ANY_NUMBER, GAP, Vocabulary
from doxa.sentiment.rules import Reading

_FEWEST_TEXTS = 3
#: Pseudo-counts, shared between the classes by size so that rare n-grams lean to neither.
_SMOOTHING = 2.5
#: Log-ratios below this are dropped. That costs no accuracy, and keeps explanations short.
_FAINT = 0.25
_DIRECTIONS, _FEWEST_PROJECTED = 40, 10


@dataclass(frozen=True, eq=False, repr=False)
class NgramWeights:
    """The n-grams that lean one way, and the log-ratio of each."""

    vocabulary: Vocabulary
    weights: Floats

    def contributions(self, reading: Reading) -> Floats:
        """What each token adds to its text's score. The two tokens of a pair share its weight."""
        words, pairs = self.vocabulary.locate(*_units(reading))
        weights = aligned(self.weights, np.float64)
        return sentiment.share_out(Ragged(reading.tokens.bounds, words), pairs, weights)


class NgramLearner:
    """Which n-grams each text of a corpus holds."""

    def __init__(self, reading: Reading, fixed: Collection[str], run: Run) -> None:
        documents, terms = _units(reading)
        found, _, positions = Vocabulary.discover(
            documents, terms, run, ngram_range=(1, 2), df_range=(_FEWEST_TEXTS, ANY_NUMBER)
        )
        self._words = [term.removeprefix(NEGATED) for term in found.terms]
        is_fixed = np.array([*(word in fixed for word in self._words), False])
        self._vocabulary = Vocabulary(
            found.terms, found.ngrams[~is_fixed[found.ngrams].any(axis=1)]
        )
        counts = self._vocabulary.count_encoded(documents, positions, run)
        self.presence: Matrix = csr_array(
            (np.ones(counts.nnz), counts.indices, counts.indptr), shape=counts.shape
        )

    def tally(self, scores: dict[str, float]) -> Floats:
        """Each text's sum of some word scores, damped by its length. Negation halves and flips."""
        terms, (firsts, seconds) = self._vocabulary.terms, self._vocabulary.ngrams.T
        by_term = [
            scores.get(word, 0) * (1 if word == term else -0.5)
            for word, term in zip(self._words, terms, strict=True)
        ]
        weights = np.array(by_term)[firsts] * (seconds == GAP)
        return self.scores(weights)

    def scores(self, weights: Floats) -> Floats:
        """Each text's sum of weights, over the root of how many are not zero."""
        sums, counts = (self.presence @ np.column_stack([weights, weights != 0])).T
        return np.asarray(sums / np.sqrt(counts + 1))

    def learn(self, targets: Floats, held_out: Bounds) -> tuple[Floats, Floats]:
        """Learn a weight for each n-gram from signed, weighted labels.

        Also returns the scores that the ``held_out`` texts would get if each had been left out.
        """
        presence = self.presence
        counts = np.array([(-targets).clip(0), targets.clip(0)]) @ presence
        masses = counts.sum(axis=1, keepdims=True) + 1
        counts += _SMOOTHING * masses / masses.sum()
        negative, positive = np.log(counts / counts.sum(axis=1, keepdims=True))
        log_ratios = positive - negative

        sample = presence if len(held_out) == len(targets) else presence[held_out]
        own = np.repeat(targets[held_out], np.diff(sample.indptr))
        own_counts = counts.ravel().take(sample.indices + len(log_ratios) * (own > 0))
        changes = np.sign(own) * np.log1p(-np.abs(own) / own_counts)
        weights = _pruned(log_ratios.take(sample.indices) + changes)
        sums, sizes = (row_sums(sample.indptr, part) for part in (weights, weights != 0))
        return _pruned(log_ratios), sums / np.sqrt(sizes + 1)

    def smoothed(self, targets: Floats, weights: Floats, rows: Bounds) -> Floats:
        """Weights that predict the labels of some texts from their main directions alone.

        Naive Bayes counts a theme once for each of its words. A projection counts it once. The
        result is scaled so that its scores spread as widely as those of ``weights``.
        """
        sample = self.presence[rows]
        frequencies = np.bincount(sample.indices, minlength=len(weights))
        kept = np.flatnonzero((frequencies >= _FEWEST_PROJECTED) & (weights != 0))
        smoothed = np.zeros(len(weights))
        if min(len(kept), len(rows)) > _DIRECTIONS:
            scales = np.sqrt(np.abs(weights[kept])) * np.log(len(rows) / frequencies[kept])
            table = normalize(sample[:, kept] @ diags_array(scales)).astype(np.float32)
            texts, sizes, ngrams = randomized_svd(
                table, _DIRECTIONS, n_oversamples=0, n_iter=2, random_state=0
            )
            smoothed[kept] = targets[rows] @ texts / np.maximum(sizes, 1) @ ngrams * scales
        spread = self.scores(smoothed).std()
        return np.asarray(smoothed * self.scores(weights).std() / (spread or 1))

    def model(self, weights: Floats) -> NgramWeights:
        """The n-grams that have a weight."""
        kept = np.flatnonzero(weights)
        vocabulary = Vocabulary(self._vocabulary.terms, self._vocabulary.ngrams[kept])
        return NgramWeights(vocabulary, weights[kept])


def _units(reading: Reading) -> tuple[Ragged, list[str]]:
    """The tokens, with each negated content word as a term of its own."""
    tokens = reading.tokens
    negated = np.flatnonzero(reading.negated)
    if len(negated) == 0:
        return tokens.documents, tokens.terms
    numbers, ids = dict[int, int](), tokens.ids.copy()
    first = len(tokens.terms)
    ids[negated] = [numbers.setdefault(id, first + len(numbers)) for id in ids[negated].tolist()]
    marked = [NEGATED + tokens.terms[term] for term in numbers]
    return Ragged(tokens.bounds, ids), [*tokens.terms, *marked]


def _pruned(weights: Floats) -> Floats:
    return weights * (np.abs(weights) > _FAINT)
