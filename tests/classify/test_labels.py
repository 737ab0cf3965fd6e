import numpy as np
import pytest

from doxa.classify import review_threshold
from doxa.classify.labels import balance, deal_folds

CODES = np.array([0, 0, 0, 1])


@pytest.mark.parametrize(
    ("how", "totals"), [("undersample", [1, 1]), ("oversample", [3, 3]), ("weights", [2, 2])]
)
def test_classes_are_evened_out(how, totals):
    weights = balance(CODES, how, np.random.default_rng(0))
    assert np.bincount(CODES, weights) == pytest.approx(totals)
    assert weights.all() == (how != "undersample")


def test_the_deal_carries_over_between_classes():
    codes = np.repeat([0, 1], [7, 3])
    folds = deal_folds(codes, np.arange(10), 3, np.random.default_rng(0))
    assert [np.bincount(folds[codes == code]).tolist() for code in (0, 1)] == [[3, 2, 2], [1, 1, 1]]


@pytest.mark.parametrize(("target", "expected"), [(0.9, (0.9, 0.5)), (0.75, (0.6, 1))])
def test_the_lowest_threshold_that_reaches_a_target(target, expected):
    assert review_threshold([0.95, 0.9, 0.7, 0.6], [True, True, False, True], target) == expected


def test_a_threshold_cannot_part_equal_confidences():
    assert review_threshold([0.9, 0.9], [True, False], 0.9) == (np.inf, 0)
