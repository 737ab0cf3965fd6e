import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.utils.estimator_checks import parametrize_with_checks

from doxa import ChiSquareSelector, InputError
from doxa.features.statistics import chi_square, entropy, information_gain, scaled_likelihood

# Manning et al. 2008, table 13.1: Chinese, Beijing and Tokyo, then the other words together.
X, Y = [[2, 1, 0, 0], [2, 0, 0, 1], [1, 0, 0, 1], [1, 0, 1, 1]], ["c", "c", "c", "j"]


def documents(*cells):
    """One word's documents: in and outside a class with the word, then without it."""
    return np.repeat([[3], [1], [0], [0]], cells, axis=0), np.repeat([1, 0, 1, 0], cells)


def test_the_statistics_of_the_textbook_corpus():
    assert scaled_likelihood(X, Y)[:, 0] == pytest.approx([55 / 48, 11 / 18])
    assert entropy([3, 1]) == pytest.approx(0.811278, abs=1e-6)
    assert information_gain(X, Y)[:3] == pytest.approx([0, 0.122556, 0.811278], abs=1e-6)


def test_chi_square_counts_documents():
    assert chi_square(*documents(49, 27652, 141, 774106)) == pytest.approx([284.286318])
    assert chi_square(*documents(30, 10, 20, 40)) == pytest.approx([16.666667])
    assert information_gain(*documents(30, 10, 20, 40)) == pytest.approx([0.124511], abs=1e-6)


def test_a_word_scores_its_best_class_as_scipy_would():
    rng = np.random.default_rng(0)
    counts, labels = rng.poisson(1, (200, 1)), rng.integers(3, size=200)
    cells = [np.bincount(2 * (counts[:, 0] > 0) + (labels == label)) for label in range(3)]
    best = max(chi2_contingency(four.reshape(2, 2), correction=False)[0] for four in cells)
    assert chi_square(counts, labels) == pytest.approx([best])


def test_words_in_every_document_or_in_none():
    counts, labels = [[1, 0], [2, 0]], [0, 1]
    assert (
        chi_square(counts, labels).tolist() == information_gain(counts, labels).tolist() == [0, 0]
    )
    assert np.isnan(scaled_likelihood(counts, labels)[:, 1]).all()


def test_negative_counts_have_no_entropy():
    with pytest.raises(InputError, match="negative"):
        entropy([1, -1])


@pytest.mark.parametrize(
    ("copies", "options", "kept"),
    [(1, {}, [0, 1, 2, 3]), (3, {}, [2]), (30, {}, [1, 2, 3]), (30, {"max_features": 1}, [2])],
)
def test_the_selector_keeps_what_passes_or_else_everything(copies, options, kept):
    selector = ChiSquareSelector(**options).fit(X * copies, Y * copies)
    assert selector.get_support(indices=True).tolist() == kept


@parametrize_with_checks([ChiSquareSelector()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
