"""What holds for every clusterer."""

import pickle

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from doxa import KMeans, RepeatedBisection
from doxa.cluster import TooFewPointsError
from doxa.metrics.clustering import cluster_f1

CLUSTERERS = [KMeans(3, n_init=1), KMeans(3, metric="euclidean", n_init=1), RepeatedBisection(3)]
# "fast shipping" fifty times, then "tiny font" and "loud fan".
REPEATS = csr_array(np.repeat(np.eye(3).repeat(2, axis=1), [50, 1, 1], axis=0))


@pytest.fixture(params=CLUSTERERS, ids=["cosine", "euclidean", "bisection"])
def model(request):
    return clone(request.param)


def test_planted_themes_are_found_and_numbered_by_size(model, themed):
    X = TfidfTransformer().fit_transform(themed[0])
    labels = model.set_params(n_clusters=6, n_init=3).fit_predict(X)
    assert cluster_f1(themed[1], labels) > 0.95
    assert (np.diff(np.bincount(labels)) <= 0).all()
    assert model.predict(X).tolist() == labels.tolist()


def test_threads_and_processors_do_not_change_the_result(model, themed, monkeypatch):
    results = set()
    for n_jobs, level in [(1, "none"), (2, "sse4.2"), (8, "avx2"), (2, "avx512")]:
        monkeypatch.setenv("DOXA_SIMD", level)
        model.set_params(n_clusters=11, n_init=2, n_jobs=n_jobs, random_state=7).fit(themed[0])
        results.add((model.labels_.tobytes(), model.cluster_centers_.tobytes()))
    assert len(results) == 1


def test_repeated_texts_never_leave_a_cluster_empty(model):
    for seed in range(100):
        model.set_params(random_state=seed, n_jobs=1).fit(REPEATS)
        assert np.bincount(model.labels_[:50]).tolist() == [50]
        assert sorted(model.labels_[50:]) == [1, 2]
        assert np.isfinite(model.cluster_centers_).all()


def test_too_many_clusters_is_an_error_that_counts_the_distinct_rows(model):
    with pytest.raises(TooFewPointsError, match=r"n_clusters=5 .* only 3 distinct") as refusal:
        model.set_params(n_clusters=5).fit(REPEATS)
    assert pickle.loads(pickle.dumps(refusal.value)).distinct == 3
    with pytest.raises(TooFewPointsError, match=r"n_clusters=2000000000 .* only 3 distinct"):
        model.set_params(n_clusters=2_000_000_000).fit(np.eye(3))


@pytest.mark.parametrize("kind", [KMeans, RepeatedBisection])
def test_under_cosine_length_is_ignored_and_an_empty_row_has_no_cluster(kind):
    X = [[1, 3], [0, 0], [7, 21], [5, 1]]
    model = kind(2).fit(X)
    assert model.labels_.tolist() == model.predict(X).tolist() == [0, -1, 0, 1]
    assert model.memberships(X).sum(axis=1) == pytest.approx([1, 0, 1, 1])
    with pytest.raises(TooFewPointsError, match="only 2 distinct"):
        kind(3).fit(X)
    with pytest.raises(TooFewPointsError, match="only 0 distinct"):
        kind(1).fit(np.zeros((4, 2)))


def test_memberships_agree_with_the_labels_and_split_a_mixed_row(model):
    X = np.repeat(np.eye(3), 20, axis=0) + np.random.default_rng(0).random((60, 3)) / 4
    shares = model.fit(X).memberships(X)
    assert shares.argmax(axis=1).tolist() == model.labels_.tolist()
    assert shares.max(axis=1).min() > 0.9
    between = model.cluster_centers_[:2].mean(axis=0, keepdims=True)
    assert model.memberships(between)[0] == pytest.approx([0.5, 0.5, 0], abs=0.01)


def test_a_grid_search_over_a_pipeline_finds_the_number_of_themes(model, themed):
    pipeline = Pipeline([("weigh", TfidfTransformer()), ("cluster", model)])
    search = GridSearchCV(pipeline, {"cluster__n_clusters": [2, 6, 15]}, cv=2, scoring="rand_score")
    assert search.fit(*themed).best_params_ == {"cluster__n_clusters": 6}


@parametrize_with_checks(CLUSTERERS)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
