import numpy as np
import pytest
from scipy.sparse import csr_array, hstack
from sklearn.utils.estimator_checks import parametrize_with_checks

from doxa import NBSVM, InputError, NaiveBayes, Vectorizer

TOKYO, CHINESE, BEIJING = 5, 1, 0


@pytest.fixture
def example(textbook):
    vectorizer = Vectorizer()
    X = vectorizer.fit_transform(textbook.texts)
    return X, [1, 1, 1, 0], vectorizer.transform([textbook.query])


def test_the_ratios_and_the_svm_of_the_worked_example(example):
    model = NBSVM(beta=1, tol=1e-8).fit(*example[:2])
    columns = [CHINESE, BEIJING, TOKYO]
    assert model.log_ratio_[0, columns] == pytest.approx([0.405465, 0.405465, -0.980829], abs=1e-6)
    weights = (model.coef_ / model.log_ratio_)[0]
    assert weights[columns] == pytest.approx([0.246889, 0.177584, 0.691506], abs=1e-6)
    assert model.intercept_ == pytest.approx([0.608904], abs=1e-6)


@pytest.mark.parametrize(("beta", "score"), [(0, -0.164931), (0.25, -0.285571), (1, -0.647489)])
def test_beta_runs_from_naive_bayes_to_the_svm(example, beta, score):
    X, y, query = example
    model = NBSVM(beta=beta, tol=1e-8).fit(X, y)
    assert model.decision_function(query) == pytest.approx([score], abs=1e-6)


def test_at_beta_zero_it_is_a_multiple_of_binarized_naive_bayes(example):
    X, y, _ = example
    odds = NaiveBayes(binary=True).fit(X, y).decision_function(X)
    scores = NBSVM(beta=0, tol=1e-8).fit(X, y).decision_function(X)
    assert scores == pytest.approx(0.360442 * odds, abs=1e-5)


def test_each_of_many_classes_is_set_against_the_rest(noisy):
    texts, labels = noisy(200, (0.5, 0.3, 0.2))
    X = Vectorizer().fit_transform(texts)
    apart = [NBSVM().fit(X, labels == label).decision_function(X) for label in range(3)]
    assert pytest.approx(np.array(apart)) == NBSVM().fit(X, labels).decision_function(X).T


@pytest.mark.parametrize("model", [NBSVM(), NBSVM(unit_length=True), NaiveBayes()], ids=repr)
def test_one_row_of_a_wide_matrix_scores_as_it_does_among_many(model, noisy):
    texts, labels = noisy(200, (0.5, 0.3, 0.2))
    X = hstack([csr_array((200, 500)), Vectorizer().fit_transform(texts)], format="csr")
    scores = model.fit(X, labels).decision_function(X)
    assert model.decision_function(X[[7]]) == pytest.approx(scores[[7]])


def test_proportional_smoothing_keeps_a_word_of_the_large_class_from_favouring_the_small():
    X, is_small = np.column_stack([np.ones((21, 30)), np.eye(21)]), np.arange(21) == 0
    equal, shared = (NBSVM(smoothing=how).fit(X, is_small) for how in ("equal", "proportional"))
    assert equal.log_ratio_[0, -1] > 0 > shared.log_ratio_[0, -1]


def test_a_class_without_weight_is_named():
    with pytest.raises(InputError, match="'b' has weight zero"):
        NBSVM().fit(np.eye(3), ["a", "b", "c"], sample_weight=[1, 0, 1])


ROUGH = "LIBLINEAR stops at a tolerance, so weights and repeated rows agree only roughly"


@parametrize_with_checks(
    [NBSVM()],
    expected_failed_checks=lambda _: {
        "check_decision_proba_consistency": "uses negative counts",
        "check_sample_weight_equivalence_on_dense_data": ROUGH,
        "check_sample_weight_equivalence_on_sparse_data": ROUGH,
    },
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
