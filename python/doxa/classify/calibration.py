"""From scores to probabilities that can be read as accuracies, and which of them to trust."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax

from doxa._base.arrays import Floats
from doxa._base.checks import check_number
from doxa._base.errors import InputError
from doxa.classify.labels import Positions

# Precisions of the normal priors, which keep a handful of examples from overruling the model.
_SLOPE_PRIOR = 1.0
_DAMPING_PRIOR = 10.0
_BIAS_PRIOR = 10.0


class Calibration(NamedTuple):
    """Probabilities are a softmax of ``slope * scores / (1 + n_terms) ** damping + biases``.

    This is Platt's (1999) scaling for any number of classes. The damping is for models such as
    naive Bayes, whose scores grow faster with a text's length than their accuracy does.
    """

    slope: float
    damping: float
    biases: Floats

    @classmethod
    def fit(cls, scores: Floats, n_terms: Positions, codes: Positions, weights: Floats) -> Self:
        """The most probable calibration, given scores of texts that the model has not seen."""
        n_classes = scores.shape[1]
        priors = np.array([_SLOPE_PRIOR, _DAMPING_PRIOR] + [_BIAS_PRIOR] * n_classes)
        rows, log_lengths = np.arange(len(codes)), np.log1p(n_terms)

        def loss(parameters: Floats) -> tuple[float, Floats]:
            scaled = scores * np.exp(parameters[0] - parameters[1] * log_lengths)[:, None]
            log_shares = log_softmax(scaled + parameters[2:], axis=1)
            errors = np.exp(log_shares)
            errors[rows, codes] -= 1
            pulls = weights * (errors * scaled).sum(axis=1)
            by_class = (weights[:, None] * errors).sum(axis=0)
            gradient = np.r_[pulls.sum(), -(pulls * log_lengths).sum(), by_class]
            value = (priors * parameters**2).sum() / 2 - (weights * log_shares[rows, codes]).sum()
            return float(value), gradient + priors * parameters

        bounds = [(-10, 10), (-1, 1)] + [(-20, 20)] * n_classes
        best = minimize(loss, np.zeros(len(priors)), jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(float(np.exp(best[0])), float(best[1]), best[2:])

    def slopes(self, n_terms: Positions) -> Floats:
        """What a unit of score is worth in log-odds, in texts of these lengths."""
        return np.asarray(self.slope / (1.0 + n_terms) ** self.damping)

    def log_probabilities(self, scores: Floats, n_terms: Positions) -> Floats:
        """ln P(class | text)."""
        logits = scores * self.slopes(n_terms)[:, None] + self.biases
        return np.asarray(log_softmax(logits, axis=1))


class Threshold(NamedTuple):
    """Accept labels of at least this ``confidence``. ``coverage`` is the share accepted."""

    confidence: float
    coverage: float


NOTHING_ACCEPTED = Threshold(np.inf, 0.0)


def review_threshold(
    confidences: ArrayLike, correct: ArrayLike, target_accuracy: float
) -> Threshold:
    """The lowest threshold whose accepted held-out texts reach an accuracy (Chow 1970).

    If none does, the threshold is infinite, and every text goes to review.

    Examples
    --------
    >>> review_threshold([0.95, 0.9, 0.7, 0.6], [True, True, False, True], 0.9)
    Threshold(confidence=0.9, coverage=0.5)
    """
    check_number("target_accuracy", target_accuracy, above=0, at_most=1)
    confidences, correct = np.asarray(confidences, np.float64), np.asarray(correct, np.bool_)
    if confidences.ndim != 1 or confidences.shape != correct.shape:
        raise InputError("confidences and correct must be lists of the same length")
    levels, groups = np.unique(-confidences, return_inverse=True)
    accepted = np.bincount(groups).cumsum()
    accuracies = np.bincount(groups, correct).cumsum() / accepted
    if not len(enough := np.flatnonzero(accuracies >= target_accuracy)):
        return NOTHING_ACCEPTED
    return Threshold(float(-levels[enough[-1]]), float(accepted[enough[-1]] / len(correct)))
