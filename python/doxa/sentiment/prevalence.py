"""How much of a corpus is positive, and a neutral band that makes counted labels agree with that.

A classifier that errs on one text in eight finds twice the true number of complaints in a corpus
that is 90% positive. So the share is estimated from the shape of the scores instead, and the
doubtful texts on the minority's side are called neutral.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from doxa._base.arrays import Floats, Mask

#: Half the width of the neutral band, as a share of the typical size of a score.
_DOUBT = 0.15
#: The band is not widened beyond this share of the texts. It moves instead.
_MOST_NEUTRAL = 0.17
#: Nor does it ever swallow a score of this share of the typical size.
_FARTHEST = 1.0
#: A corpus of this many texts moves the band half of the way.
_HALF_TRUST = 100
_RAREST_CLASS = 0.005
_EM_ROUNDS = 150


class Band(NamedTuple):
    """Raw scores from ``low`` to ``high`` are neutral."""

    low: float
    high: float


def positive_share(scores: Floats) -> float:
    """The weight of the upper of two normal curves that mirror each other about zero, by EM."""
    share, mean, power = 0.5, np.abs(scores).mean(), np.square(scores).mean()
    for _ in range(_EM_ROUNDS if power > 0 else 0):
        variance = max(power - mean**2, power / 1000)
        is_positive = expit(2 * mean * scores / variance + logit(share))
        share = np.clip(is_positive.mean(), _RAREST_CLASS, 1 - _RAREST_CLASS)
        mean = np.mean((2 * is_positive - 1) * scores)
    return float(share)


def neutral_band(scores: Floats, share: float, is_idle: Mask, is_plain: Mask) -> Band:
    """The band outside which about ``share`` of the scores are positive.

    Idle texts will be neutral in any case, and plain ones will not.
    """
    if share < 0.5:
        low, high = neutral_band(-scores, 1 - share, is_idle, is_plain)
        return Band(-high, -low)
    typical, n_texts = np.abs(scores).mean(), len(scores)
    ranked = np.sort(np.where(is_plain, np.copysign(np.inf, scores), scores)[~is_idle])
    if len(ranked) == 0:
        return Band(0.0, 0.0)
    room = max(int(_MOST_NEUTRAL * n_texts - is_idle.sum()), 0)
    doubt = min(_DOUBT * typical, np.sort(np.abs(ranked)).take(room, mode="clip"))
    low, high = unmoved = np.array([-doubt, doubt])
    called = max(np.sum(ranked > high) / share, len(ranked) - room)
    low = np.clip(ranked.take(int(called * (1 - share)), mode="clip"), -_FARTHEST * typical, low)
    high = np.clip(ranked.take(np.sum(ranked < low) + room, mode="clip"), low, high)
    trust = n_texts / (n_texts + _HALF_TRUST)
    return Band(*(unmoved + trust * ([low, high] - unmoved)).tolist())
