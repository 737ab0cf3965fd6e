"""scikit-learn's models, as they are set up here, solve the problems that the papers pose."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.svm import LinearSVC

from doxa.classify.calibration import Calibration
from doxa.classify.linear import LinearSVM, MaxEnt, MergedColumns, for_each_class


def test_the_soft_svm_penalizes_its_bias_and_nears_the_hard_margin():
    X, y = csr_array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
    soft = LinearSVM(C=1, tol=1e-7, random_state=0).fit(X, y, np.ones(3))
    weights = np.append(soft.coef_, soft.intercept_)
    assert weights == pytest.approx([0.264591, 0.256809, -0.832685], abs=1e-6)
    slack = (1 - y * (X @ soft.coef_[0] + soft.intercept_)).clip(min=0)
    assert weights @ weights / 2 + slack @ slack == pytest.approx(0.961089, abs=1e-6)
    hard = LinearSVM(C=1e4, tol=1e-4, random_state=0).fit(X, y, np.ones(3))
    assert np.append(hard.coef_, hard.intercept_) == pytest.approx([0.5, 0.5, -2], abs=1e-3)


def test_merging_equal_columns_leaves_the_svm_as_it_was():
    rng = np.random.default_rng(0)
    X, y = csr_array(rng.poisson(0.4, (30, 8))[:, rng.integers(8, size=20)]), np.arange(30) % 3
    assert MergedColumns.of(X).matrix.shape[1] <= 8
    ours = LinearSVM(C=1, tol=0.01, random_state=0).fit(X, y, np.ones(30))
    plain = LinearSVC(dual=True, tol=0.01, random_state=0).fit(X, y)
    assert ours.coef_ == pytest.approx(plain.coef_, abs=1e-9)


@pytest.mark.parametrize(("variance", "weight"), [(1, 0.505240), (1e4, np.log(3))])
def test_maxent_on_one_feature(variance, weight):
    # The example weighs one class alone, which is half the variance of a vector for each. It has
    # no intercept, so half of its weight goes to its mirror image.
    X, y = csr_array(np.repeat([[1], [-1]], 4, axis=0)), np.array([1, 1, 1, 0, 0, 0, 0, 1])
    maxent = MaxEnt(variance=variance / 2).fit(X, y, np.full(8, 0.5))
    assert maxent.coef_[0] == pytest.approx([weight], abs=1e-3)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_maxent_matches_expectations_up_to_its_prior(n_classes):
    X, y = np.random.default_rng(0).random((30, 4))[:, [0, 1, 2, 3, 3]], np.arange(30) % n_classes
    maxent = MaxEnt(variance=3).fit(csr_array(X), y, np.ones(30))
    weights = for_each_class(maxent.coef_.T)
    shares = softmax(for_each_class(X @ maxent.coef_.T + maxent.intercept_), axis=1)
    # The solver stops once the gradient is below 1e-4 a text.
    assert pytest.approx(weights / 3, abs=3e-3) == X.T @ (np.eye(n_classes)[y] - shares)


def test_without_held_out_texts_probabilities_are_the_softmax_of_the_scores():
    none = np.empty(0, dtype=int)
    calibration = Calibration.fit(np.empty((0, 3)), none, none, np.empty(0))
    logs = calibration.log_probabilities(np.array([[1.8 - 0.6, 0.3, 0]]), np.array([3]))
    assert np.exp(logs[0]) == pytest.approx([0.585561, 0.238071, 0.176368], abs=1e-6)
