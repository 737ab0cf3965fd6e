import numpy as np
import pytest

from doxa import InputError
from doxa.metrics.clustering import cluster_f1


def test_each_class_takes_its_best_cluster():
    counts = [5, 1, 1, 1, 2]
    classes, clusters = np.repeat(list("aabbb"), counts), np.repeat([0, 1, 0, 1, 2], counts)
    assert cluster_f1(classes, clusters) == pytest.approx(23 / 30)


def test_unclustered_rows_form_no_cluster():
    assert cluster_f1(["a", "a", "b", "b"], [0, 0, -1, -1]) == 0.5
    assert cluster_f1(["a", "b"], [-1, -1]) == 0


def test_clusters_may_have_names():
    assert cluster_f1([1, 1, 2], ["x", "x", "y"]) == 1


def test_lengths_must_match():
    with pytest.raises(InputError, match="same length"):
        cluster_f1([1, 2], [1])
