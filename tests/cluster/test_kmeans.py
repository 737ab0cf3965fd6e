import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans as Lloyd
from sklearn.datasets import make_blobs
from sklearn.preprocessing import normalize

from doxa import InputError, KMeans


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_four_points_on_a_line(form, simd):
    model = KMeans(2, metric="euclidean").fit(form([[0], [1], [9], [10]]))
    assert sorted(model.cluster_centers_.ravel()) == pytest.approx([0.5, 9.5])
    assert model.inertia_ == pytest.approx(1)


def test_each_metric_reaches_its_global_optimum(listeners, groups, simd):
    cosine = KMeans(3).fit(listeners)
    euclidean = KMeans(3, metric="euclidean").fit(normalize(listeners))
    assert groups(cosine.labels_) == groups(euclidean.labels_) == {"AE", "BD", "CF"}
    assert 6 - cosine.inertia_ == pytest.approx(5.676799, abs=1e-6)
    assert euclidean.inertia_ == pytest.approx(0.623766, abs=1e-6)


@pytest.mark.parametrize("init", ["k-means++", "bisection"])
@pytest.mark.parametrize("k", [1, 2, 7, 13, 20, 45])
def test_no_single_move_can_improve_the_result(themed, k, init):
    rows = normalize(themed[0][:600]).toarray()
    labels = KMeans(k, init=init, n_init=1, tol=0).fit(rows).labels_
    sums = np.eye(k)[labels].T @ rows
    lengths, dots = np.linalg.norm(sums, axis=1), rows @ sums.T
    joining = np.sqrt(lengths**2 + 2 * dots + 1) - lengths
    leaving = np.linalg.norm(sums[labels] - rows, axis=1) - lengths[labels]
    joining[np.arange(600), labels] = -np.inf
    assert (joining.max(axis=1) + leaving).max() < 1e-5


def test_euclidean_inertia_is_no_worse_than_lloyds():
    X, _ = make_blobs(2000, 12, centers=15, cluster_std=5, random_state=0)
    ours, theirs = (
        KMeans(15, metric="euclidean").fit(X),
        Lloyd(15, n_init=10, random_state=0).fit(X),
    )
    assert ours.inertia_ <= theirs.inertia_ * 1.0001
    assert ours.inertia_ == pytest.approx(-ours.score(X))


@pytest.mark.parametrize(("offset", "scale"), [(1e12, 1), (0, 1e-25), (0, 1e25)])
def test_position_and_scale_do_not_matter(offset, scale, groups):
    X = np.array([[0], [1], [9], [10]]) * scale + offset
    model = KMeans(2, metric="euclidean").fit(X)
    assert groups(model.labels_) == groups(model.predict(X)) == {"AB", "CD"}


def test_a_far_outlier_does_not_blur_the_rest(groups):
    model = KMeans(3, metric="euclidean").fit([[0], [1], [9], [10], [1e9]])
    assert groups(model.labels_) == {"AB", "CD", "E"}
    assert model.inertia_ == pytest.approx(1)


def test_more_starts_never_do_worse(themed):
    inertias = [KMeans(15, n_init=starts).fit(themed[0]).inertia_ for starts in (1, 3, 9)]
    assert inertias == sorted(inertias, reverse=True)
    assert inertias[0] > inertias[-1]


def test_max_iter_limits_the_work(themed):
    assert KMeans(15, max_iter=1).fit(themed[0]).n_iter_ == 1


@pytest.mark.parametrize(
    "option", [{"n_clusters": 0}, {"metric": "l1"}, {"n_init": 1.5}, {"max_iter": 0}]
)
def test_a_bad_parameter_is_named(option, listeners):
    with pytest.raises(InputError, match=f"{next(iter(option))} must be"):
        KMeans(2).set_params(**option).fit(listeners)


def test_a_value_too_large_for_single_precision_is_refused():
    with pytest.raises(InputError, match="row 1 holds"):
        KMeans(2).fit([[1, 0], [0, 1e300]])
