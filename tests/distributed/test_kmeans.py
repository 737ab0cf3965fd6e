import numpy as np
import pytest

import doxa
from doxa import InputError, KMeans, Vectorizer
from doxa.distributed import Shards, fit, kmeans
from tests.distributed.faults import after_call, interrupt, kill_a_worker

pytestmark = pytest.mark.usefixtures("client")


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    """The start must come from a small part of the rows, as it does in a large corpus."""
    monkeypatch.setattr(kmeans, "_SAMPLE_ROWS", 1)
    monkeypatch.setattr(kmeans, "_ROWS_PER_CLUSTER", 50)


@pytest.fixture(scope="module")
def news(column):
    vectorizer = Vectorizer(weighting="tfidf", sublinear_tf=True, stop_words="auto", min_df=5)
    return vectorizer.fit_transform(column("en-reuters")[:4000])


@pytest.mark.parametrize(("metric", "n_shards"), [("cosine", 2), ("cosine", 32), ("euclidean", 2)])
def test_the_objective_is_within_one_percent_of_one_machine(news, split, metric, n_shards):
    local = KMeans(10, metric=metric, n_jobs=1).fit(news)
    model = fit(KMeans(10, metric=metric), split(news, n_shards))
    assert model.inertia_ == pytest.approx(local.inertia_, rel=0.01)
    assert model.inertia_ == pytest.approx(-model.score(news), rel=1e-4)
    assert model.sizes_.sum() == np.count_nonzero(local.labels_ >= 0)
    assert model.sizes_.tolist() == sorted(model.sizes_, reverse=True)


def test_dense_rows_give_an_ordinary_model(split, tmp_path):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(900, 2)) + np.repeat([[0, 0], [0, 30], [30, 0]], [400, 300, 200], 0)
    model = fit(KMeans(3, metric="euclidean"), split(points, 4))
    np.testing.assert_allclose(model.cluster_centers_[2], points[700:].mean(axis=0))
    doxa.save(model, tmp_path / "kmeans")
    shares = doxa.load(tmp_path / "kmeans").memberships(points)
    assert shares.argmax(axis=1).tolist() == [0] * 400 + [1] * 300 + [2] * 200


def test_a_killed_worker_or_an_interruption_changes_nothing(
    client, news, split, tmp_path, monkeypatch
):
    def run(**options):
        return fit(KMeans(10, n_init=1), split(news, 4), **options)

    expected = run()
    assert expected.n_iter_ > 4
    after_call(monkeypatch, kmeans, "_changes", 2, lambda: kill_a_worker(client))
    calls = after_call(monkeypatch, kmeans, "_changes", 4, interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=tmp_path, checkpoint_seconds=0)
    np.testing.assert_array_equal(
        run(checkpoint=tmp_path).cluster_centers_, expected.cluster_centers_
    )
    assert len(calls) == expected.n_iter_ + 1


def test_misuse_gets_a_sentence():
    with pytest.raises(InputError, match="n_clusters=5 needs as many"):
        fit(KMeans(5), Shards.of([[[1, 0]], [[0, 1]]]))
    with pytest.raises(InputError, match="takes a finite matrix"):
        fit(KMeans(1), Shards.of([[[np.nan]]]))
