import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import eye_array
from sklearn.metrics import homogeneity_score

from doxa import InputError, RepeatedBisection


@pytest.mark.parametrize(
    ("beta", "expected"), [(1.4, {"ABCDEF"}), (1.1, {"BD", "ACEF"}), (1.0, {"AE", "BD", "CF"})]
)
def test_beta_chooses_the_number_of_clusters(listeners, groups, beta, expected):
    assert groups(RepeatedBisection(beta=beta, n_init=10).fit(listeners).labels_) == expected


def test_splits_are_made_in_order_of_gain(listeners, simd):
    assert 6 - RepeatedBisection(1).fit(listeners).inertia_ == pytest.approx(3.310677, abs=1e-6)
    gains = RepeatedBisection(6, n_init=10).fit(listeners).gains_
    assert gains == pytest.approx([1.321503, 1.044619, 0.155198, 0.143477, 0.024526], abs=1e-6)


def test_the_tree_shows_which_clusters_belong_together(listeners):
    model = RepeatedBisection(3, n_init=10).fit(listeners)
    a, b, c = model.labels_[:3]
    root = model.tree()
    larger, smaller = root.children
    assert (root.size, root.gain) == (6, pytest.approx(1.321503, abs=1e-6))
    assert (set(larger.clusters), larger.size) == ({a, c}, 4)
    assert smaller == ((b,), 2, 0, ())


def test_one_cluster_is_a_tree_of_one_leaf(listeners):
    assert RepeatedBisection(1).fit(listeners).tree() == ((0,), 6, 0, ())


def test_with_beta_the_number_of_clusters_is_a_limit(listeners):
    assert len(RepeatedBisection(2, beta=0.1).fit(listeners).cluster_centers_) == 2
    assert len(RepeatedBisection(50, beta=0).fit(listeners).cluster_centers_) == 6


@pytest.mark.parametrize(("split", "divided"), [("size", 0), ("gain", 1), ("similarity", 2)])
def test_each_rule_picks_its_own_leaf(split, divided):
    large_and_tight = np.repeat([[1, 0.1], [1, 0]], 20, axis=0)
    two_camps = np.repeat([[1, 0.4], [0.4, 1]], 15, axis=0)
    loose = np.eye(20) + 0.3
    X, blocks = block_diag(large_and_tight, two_camps, loose), np.repeat([0, 1, 2], [40, 30, 20])
    X = np.column_stack([X, blocks > 0])
    model = RepeatedBisection(4, split=split, n_init=10, refine=False)
    labels = model.fit(X).labels_
    pieces = [len(set(labels[blocks == block])) for block in range(3)]
    assert pieces[divided] == 2


def test_refining_lowers_the_inertia_after_much_the_same_first_split(themed):
    plain, refined = (RepeatedBisection(9, refine=on).fit(themed[0]) for on in (False, True))
    assert refined.inertia_ < plain.inertia_
    assert refined.gains_[0] == pytest.approx(plain.gains_[0], rel=0.01)


@pytest.mark.parametrize("rows", [300, 3000])
def test_the_default_beta_parts_the_themes_and_does_not_shred_noise(themed, rows):
    labels = RepeatedBisection().fit_predict(themed[0][:rows])
    assert homogeneity_score(themed[1][:rows], labels) > 0.8
    assert labels.max() < 20
    assert len(RepeatedBisection().fit(eye_array(rows)).cluster_centers_) <= 10


@pytest.mark.parametrize("option", [{"n_clusters": 0}, {"beta": -1}, {"split": "best"}])
def test_a_bad_parameter_is_named(option, listeners):
    with pytest.raises(InputError, match=f"{next(iter(option))} must be"):
        RepeatedBisection(**option).fit(listeners)
