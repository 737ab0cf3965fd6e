import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from doxa import Vectorizer
from doxa.classify import CosineNeighbours


@pytest.mark.parametrize(
    ("k", "votes", "label"),
    [(1, [0, 0.870388], "j"), (3, [1.618080, 0.870388], "c"), (9, [2.257682, 0.870388], "c")],
)
def test_the_worked_example(textbook, k, votes, label):
    vectorizer = Vectorizer()
    model = CosineNeighbours(k).fit(vectorizer.fit_transform(textbook.texts), textbook.labels)
    query = vectorizer.transform([textbook.query])
    assert model.votes(query)[0] == pytest.approx(votes, abs=1e-6)
    assert model.predict(query).tolist() == [label]


def test_with_no_neighbour_the_largest_class_wins():
    model = CosineNeighbours().fit(np.eye(4)[:3], ["a", "b", "b"])
    assert model.predict([[0, 0, 0, 1], [0, 0, 0, 0]]).tolist() == ["b", "b"]


def test_counted_votes_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, queries = rng.random((60, 8)), rng.integers(3, size=60), rng.random((20, 8))
    expected = KNeighborsClassifier(metric="cosine").fit(X, y).predict_proba(queries)
    model = CosineNeighbours(vote="count").fit(X, y)
    assert model.predict_proba(queries) == pytest.approx(expected)


@pytest.mark.parametrize("vote", ["cosine", "count"])
def test_the_contributions_of_each_row_add_up_to_its_votes(vote):
    rng = np.random.default_rng(0)
    X, queries = rng.poisson(0.1, (20, 12)), rng.poisson(0.2, (30, 12))
    model = CosineNeighbours(vote=vote).fit(X, np.arange(20) % 3, rng.random(20))
    totals = np.zeros((30, 3))
    np.add.at(totals, queries.nonzero()[0], model.contributions(queries))
    assert totals == pytest.approx(model.votes(queries, n_jobs=2))


ONE_SEAT = "a weight multiplies one neighbour's vote, where repeated rows would take more seats"


@parametrize_with_checks(
    [CosineNeighbours()],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": ONE_SEAT,
        "check_sample_weight_equivalence_on_sparse_data": ONE_SEAT,
    },
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
