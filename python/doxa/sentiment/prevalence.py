"""How much of a corpus is positive, and a neutral band that makes counted labels agree with that.

A classifier that errs on one text in eight finds twice the true number of complaints in a corpus
that is 90% positive. So the share is estimated from the shape of the scores instead, and the
doubtful texts on the minority's side are called neutral.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from doxa._base.arrays import Bounds, Floats, Mask

#: Half the width of the neutral band, as a share of the typical size of a score.
_DOUBT = 0.15
#: The band is not widened beyond this share of the texts. It moves instead. Where many texts
#: are idle, the corpus has true neutrals, and the band may always hold a third as many again.
_MOST_NEUTRAL = 0.17
#: Nor does it ever swallow a score of this share of the typical size.
_FARTHEST = 1.0
#: A corpus of this many texts moves the band half of the way.
_HALF_TRUST = 100
#: From this share of neutral labels on, they decide how wide the band is.
_MANY_NEUTRAL = 0.15
_MOST_CORRECTION = 0.06
_RAREST_CLASS = 0.005
_EM_ROUNDS, _EM_TOLERANCE = 150, 1e-7


class Band(NamedTuple):
    """Raw scores from ``low`` to ``high`` are neutral."""

    low: float
    high: float

    def holds(self, scores: Floats) -> Mask:
        return (self.low <= scores) & (scores <= self.high)

    def less(self, amount: float) -> Band:
        return Band(self.low - amount, self.high - amount)


class Scored(NamedTuple):
    """Raw scores. Idle texts will be neutral wherever the band lies, and plain ones will not."""

    scores: Floats
    is_idle: Mask
    is_plain: Mask

    def take(self, rows: Bounds) -> Scored:
        return Scored(self.scores[rows], self.is_idle[rows], self.is_plain[rows])

    def ranked(self) -> Floats:
        """The scores of the texts that are not idle, in order, with the plain ones outermost."""
        pushed = np.where(self.is_plain, np.copysign(np.inf, self.scores), self.scores)
        return np.sort(pushed[~self.is_idle])


def estimate_share(votes: Floats, adapted: Floats) -> float:
    """The share of positive texts. Votes overstate the minority; adapted scores understate it."""
    share = _upper_weight(votes)
    correction = 2 / 3 * (_upper_weight(adapted) - share)
    return share + float(np.clip(correction, -_MOST_CORRECTION, _MOST_CORRECTION))


def band_from_labels(texts: Scored, labels: Floats) -> Band:
    """A band that gives the classes their labelled shares. With few neutrals, the usual one."""
    n_negative, n_neutral, n_positive = np.bincount(np.sign(labels).astype(np.intp) + 1, None, 3)
    usual = neutral_band(texts, n_positive / max(n_positive + n_negative, 1))
    ranked = texts.ranked()
    if n_neutral < _MANY_NEUTRAL * len(labels) or len(ranked) == 0:
        return usual
    largest = np.abs(texts.scores).max()
    low, high = ranked.take([n_negative, len(ranked) - 1 - n_positive], mode="clip")
    return Band(*np.clip([min(low, usual.low), max(high, usual.high)], -largest, largest).tolist())


def _upper_weight(scores: Floats) -> float:
    """The weight of the upper of two normal curves that mirror each other about zero, by EM."""
    share, mean, power = 0.5, float(np.abs(scores).mean()), float(np.square(scores).mean())
    for _ in range(_EM_ROUNDS if power > 0 else 0):
        variance, before = max(power - mean**2, power / 1000), (share, mean)
        # For each score, the chance of the upper curve less that of the lower.
        leans = np.tanh(mean / variance * scores + math.atanh(2 * share - 1))
        share = min(max((1 + leans.sum() / len(scores)) / 2, _RAREST_CLASS), 1 - _RAREST_CLASS)
        mean = float(leans @ scores) / len(scores)
        if math.dist(before, (share, mean)) < _EM_TOLERANCE:
            break
    return float(share)


def neutral_band(texts: Scored, share: float) -> Band:
    """The band outside which about ``share`` of the scores are positive."""
    scores, is_idle, _ = texts
    if share < 0.5:
        low, high = neutral_band(texts._replace(scores=-scores), 1 - share)
        return Band(-high, -low)
    typical, n_texts, ranked = np.abs(scores).mean(), len(scores), texts.ranked()
    if len(ranked) == 0:
        return Band(0.0, 0.0)
    room = int(max(_MOST_NEUTRAL * n_texts - is_idle.sum(), is_idle.sum() / 3))
    doubt = min(_DOUBT * typical, np.sort(np.abs(ranked)).take(room, mode="clip"))
    low, high = unmoved = np.array([-doubt, doubt])
    called = max(np.sum(ranked > high) / share, len(ranked) - room)
    low = np.clip(ranked.take(int(called * (1 - share)), mode="clip"), -_FARTHEST * typical, low)
    high = np.clip(ranked.take(np.sum(ranked < low) + room, mode="clip"), low, high)
    trust = n_texts / (n_texts + _HALF_TRUST)
    return Band(*(unmoved + trust * ([low, high] - unmoved)).tolist())
