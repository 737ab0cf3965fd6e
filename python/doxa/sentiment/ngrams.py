"""Polarities of words and word pairs, learnt by naive Bayes from soft labels."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from doxa._base.arrays import Bounds, Floats, Matrix, Ragged
from doxa._base.run import Run
from doxa.classify import NaiveBayes
from doxa.features.units import NEGATED
from doxa.features.vocabulary import ANY_NUMBER, GAP, Vocabulary
from doxa.sentiment.rules import Reading

_FEWEST_TEXTS = 3
#: Pseudo-counts, shared between the classes by size so that rare n-grams lean to neither.
_SMOOTHING = 3
#: Log-ratios below this are dropped. That costs no accuracy, and keeps explanations short.
_FAINT = 0.25


@dataclass(frozen=True, eq=False, repr=False)
class NgramWeights:
    """The n-grams that lean one way, and the log-ratio of each."""

    vocabulary: Vocabulary
    weights: Floats

    def contributions(self, reading: Reading) -> Floats:
        """What each token adds to its text's score. The two tokens of a pair share its weight."""
        tokens = reading.tokens
        located = self.vocabulary.locate(*_units(reading))
        by_token, distinct = np.zeros(len(tokens.ids)), np.ones(len(tokens))
        for length, columns in enumerate(located, 1):
            firsts = np.flatnonzero(columns != GAP)
            rows, columns = tokens.rows[firsts], columns[firsts]
            # An n-gram counts once in a text, so its repeats share its weight.
            shares = 1 / repeats(np.searchsorted(firsts, tokens.bounds), columns)
            distinct += np.bincount(rows, shares, len(tokens))
            shares *= self.weights[columns] / length
            for offset in range(length):
                by_token[firsts + offset] += shares
        by_token /= np.repeat(np.sqrt(distinct), np.diff(tokens.bounds))
        return by_token


class NgramLearner:
    """Which n-grams each text of a corpus holds."""

    def __init__(self, reading: Reading, fixed: Collection[str], run: Run) -> None:
        documents, terms = _units(reading)
        found, _ = Vocabulary.discover(
            documents, terms, run, ngram_range=(1, 2), df_range=(_FEWEST_TEXTS, ANY_NUMBER)
        )
        self._words = [term.removeprefix(NEGATED) for term in found.terms]
        is_fixed = np.array([*(word in fixed for word in self._words), False])
        self._vocabulary = Vocabulary(
            found.terms, found.ngrams[~is_fixed[found.ngrams].any(axis=1)]
        )
        counts = self._vocabulary.count(documents, terms, run)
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
        return _damped_sums(self.presence, weights[self.presence.indices])

    def learn(self, targets: Floats, held_out: Bounds) -> tuple[NgramWeights, Floats, Floats]:
        """Learn from signed, weighted labels. Returns the weights and each text's score, then the
        scores that the ``held_out`` texts would get if each had been left out.
        """
        presence, is_positive, sizes = self.presence, targets > 0, np.abs(targets)
        masses = np.bincount(is_positive, sizes * np.diff(presence.indptr), 2)
        alpha = _SMOOTHING * (masses + 1) / (masses + 1).sum()
        model = NaiveBayes(alpha=alpha.tolist()).fit(presence, is_positive, sizes)
        weights = _pruned(model.log_ratio_)

        sample = presence[held_out]
        own = np.repeat(targets[held_out], np.diff(sample.indptr))
        negative, positive = model.feature_count_[:, sample.indices] + alpha[:, None]
        change = np.log1p(-own.clip(0) / positive) - np.log1p(own.clip(max=0) / negative)
        left_out = _damped_sums(sample, _pruned(model.log_ratio_[sample.indices] + change))

        kept = np.flatnonzero(weights)
        vocabulary = Vocabulary(self._vocabulary.terms, self._vocabulary.ngrams[kept])
        scores = presence @ weights / np.sqrt(presence @ (weights != 0) + 1)
        return NgramWeights(vocabulary, weights[kept]), scores, left_out


def repeats(bounds: Bounds, keys: Bounds) -> Floats:
    """For each key of some rows, how often it occurs in its row."""
    shape = len(bounds) - 1, int(keys.max(initial=0)) + 1
    # SciPy sorts each row by itself, which is several times quicker than one sort of all.
    places = csr_array((np.arange(len(keys)), keys.copy(), bounds.copy()), shape=shape)
    places.sort_indices()
    starts_run = np.append(np.diff(places.indices, prepend=-1) != 0, True)
    starts_run[bounds] = True
    lengths = np.diff(np.flatnonzero(starts_run))
    counts = np.empty(len(keys))
    counts[places.data] = np.repeat(lengths, lengths)
    return counts


def _units(reading: Reading) -> tuple[Ragged, list[str]]:
    """The tokens, with each negated content word as a term of its own."""
    tokens = reading.tokens
    negated = np.flatnonzero(reading.negated)
    plain, numbers = np.unique(tokens.ids[negated], return_inverse=True)
    ids = tokens.ids.copy()
    ids[negated] = len(tokens.terms) + numbers
    marked = [NEGATED + tokens.terms[term] for term in plain.tolist()]
    return Ragged(tokens.bounds, ids), [*tokens.terms, *marked]


def _pruned(weights: Floats) -> Floats:
    return weights * (np.abs(weights) > _FAINT)


def _damped_sums(pattern: Matrix, values: Floats) -> Floats:
    """Each row's sum of values, over the root of how many are not zero."""
    rows = np.repeat(np.arange(pattern.shape[0]), np.diff(pattern.indptr))
    sums, counts = (np.bincount(rows, part, pattern.shape[0]) for part in (values, values != 0))
    return np.asarray(sums / np.sqrt(counts + 1))
