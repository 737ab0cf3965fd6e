import pytest

from doxa import InputError
from doxa.cluster import describe_clusters

TERMS = ["phone", "battery", "battery life", "screen", "dim"]
X = [
    [1, 2, 1, 0, 0],
    [1, 2, 1, 0, 0],
    [1, 1, 1, 1, 0],
    [2, 0, 0, 2, 1],
    [0, 0, 0, 0, 0],
    [1, 0, 0, 2, 2],
]
LABELS = [0, 0, 0, 1, -1, 1]


def test_names_come_from_distinctive_terms_and_repeat_no_word():
    battery, screen = describe_clusters(X, LABELS, TERMS)
    assert (battery.label, battery.name, battery.size) == (0, "battery", 3)
    assert battery.terms == ("battery", "battery life")
    assert (screen.terms[:2], screen.size) == (("dim", "screen"), 2)


def test_typical_rows_are_ranked_and_distinct():
    assert [cluster.typical for cluster in describe_clusters(X, LABELS, TERMS)] == [(0, 2), (5, 3)]


def test_a_lone_cluster_is_named_by_its_heaviest_terms():
    assert describe_clusters(X, [0] * 6, TERMS)[0].terms[0] == "phone"


def test_no_clusters_need_no_names():
    assert describe_clusters(X, [-1] * 6, TERMS) == []


def test_mismatched_or_negative_input_is_refused():
    with pytest.raises(InputError, match="6 labels and 4 terms"):
        describe_clusters(X, LABELS, TERMS[:4])
    with pytest.raises(InputError, match="negative"):
        describe_clusters([[-1]], [0], ["a"])
