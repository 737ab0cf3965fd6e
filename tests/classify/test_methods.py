"""scikit-learn's models, as they are set up here, solve the problems that the papers pose."""

import numpy as np
import pytest
from scipy.special import softmax

from doxa.classify.calibration import Calibration
from doxa.classify.methods import make_model


def model(method, C, n_classes=2):
    return make_model(method, np.arange(n_classes), alpha=1, C=C, n_neighbors=5, seed=0)


def test_the_soft_svm_penalizes_its_bias_and_nears_the_hard_margin():
    X, y = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
    exact = {"tol": 1e-9, "max_iter": 10**6}
    soft = model("svm", 1).set_params(**exact).fit(X, y)
    weights = np.append(soft.coef_, soft.intercept_)
    assert weights == pytest.approx([0.264591, 0.256809, -0.832685], abs=1e-6)
    slack = (1 - y * soft.decision_function(X)).clip(min=0)
    assert weights @ weights / 2 + slack @ slack == pytest.approx(0.961089, abs=1e-6)
    hard = model("svm", 1e4).set_params(**exact).fit(X, y)
    assert np.append(hard.coef_, hard.intercept_) == pytest.approx([0.5, 0.5, -2], abs=1e-3)


@pytest.mark.parametrize(("variance", "weight"), [(1, 0.505240), (1e9, np.log(3))])
def test_maxent_on_one_feature(variance, weight):
    # The example weighs one class alone, which is half the variance of a vector for each.
    maxent = model("maxent", variance / 2).set_params(fit_intercept=False, tol=1e-9)
    assert maxent.fit(np.ones((4, 1)), [1, 1, 1, 0]).coef_[0] == pytest.approx([weight], abs=1e-6)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_maxent_matches_expectations_up_to_its_prior(n_classes):
    rng = np.random.default_rng(0)
    X, y = rng.random((30, 4)), np.arange(30) % n_classes
    maxent = model("maxent", 3, n_classes).set_params(tol=1e-9).fit(X, y)
    weights = maxent.coef_ if n_classes > 2 else maxent.coef_ * [[-0.5], [0.5]]
    shares = softmax(X @ weights.T + maxent.intercept_ * (1 if n_classes > 2 else [-0.5, 0.5]), 1)
    assert pytest.approx(weights / 3, abs=1e-6) == (np.eye(n_classes)[y] - shares).T @ X


def test_without_held_out_texts_probabilities_are_the_softmax_of_the_scores():
    none = np.empty(0, dtype=int)
    calibration = Calibration.fit(np.empty((0, 3)), none, none, np.empty(0))
    logs = calibration.log_probabilities(np.array([[1.8 - 0.6, 0.3, 0]]), np.array([3]))
    assert np.exp(logs[0]) == pytest.approx([0.585561, 0.238071, 0.176368], abs=1e-6)
