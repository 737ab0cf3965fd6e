"""PolarityRank against SciPy, igraph and scikit-network, from the same signed adjacency matrix.

The peers know nothing of signs, so they get the 2n x 2n graph in which a negative edge crosses
between a positive and a negative copy of the nodes. Building it is part of their time.
"""

from collections.abc import Iterator
from functools import partial

import igraph
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import CountVectorizer
from sknetwork.ranking import PageRank

import doxa
from benches.corpora import column
from benches.pages import Row, duration
from benches.race import race
from benches.sweep import ratio

DAMPING, TOLERANCE, SEEDS = 0.85, 1e-10, 10
_SAME_METHOD = "doxa's method in SciPy"


def solvers() -> Iterator[Row]:
    """Each peer, beside doxa told to be at least as accurate as that peer turned out."""
    half = _random_graph(2_500_000)
    yield from _rows("Words", _word_graph(), ("SciPy", "scikit-network", "igraph", _SAME_METHOD))
    yield from _rows("Symmetric", half + half.T, ("SciPy", "scikit-network", _SAME_METHOD))
    yield from _rows("Directed", _random_graph(5_000_000), ("SciPy", "scikit-network"))


def _word_graph() -> sparse.csr_array:
    """Words of en-imdb, linked by how much more or less than by chance they share a sentence."""
    texts = column("en-imdb", sample=12_000)
    sentences = [sentence for text in texts for sentence in text.split(".")]
    present = CountVectorizer(binary=True, min_df=5, stop_words="english").fit_transform(sentences)
    pairs = sparse.triu(present.T @ present, k=1, format="coo")
    counts = np.asarray(present.sum(axis=0)).ravel()
    pmi = np.log(pairs.data * len(sentences) / (counts[pairs.row] * counts[pairs.col]))
    half = sparse.csr_array((pmi, (pairs.row, pairs.col)), shape=pairs.shape)
    return half + half.T


def _random_graph(edges: int, nodes: int = 500_000) -> sparse.csr_array:
    """Degrees have a long tail, and 15% of the edges are negative."""
    rng = np.random.default_rng(0)
    ends = rng.permutation(nodes).astype(np.int32)[
        (nodes * rng.random((2, edges)) ** 2).astype(int)
    ]
    weights = rng.uniform(0.1, 1, edges) * rng.choice([1, -1], edges, p=[0.85, 0.15])
    return sparse.csr_array((weights, tuple(ends)), shape=(nodes, nodes))


def _rows(name: str, graph: sparse.csr_array, peers: tuple[str, ...]) -> Iterator[Row]:
    n = graph.shape[0]
    positive, negative = np.argsort(-np.diff(graph.indptr))[: 2 * SEEDS].reshape(SEEDS, 2).T
    seeds = np.zeros(2 * n)
    seeds[positive] = seeds[n + negative] = n / SEEDS

    def ours(tol: float) -> np.ndarray:
        ranks = doxa.polarity_rank(graph, positive, negative, DAMPING, tol, n_jobs=1)
        return np.concatenate([ranks.positive, ranks.negative])

    exact = ours(1e-14)

    def error(scores: np.ndarray) -> float:
        # Libraries differ in what they do with the mass of dangling nodes, which only rescales.
        return float(np.abs(scores / scores.sum() - exact / exact.sum()).sum())

    solve = {
        "SciPy": _scipy_power,
        "scikit-network": _scikit_network,
        "igraph": _igraph,
        _SAME_METHOD: _scipy_decoupled,
    }
    for peer in peers:
        [theirs] = race({peer: partial(solve[peer], graph, seeds)}).values()
        tol = max(error(theirs.result), TOLERANCE)
        [own] = race({"doxa": partial(ours, tol)}, patience=1).values()
        yield {
            "Graph": f"{name}: {n:,} nodes, {graph.nnz / 1e6:.1f}M edges",
            "Peer": peer,
            "doxa": duration(own.seconds),
            "Its time": duration(theirs.seconds),
            "Ratio": ratio(own.seconds, theirs.seconds),
            "L1 errors": f"{error(own.result):.0e} / {error(theirs.result):.0e}",
            "Runs": theirs.rounds,
        }


def _doubled(graph: sparse.csr_array) -> sparse.csr_array:
    same, opposite = graph.maximum(0), (-graph).maximum(0)
    return sparse.block_array([[same, opposite], [opposite, same]], format="csr")


def _scipy_power(graph: sparse.csr_array, seeds: np.ndarray) -> np.ndarray:
    doubled = _doubled(graph)
    totals = doubled.sum(axis=1)
    passed = DAMPING / np.where(totals > 0, totals, 1)
    scores, change = seeds, np.inf
    while change * DAMPING / (1 - DAMPING) > TOLERANCE * seeds.sum():
        updated = (1 - DAMPING) * seeds + (scores * passed) @ doubled
        scores, change = updated, np.abs(updated - scores).sum()
    return scores


def _scipy_decoupled(graph: sparse.csr_array, seeds: np.ndarray) -> np.ndarray:
    unsigned = abs(graph)
    totals = unsigned.sum(axis=1)
    root = np.sqrt(np.where(totals > 0, totals, 1))

    def solve(matrix: sparse.csr_array, start: np.ndarray) -> np.ndarray:
        system = LinearOperator(
            graph.shape, lambda x: x - DAMPING * (matrix @ (x / root)) / root, dtype=float
        )
        return cg(system, (1 - DAMPING) * start / root, start / root, rtol=TOLERANCE)[0] * root

    positive, negative = np.split(seeds, 2)
    total, difference = solve(unsigned, positive + negative), solve(graph, positive - negative)
    return np.concatenate([total + difference, total - difference]) / 2


def _igraph(graph: sparse.csr_array, seeds: np.ndarray) -> np.ndarray:
    edges = _doubled(graph).tocoo()
    doubled = igraph.Graph(len(seeds), np.column_stack(edges.coords), directed=True)
    return np.array(
        doubled.personalized_pagerank(damping=DAMPING, reset=seeds, weights=edges.data.tolist())
    )


def _scikit_network(graph: sparse.csr_array, seeds: np.ndarray) -> np.ndarray:
    ranker = PageRank(DAMPING, solver="piteration", n_iter=1000, tol=TOLERANCE)
    return ranker.fit_predict(sparse.csr_matrix(_doubled(graph)), weights=seeds)
