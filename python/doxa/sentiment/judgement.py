"""Labels and scores, with the evidence behind them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Floats
from doxa.sentiment.evidence import Evidence
from doxa.sentiment.labels import labels_of
from doxa.text.lexicon import MAX_SCORE

#: Contributions that sum to less than this have cancelled out.
ROUNDING_ERROR = 1e-9
#: The mean contribution that scores tanh(1).
MEAN_UNIT = MAX_SCORE / 2


class Judgement(NamedTuple):
    """Everything that a model has to say about some texts."""

    labels: NDArray[np.str_]
    scores: Floats
    evidence: Evidence

    @classmethod
    def by_means(cls, evidence: Evidence) -> Judgement:
        """Judge each text by the mean of its contributions."""
        counts, totals = evidence.totals(np.abs(np.sign(evidence.contributions))), evidence.totals()
        means = totals * (np.abs(totals) > ROUNDING_ERROR) / np.maximum(counts, 1)
        scores = np.tanh(means / MEAN_UNIT)
        return cls(labels_of(scores), scores, evidence)
