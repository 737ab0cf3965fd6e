import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.estimator_checks import parametrize_with_checks

from doxa import InputError, NaiveBayes

# Manning et al. 2008, table 13.1: Chinese, Beijing, Shanghai, Macao, Tokyo, Japan.
X = np.array([[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]])
Y = ["c", "c", "c", "j"]
QUERY = [[3, 0, 0, 0, 1, 1]]


def close(expected):
    return pytest.approx(expected, abs=1e-6)


def test_the_textbook_example():
    model = NaiveBayes().fit(X, Y)
    expected = np.array([[6, 2, 2, 2, 1, 1], [2, 1, 1, 1, 2, 2]]) / [[14], [9]]
    assert np.exp(model.feature_log_prob_) == close(expected)
    assert model.log_likelihood(QUERY)[0] + model.class_log_prior_ == close([-8.107690, -8.906681])
    assert model.predict(QUERY).tolist() == ["c"]
    assert model.predict_proba(QUERY)[0, 0] == close(0.689759)
    assert model.perplexity(QUERY)[0] == close([4.777903, 4.5])


def test_log_odds_are_the_prior_plus_a_term_for_each_word():
    model = NaiveBayes().fit(X, [1, 1, 1, 0])
    assert model.log_prior_ == close(np.log(3))
    assert model.log_ratio_[[0, 4]] == close([0.656780, -1.134980])
    assert model.decision_function(QUERY) == close([0.798991])
    binarized = NaiveBayes(binary=True).fit(X, [1, 1, 1, 0])
    assert binarized.decision_function(QUERY) == close([-0.457581])


@pytest.mark.parametrize(
    ("options", "probability"),
    [
        ({"binary": True}, 0.387560),
        ({"binary": "fit"}, 0.587429),
        ({"alpha": 0.5}, 0.442396),
        ({"fit_prior": False}, 0.425650),
    ],
)
def test_each_variant(options, probability):
    assert NaiveBayes(**options).fit(X, Y).predict_proba(QUERY)[0, 0] == close(probability)


def test_an_unknown_word_can_count():
    model = NaiveBayes(unknown_word=True).fit(X, Y)
    assert model.predict_proba(QUERY, unknown=[1])[0, 0] == close(0.64)
    with pytest.raises(InputError, match="unknown_word=True"):
        NaiveBayes().fit(X, Y).predict(QUERY, unknown=[1])


def test_a_word_in_a_heavy_zone_counts_double():
    assert NaiveBayes().fit(X, Y).predict_proba([[3, 0, 0, 0, 2, 1]])[0, 0] == close(0.416784)


def test_a_document_with_no_known_word_gets_the_prior():
    model = NaiveBayes().fit(X, Y)
    assert model.predict_proba([[0] * 6])[0] == close([0.75, 0.25])
    assert model.perplexity([[0] * 6])[0] == close([1, 1])


def test_each_class_can_have_its_own_smoothing():
    model = NaiveBayes(alpha=[1, 0.5]).fit(X, Y)
    assert np.exp(model.feature_log_prob_[:, 0]) == close([6 / 14, 1.5 / 6])


def test_batches_and_weights_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    counts, labels, weights = rng.poisson(0.5, (90, 30)), rng.integers(3, size=90), rng.random(90)
    model = NaiveBayes()
    for batch in np.array_split(np.argsort(labels), 6):
        model.partial_fit(csr_array(counts[batch]), labels[batch], [0, 1, 2], weights[batch])
    peer = MultinomialNB().fit(counts, labels, weights)
    assert model.predict_proba(counts) == close(peer.predict_proba(counts))


def test_a_refused_batch_leaves_the_model_as_it_was():
    model = NaiveBayes().fit(X, Y)
    with pytest.raises(InputError, match="'k' is not among"):
        model.partial_fit(X, ["c", "c", "c", "k"])
    assert model.predict_proba(QUERY)[0, 0] == close(0.689759)


def test_clipping_sums_repeated_entries_first_and_spares_the_input():
    repeated = csr_array(([1.0, 1.0, 3.0], [0, 0, 1], [0, 2, 3]))
    assert NaiveBayes(binary=True).fit(repeated, [0, 1]).feature_count_.tolist() == [[1, 0], [0, 1]]
    assert repeated.data.tolist() == [1, 1, 3]


@pytest.mark.parametrize("alpha", [0, -1, np.nan, "1", [1, 2, 3]])
def test_bad_smoothing_is_refused(alpha):
    with pytest.raises(InputError, match="alpha must be"):
        NaiveBayes(alpha=alpha).fit(X, Y)


@parametrize_with_checks(
    [NaiveBayes()],
    expected_failed_checks=lambda _: {"check_decision_proba_consistency": "uses negative counts"},
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
