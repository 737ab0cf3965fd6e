"""Adapting to the texts of one language: the lexicon's votes teach a model of n-grams."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from sklearn.linear_model import LogisticRegression

from doxa._base.arrays import Bounds, Floats, Mask
from doxa._base.run import Run
from doxa.sentiment.evidence import Evidence, Rule
from doxa.sentiment.ngrams import NgramLearner, NgramWeights, repeats
from doxa.sentiment.prevalence import Band, neutral_band, positive_share
from doxa.sentiment.rules import Reading
from doxa.text.lexicon import Lexicon

#: Writers are polite, so the neutral point of a vote lies a little above zero.
_POLITENESS = 0.1
#: A vote is damped as if the text also held one more clear word, so that a faint word says little.
_VOTE_DAMPING = 9
#: What the induced lexicon counts for in a soft label, against the vote.
_INDUCED_WEIGHT = 0.7
#: What the vote keeps beside a fully trusted model, which has already learnt most of it.
_VOTE_WEIGHT = 0.1
#: The same for a word too rare in the corpus for the model to have learnt it.
_UNFAMILIAR_WEIGHT, _FAMILIAR_USES = 0.5, 10
#: The model is half trusted after this many texts, and the labels after this many labels.
_HALF_TRUST_TEXTS, _HALF_TRUST_LABELS = 300, 30
#: The model is fully trusted once its held-out scores correlate this well with its teacher's.
_GOOD_AGREEMENT = 0.4
_MOST_HELD_OUT = 10_000
#: Without an opinion word, a text is neutral unless its raw score is at least this large.
_SILENT_DOUBT = 0.2
#: A text is plain if its opinion words add up to this much, and to this share of their sizes.
_PLAIN_TOTAL, _PLAIN_SHARE = 2, 0.8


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

    def evidence(self, reading: Reading) -> Evidence:
        """Items that sum to each text's raw score."""
        opinions = reading.evidence
        votes = _weighted_votes(reading, self.vote_weight, self.familiar)
        if self.ngrams is None:
            return opinions.with_contributions(votes)
        learned = self.ngrams.contributions(reading)
        # What was learnt of an opinion word's tokens joins that word's item.
        inner = opinions.positions
        owners = np.repeat(np.arange(len(votes)), opinions.stops - opinions.firsts)
        gained = np.bincount(owners, learned[inner] / np.bincount(inner)[inner], len(votes))
        learned[inner] = 0
        others = np.flatnonzero(learned)
        slots = np.searchsorted(others, opinions.stops)
        rules = opinions.rules | np.uint16(Rule.LEARNED) * (gained != 0)
        merged = Evidence(
            reading.tokens,
            np.insert(others, slots, opinions.firsts),
            np.insert(others + 1, slots, opinions.stops),
            np.insert(np.zeros(len(others)), slots, opinions.priors),
            np.insert(learned[others], slots, votes + gained),
            np.insert(np.full(len(others), Rule.LEARNED, dtype=np.uint16), slots, rules),
        )
        sizes = np.abs(merged.contributions)
        totals = merged.totals(sizes)
        shares = sizes / np.where(totals > 0, totals, 1)[merged.rows]
        return merged.with_contributions(merged.contributions - self.baseline * shares)

    def is_neutral(self, reading: Reading, scores: Floats) -> Mask:
        """Which raw scores are too doubtful to call."""
        is_idle, is_plain = _settled(reading, scores)
        return is_idle | (~is_plain & (self.band.low <= scores) & (scores <= self.band.high))


def adapt(
    reading: Reading, induced: Lexicon, labels: Floats, fixed: Collection[str], run: Run
) -> Adaptation:
    """Learn from a corpus. ``labels`` are NaN where missing, and ``fixed`` words are not learnt."""
    votes = reading.evidence.totals(_votes(reading))
    centred = votes - _POLITENESS * (votes != 0)
    learner = NgramLearner(reading, fixed, run)
    is_labelled = np.abs(labels) > 0
    is_labelled &= bool((labels > 0).any() and (labels < 0).any())
    # Labels outweigh guesses more, the more of them there are.
    faith = is_labelled.sum() / (is_labelled.sum() + _HALF_TRUST_LABELS)
    guesses = _soft_labels(centred, learner.tally(_signed_salience(induced)))
    targets = np.where(np.isnan(labels) | (faith == 0), guesses * (1 - faith) ** 0.5, labels)
    if learner.presence.nnz == 0 or targets.min() >= 0 or targets.max() <= 0:
        return Adaptation()

    checked = _spread(np.flatnonzero(is_labelled) if faith else np.arange(len(votes)))
    ngrams, learned, left_out = learner.learn(targets, checked)
    unit = votes.std() or 1.0
    trust = len(votes) / (len(votes) + _HALF_TRUST_TEXTS)
    trust *= np.clip(_correlation(left_out, targets[checked]) / _GOOD_AGREEMENT, 0, 1)
    vote_weight = 1 + _VOTE_WEIGHT - trust
    weights = np.array(
        [trust * unit / (learned.std() or 1), vote_weight, _POLITENESS * vote_weight * trust]
    )
    if faith:
        fitted = _weights_from_labels(left_out, votes[checked], labels[checked] > 0, unit)
        weights += faith * (fitted - weights)
    ngram_weight, vote_weight, baseline = weights.tolist()

    familiar = _familiar_terms(reading, fixed)
    scores = reading.evidence.totals(_weighted_votes(reading, vote_weight, familiar)) - baseline
    if faith:
        scores[checked] += ngram_weight * left_out
        share = float(np.mean(labels[checked] > 0))
    else:
        scores += ngram_weight * learned
        # Alone, the votes overstate the minority; with the model, they understate it.
        both = left_out * unit / (left_out.std() or 1) * trust + centred[checked] / 2
        share = (positive_share(centred) + 2 * positive_share(both)) / 3
    is_idle, is_plain = _settled(reading, scores)
    low, high = neutral_band(scores[checked], share, is_idle[checked], is_plain[checked])
    zero = float(np.clip(0, low, high))
    ngrams = NgramWeights(ngrams.vocabulary, ngrams.weights * ngram_weight)
    return Adaptation(ngrams, vote_weight, familiar, baseline + zero, Band(low - zero, high - zero))


def _settled(reading: Reading, scores: Floats) -> tuple[Mask, Mask]:
    """The texts that are neutral, and those that are not, wherever the band may lie.

    The first have no opinion word and little else. In the second, clear opinion words agree with
    each other and with the score: a complaint stays one, however happy the other customers are.
    """
    opinions = reading.evidence
    total, size = opinions.totals(), opinions.totals(np.abs(opinions.contributions))
    is_idle = (size == 0) & (np.abs(scores) < _SILENT_DOUBT)
    return is_idle, total * np.sign(scores) >= np.maximum(_PLAIN_SHARE * size, _PLAIN_TOTAL)


def _votes(reading: Reading) -> Floats:
    """Contributions scaled so that a text's sum is like a t-statistic: how surely it leans."""
    opinions = reading.evidence
    keys = 2 * reading.tokens.ids[opinions.stops - 1] + (opinions.contributions > 0)
    counts = repeats(opinions.bounds, keys)
    # A word said four times counts twice, and a text repeated whole leans no further.
    shares = opinions.contributions / np.sqrt(counts)
    spread = np.sqrt(opinions.totals(opinions.contributions**2) + _VOTE_DAMPING)
    return np.asarray(shares / spread[opinions.rows])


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
    return {term: np.copysign(size, lexicon[term]) for term, size in lexicon.salience.items()}


def _soft_labels(votes: Floats, induced: Floats) -> Floats:
    """Labels from -1 to 1. Only the votes know where zero is, so the induced scores follow them."""
    if votes.std() > 0 and induced.std() > 0:
        induced = induced * votes.std() / induced.std()
        offset = induced.mean() - _correlation(votes, induced) * votes.mean()
        votes = votes + _INDUCED_WEIGHT * (induced - offset)
    return np.clip(votes / (np.percentile(np.abs(votes), 90) or 1), -1, 1)


def _weights_from_labels(learned: Floats, votes: Floats, is_positive: Mask, unit: float) -> Floats:
    """The weights of both scores and the baseline that part the classes best, in a vote's units."""
    scores = np.column_stack([learned, votes])
    model = LogisticRegression(class_weight="balanced").fit(scores, is_positive)
    weights = np.append(model.coef_[0].clip(0), -model.intercept_)
    return np.asarray(weights * unit / ((scores @ weights[:2]).std() or 1))


def _correlation(first: Floats, second: Floats) -> float:
    spread = first.std() * second.std()
    return float(np.mean((first - first.mean()) * second) / spread) if spread > 0 else 0.0


def _spread(rows: Bounds) -> Bounds:
    """A sample of the rows, if there are more than an estimate needs."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_HELD_OUT])
