import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order
from sklearn.exceptions import ConvergenceWarning

from doxa import InputError, polarity_rank


def random_graph(n, density, seed, symmetric):
    rng = np.random.default_rng(seed)
    graph = sparse.random_array((n, n), density=density, rng=rng, data_sampler=rng.normal).tocsr()
    return graph + graph.T if symmetric else graph


def solve_densely(graph, positive, negative, damping):
    n = len(graph)
    totals = np.abs(graph).sum(axis=1)
    flow = graph.T / np.where(totals > 0, totals, 1)
    same, opposite = np.maximum(flow, 0), np.maximum(-flow, 0)
    seeds = np.zeros(2 * n)
    seeds[[positive, n + negative]] = n
    system = np.eye(2 * n) - damping * np.block([[same, opposite], [opposite, same]])
    return np.linalg.solve(system, (1 - damping) * seeds)


def test_worked_example(simd):
    good, bad, nice, ugly, cheap, fine, _table = range(7)
    graph = np.zeros((7, 7))
    graph[[good, nice, bad, nice, bad], [nice, ugly, ugly, cheap, cheap]] = [2, -1, 1, 1, 2]
    graph += graph.T
    graph[good, fine] = 1
    ranks = polarity_rank(graph, [good], [bad])
    expected = [
        [1.706928, 0.444717, 1.545713, 0.272432, 0.580470, 0.483630, 0],
        [0.292858, 2.278670, 0.689078, 0.974087, 1.437675, 0.082976, 0],
        [0.707111, -0.673409, 0.383318, -0.562891, -0.424749, 0.707111, 0],
    ]
    found = [ranks.positive, ranks.negative, ranks.orientation]
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert ranks.reached.tolist() == [True] * 6 + [False]
    assert ranks.strength.sum() == pytest.approx(10.789233, abs=1e-6)


@given(
    n=st.integers(2, 120),
    density=st.sampled_from([0.01, 0.05, 0.4, 0.9]),
    seed=st.integers(0, 999),
    symmetric=st.booleans(),
    damping=st.sampled_from([0, 0.5, 0.85, 0.95]),
)
def test_scores_are_within_the_tolerance_of_a_direct_solve(n, density, seed, symmetric, damping):
    graph = random_graph(n, density, seed, symmetric)
    ranks = polarity_rank(graph, [0], [1], damping)
    exact = solve_densely(graph.toarray(), 0, 1, damping)
    assert ranks.converged
    assert np.abs(np.r_[ranks.positive, ranks.negative] - exact).sum() <= 1e-10 * 2 * n
    reachable = {node for start in (0, 1) for node in breadth_first_order(abs(graph), start)[0]}
    assert set(np.flatnonzero(ranks.reached)) == reachable


@pytest.mark.parametrize("symmetric", [True, False])
def test_threads_and_instruction_sets_change_no_bit(symmetric, simd, monkeypatch):
    graph = random_graph(3000, 0.008, 0, symmetric)
    results = [polarity_rank(graph, [0, 5], [1], n_jobs=n_jobs) for n_jobs in (2, 8)]
    monkeypatch.delenv("DOXA_SIMD")
    expected = polarity_rank(graph, [0, 5], [1], n_jobs=1).orientation
    for ranks in results:
        np.testing.assert_array_equal(ranks.orientation, expected)


def test_a_symmetric_graph_takes_fewer_passes_and_one_flipped_sign_is_noticed():
    graph = random_graph(500, 0.004, 0, symmetric=True).toarray()
    flipped = graph.copy()
    flipped[tuple(np.argwhere(np.triu(graph, 1))[0])] *= -1
    assert polarity_rank(graph, [0], [1]).n_iter < polarity_rank(flipped, [0], [1]).n_iter / 2


def test_weights_of_wildly_different_sizes_are_solved_accurately():
    graph = np.triu(random_graph(80, 0.05, 3, symmetric=False).toarray())
    graph *= 10.0 ** np.random.default_rng(0).integers(-100, 100, graph.shape)
    graph += graph.T
    ranks = polarity_rank(graph, [0], [1])
    np.testing.assert_allclose(ranks.positive, solve_densely(graph, 0, 1, 0.85)[:80], atol=1e-7)


def test_remote_nodes_get_their_camp():
    signs = np.random.default_rng(0).choice([-1.0, 1.0], 599)
    chain = sparse.diags_array([signs, signs], offsets=[1, -1])
    ranks = polarity_rank(chain, [0], [])
    assert ranks.reached.all()
    np.testing.assert_allclose(ranks.orientation, np.cumprod([1, *signs]))


def test_repeated_edges_are_summed_and_a_zero_sum_is_no_edge():
    graph = sparse.coo_array(([1, -1, 2, -3], ([0, 0, 0, 0], [1, 1, 2, 2])), shape=(3, 3))
    ranks = polarity_rank(graph, [0], [])
    assert ranks.orientation.tolist() == [1, 0, -1]
    assert ranks.reached.tolist() == [True, False, True]


def test_seed_strengths_share_out_their_pole():
    ranks = polarity_rank(np.zeros((4, 4)), {0: 3, 1: 1}, {2: -0.1}, damping=0)
    np.testing.assert_allclose([ranks.positive, ranks.negative], [[3, 1, 0, 0], [0, 0, 4, 0]])


def test_running_out_of_passes_is_reported():
    with pytest.warns(ConvergenceWarning, match="max_iter=3"):
        ranks = polarity_rank([[0, 1], [2, 0]], [0], [1], max_iter=3)
    assert (ranks.converged, ranks.n_iter) == (False, 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"adjacency": np.ones((2, 3))}, "square"),
        ({"adjacency": [[0, np.nan], [1, 0]]}, "node 0 .* NaN"),
        ({"positive": [], "negative": []}, "at least one seed"),
        ({"positive": [2]}, "at most 1, got 2"),
        ({"positive": [-1]}, "got -1"),
        ({"positive": 0}, "node indices"),
        ({"positive": {0: np.inf}}, "strength of seed 0"),
        ({"damping": 1}, "damping"),
        ({"tol": 0}, "tol"),
    ],
)
def test_bad_input_is_refused(change, message):
    arguments = {"adjacency": [[0, 1], [1, 0]], "positive": [0], "negative": [1]}
    with pytest.raises(InputError, match=message):
        polarity_rank(**arguments | change)


@pytest.mark.parametrize("symmetric", [True, False])
def test_scores_of_a_graph_in_many_tiles_solve_the_equations(symmetric):
    n, rng = 70_001, np.random.default_rng(0)
    ends = tuple(rng.integers(n, size=(2, 3 * n)))
    graph = sparse.csr_array((rng.normal(size=3 * n), ends), shape=(n, n))
    graph = graph + graph.T if symmetric else graph
    ranks = polarity_rank(graph, [0, 1], [n - 2, n - 1])
    totals = abs(graph).sum(axis=1)
    poles = np.array([ranks.positive, ranks.negative])
    shares = poles / np.where(totals > 0, totals, 1)
    expected = 0.85 * (shares @ graph.maximum(0) + shares[::-1] @ (-graph).maximum(0))
    expected[0, :2] += 0.15 * n / 2
    expected[1, -2:] += 0.15 * n / 2
    assert np.abs(poles - expected).sum() < 1e-9 * n


def test_a_directed_graph_skips_the_passes_that_its_slowest_mode_would_take():
    graph = abs(random_graph(2000, 0.002, 0, symmetric=False))
    ranks = polarity_rank(graph, [0, 1, 2], [3, 4, 5])
    assert ranks.converged
    assert ranks.n_iter < 80  # Plain power iteration takes over 100.
