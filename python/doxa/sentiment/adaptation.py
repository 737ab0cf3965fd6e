"""Adapting to the texts of one language: the lexicon's votes teach a model of n-grams."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from doxa._base.arrays import Bounds, Floats, Mask, Ragged, row_sums
from doxa._base.run import Run
from doxa._core import sentiment
from doxa.sentiment.evidence import Evidence, Rule
from doxa.sentiment.ngrams import NgramLearner, NgramWeights
from doxa.sentiment.prevalence import Band, Scored, band_from_labels, estimate_share, neutral_band
from doxa.sentiment.rules import Reading
from doxa.text.lexicon import Lexicon

#: Writers are polite, so the neutral point of a vote lies a little above zero.
_POLITENESS = 0.1
#: A vote is damped as if the text also held one more clear word, so that a faint word says little.
_VOTE_DAMPING = 9
#: What the induced lexicon counts for in a soft label, against the vote.
_INDUCED_WEIGHT = 0.7
#: What the vote keeps beside a fully trusted model, which has already learnt most of it.
_VOTE_WEIGHT = 0.15
#: The same for a word too rare in the corpus for the model to have learnt it.
_UNFAMILIAR_WEIGHT, _FAMILIAR_USES = 0.5, 10
#: The model is half trusted after this many texts, and the labels after this many labels.
_HALF_TRUST_TEXTS, _HALF_TRUST_LABELS = 300, 30
#: The model is fully trusted once its held-out scores correlate this well with its teacher's.
_GOOD_AGREEMENT = 0.4
_MOST_HELD_OUT = 10_000
#: Scores learnt from labels spread this widely even where the lexicon has little to say.
_LEAST_SPREAD = 0.6
#: The model's share of the second guess at a text, which falls to nothing at this many n-grams.
_MOST_SAY, _SHORT = 0.7, 200
#: Without an opinion word, a text is neutral unless its raw score is at least this large.
_SILENT_DOUBT = 0.2
#: The bar rises until at most this share of a corpus is called without an opinion word.
_MOST_SILENT_CALLS = 0.25
#: A text is plain if its opinion words add up to this share of their sizes, and to this much.
#: Blame needs less, since people put it as "not good", which negation weakens.
_PLAIN_SHARE, _PLAIN_PRAISE, _PLAIN_BLAME = 0.8, 3, 2.4


@dataclass(frozen=True, eq=False, repr=False)
class Adaptation:
    """A linear model of sentiment. As made with no arguments, it is the lexicon's vote alone."""

    ngrams: NgramWeights | None = None
    vote_weight: float = 1.0
    #: The terms of opinion words that the n-grams have had a fair chance to learn.
    familiar: list[str] = field(default_factory=list)
    #: What is subtracted from every raw score, so that zero divides the classes.
    baseline: float = 0.0
    band: Band = field(default_factory=lambda: Band(0.0, 0.0))
    #: A further band, for texts without an opinion word.
    silence: Band = field(default_factory=lambda: Band(0.0, 0.0))

    def weigh(self, reading: Reading) -> Weighing:
        votes = _weighted_votes(reading, self.vote_weight, self.familiar)
        learned = None if self.ngrams is None else self.ngrams.contributions(reading)
        return Weighing(reading.evidence, votes, learned, self.baseline)

    def is_neutral(self, reading: Reading, scores: Floats) -> Mask:
        """Which raw scores are too doubtful to call."""
        is_silent, is_plain = _settled(reading, scores)
        return (is_silent & self.silence.holds(scores)) | (~is_plain & self.band.holds(scores))


class Weighing(NamedTuple):
    """What raw scores are made of: a vote for each opinion, and a learnt part for each token."""

    opinions: Evidence
    votes: Floats
    learned: Floats | None
    baseline: float

    def scores(self) -> Floats:
        """The raw scores. A text with no evidence owes no baseline, and scores 0."""
        opinions, votes, learned, baseline = self
        totals = opinions.totals(votes)
        if learned is not None:
            totals += row_sums(opinions.tokens.bounds, learned)
        has_evidence = (totals != 0) | (opinions.totals(np.abs(votes)) > 0)
        return np.asarray(totals - baseline * has_evidence).round(9)

    def evidence(self) -> Evidence:
        """Items that sum to each text's raw score."""
        opinions, votes, learned, baseline = self
        if learned is None:
            return opinions.with_contributions(votes)
        # What was learnt of an opinion word's tokens joins that word's item.
        inner = opinions.positions
        owners = np.repeat(np.arange(len(votes)), opinions.stops - opinions.firsts)
        gained = np.bincount(owners, learned[inner] / np.bincount(inner)[inner], len(votes))
        is_other = learned != 0
        is_other[inner] = False
        others = np.flatnonzero(is_other)
        slots = np.searchsorted(others, opinions.stops)
        rules = opinions.rules | np.uint16(Rule.LEARNED) * (gained != 0)
        merged = Evidence(
            opinions.tokens,
            np.insert(others, slots, opinions.firsts),
            np.insert(others + 1, slots, opinions.stops),
            np.insert(np.zeros(len(others)), slots, opinions.priors),
            np.insert(learned[others], slots, votes + gained),
            np.insert(np.full(len(others), Rule.LEARNED, dtype=np.uint16), slots, rules),
        )
        sizes = np.abs(merged.contributions)
        totals = merged.totals(sizes)
        shares = sizes / np.where(totals > 0, totals, 1)[merged.rows]
        return merged.with_contributions(merged.contributions - baseline * shares)


def adapt(
    reading: Reading, induced: Lexicon, labels: Floats, fixed: Collection[str], run: Run
) -> Adaptation:
    """Learn from a corpus. ``labels`` are NaN where missing, and ``fixed`` words are not learnt."""
    votes = reading.evidence.totals(_votes(reading))
    centred = votes - _POLITENESS * (votes != 0)
    learner = NgramLearner(reading, fixed, run)
    n_polar = np.sum(np.abs(labels) > 0) if (labels > 0).any() and (labels < 0).any() else 0
    # Labels outweigh guesses more, the more of them there are.
    faith = n_polar / (n_polar + _HALF_TRUST_LABELS)
    guesses = _soft_labels(centred, learner.tally(_signed_salience(induced)))
    targets = np.where(np.isnan(labels) | (faith == 0), guesses * (1 - faith) ** 0.5, labels)
    if learner.presence.nnz == 0 or targets.min() >= 0 or targets.max() <= 0:
        return Adaptation()

    checked = _spread(np.flatnonzero(~np.isnan(labels) | (faith == 0)))
    log_ratios, left_out, trust = _teach(learner, targets, checked, are_guesses=faith == 0)
    learned, unit = learner.scores(log_ratios), votes.std() or 1.0
    vote_weight = 1 + _VOTE_WEIGHT - trust
    weights = np.array(
        [trust * unit / (learned.std() or 1), vote_weight, _POLITENESS * vote_weight * trust]
    )
    if faith:
        fitted = _weights_from_labels(left_out, votes[checked], labels[checked])
        weights += faith * (fitted - weights)
        learned[checked] = left_out
    ngram_weight, vote_weight, baseline = weights.tolist()

    familiar = _familiar_terms(reading, fixed)
    scores = reading.evidence.totals(_weighted_votes(reading, vote_weight, familiar))
    scores += ngram_weight * learned - baseline
    is_silent, is_plain = _settled(reading, scores)
    bar = max(float(np.quantile(np.abs(scores) * is_silent, 1 - _MOST_SILENT_CALLS)), _SILENT_DOUBT)
    silence = Band(-bar, bar)
    sample = Scored(scores, is_silent & silence.holds(scores), is_plain).take(checked)
    if faith:
        band = band_from_labels(sample, labels[checked])
    else:
        both = left_out * unit / (left_out.std() or 1) * trust + centred[checked] / 2
        band = neutral_band(sample, estimate_share(centred, both))
    zero, ngrams = float(np.clip(0, *band)), learner.model(log_ratios * ngram_weight)
    return Adaptation(
        ngrams, vote_weight, familiar, baseline + zero, band.less(zero), silence.less(zero)
    )


def _teach(
    learner: NgramLearner, targets: Floats, checked: Bounds, are_guesses: bool
) -> tuple[Floats, Floats, float]:
    """The n-grams' weights, the held-out scores of some texts, and how far to trust them."""
    log_ratios, left_out = learner.learn(targets, checked)
    trust = len(targets) / (len(targets) + _HALF_TRUST_TEXTS)
    trust *= np.clip(_correlation(left_out, targets[checked]) / _GOOD_AGREEMENT, 0, 1)
    if are_guesses:
        log_ratios, left_out = learner.learn(_revised(learner, targets, trust), checked)
        if learner.presence.nnz > _SHORT * len(targets):
            log_ratios += learner.smoothed(targets, log_ratios, checked)
    return log_ratios, left_out, trust


def _settled(reading: Reading, scores: Floats) -> tuple[Mask, Mask]:
    """The texts that have no opinion word, and those that are not neutral wherever the band lies.

    In the second, clear opinion words agree with each other and with the score: a complaint stays
    one, however happy the other customers are.
    """
    opinions = reading.evidence
    total, size = opinions.totals(), opinions.totals(np.abs(opinions.contributions))
    least = np.maximum(_PLAIN_SHARE * size, np.where(total < 0, _PLAIN_BLAME, _PLAIN_PRAISE))
    return size == 0, total * np.sign(scores) >= least


def _votes(reading: Reading) -> Floats:
    """Contributions scaled so that a text's sum is like a t-statistic: how surely it leans."""
    opinions = reading.evidence
    tokens = opinions.tokens
    terms = Ragged(opinions.bounds, tokens.ids[opinions.stops - 1])
    return sentiment.votes(terms, len(tokens.terms), opinions.contributions, _VOTE_DAMPING)


def _weighted_votes(reading: Reading, weight: float, familiar: list[str]) -> Floats:
    tokens = reading.tokens
    is_familiar = tokens.among(familiar)[tokens.ids[reading.evidence.stops - 1]]
    return _votes(reading) * np.where(is_familiar, weight, max(weight, _UNFAMILIAR_WEIGHT))


def _familiar_terms(reading: Reading, fixed: Collection[str]) -> list[str]:
    tokens = reading.tokens
    uses = np.bincount(tokens.ids[reading.evidence.stops - 1], minlength=len(tokens.terms))
    common = np.flatnonzero((uses >= _FAMILIAR_USES) & ~tokens.among(fixed))
    return sorted(tokens.terms[term] for term in common.tolist())


def _signed_salience(lexicon: Lexicon) -> dict[str, float]:
    return {
        term: math.copysign(size, lexicon.scores[term]) for term, size in lexicon.salience.items()
    }


def _soft_labels(votes: Floats, induced: Floats) -> Floats:
    """Labels from -1 to 1."""
    votes = votes + _INDUCED_WEIGHT * _aligned(induced, votes)
    return np.clip(votes / (np.percentile(np.abs(votes), 90) or 1), -1, 1)


def _revised(learner: NgramLearner, guesses: Floats, trust: float) -> Floats:
    """Second guesses. A short text has few opinion words or none, so the model has a say in it."""
    lengths = np.diff(learner.presence.indptr)
    short = np.flatnonzero(lengths < _SHORT)
    revised = guesses.copy()
    if len(short) > 1:
        _, left_out = learner.learn(guesses, short)
        say = _MOST_SAY * trust * (1 - lengths[short] / _SHORT)
        revised[short] += say * (_aligned(left_out, guesses[short]) - guesses[short])
    return revised


def _aligned(scores: Floats, guide: Floats) -> Floats:
    """Scores in the units of a guide, which alone knows where zero is."""
    scores = scores * guide.std() / (scores.std() or 1)
    return np.asarray(scores - scores.mean() + _correlation(guide, scores) * guide.mean())


def _weights_from_labels(learned: Floats, votes: Floats, labels: Floats) -> Floats:
    """The weights of both scores and the baseline that part the classes best, in a vote's units."""
    scores, is_positive = np.column_stack([learned, votes])[labels != 0], labels[labels != 0] > 0
    if len(np.unique(is_positive)) < 2:  # The sample has missed a very rare class.
        return np.array([0, 1, 0])
    model = LogisticRegression(class_weight="balanced").fit(scores, is_positive)
    weights = np.append(model.coef_[0].clip(0), -model.intercept_)
    return np.asarray(
        weights * max(votes.std(), _LEAST_SPREAD) / ((scores @ weights[:2]).std() or 1)
    )


def _correlation(first: Floats, second: Floats) -> float:
    spread = first.std() * second.std()
    return float(np.mean((first - first.mean()) * second) / spread) if spread > 0 else 0.0


def _spread(rows: Bounds) -> Bounds:
    """A sample of the rows, if there are more than an estimate needs."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_HELD_OUT])
