"""PolarityRank on any signed, directed, weighted graph."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from doxa._base.arrays import Csr, Floats, Mask, Matrix, MatrixLike, to_csr
from doxa._base.checks import check_integer, check_number
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa._core import rank

Seeds = Iterable[int] | Mapping[int, float]

#: Polarity must cross several links to reach a rare word from twenty seeds.
WORD_DAMPING = 0.9
_WORD_TOLERANCE = 1e-7


@dataclass(frozen=True)
class PolarityRanks:
    """The result of :func:`polarity_rank`. Each array has one entry a node.

    Attributes
    ----------
    positive, negative : ndarray
        How much of each polarity arrives at the node.
    reached : ndarray of bool
        Whether any path leads from a seed to the node. The others score 0.
    n_iter : int
        Passes made over the edges.
    converged : bool
        Whether the error is known to be within ``tol``.
    """

    positive: Floats
    negative: Floats
    reached: Mask
    n_iter: int
    converged: bool

    @property
    def strength(self) -> Floats:
        """The sum of both scores: how much evidence stands behind an orientation."""
        return self.positive + self.negative

    @property
    def orientation(self) -> Floats:
        """The difference of the scores over their sum, from -1 to 1."""
        strength = self.strength
        return (self.positive - self.negative) / np.where(strength > 0, strength, 1)


def polarity_rank(
    adjacency: MatrixLike,
    positive: Seeds,
    negative: Seeds,
    damping: float = 0.85,
    tol: float = 1e-10,
    n_jobs: int | None = -1,
    *,
    max_iter: int = 1000,
) -> PolarityRanks:
    """Spread polarity from seed nodes through a graph, flipping it across negative edges.

    Parameters
    ----------
    adjacency : sparse matrix or array of shape (n, n)
        ``adjacency[j, i]`` weighs the edge from ``j`` to ``i``. An exactly symmetric matrix is
        solved by conjugate gradients, which usually take fewer passes.
    positive, negative : node indices, or a mapping from node index to strength
        The seeds. Only the size of a strength counts, and each pole is scaled to sum to ``n``.
    damping : float, default=0.85
        The share of a score that comes from neighbours rather than from the seeds.
    tol : float, default=1e-10
        Bound on the L1 error of the scores, as a share of the seeds' total.
    n_jobs : int, default=-1
        Threads. They never change the result.
    max_iter : int, default=1000
        Most passes over the edges. Running out of them is reported by a warning.

    References
    ----------
    Cruz, Vallejo, Enríquez and Troyano (2012). PolarityRank: finding an equilibrium between
    followers and contraries in a network.

    Examples
    --------
    >>> polarity_rank([[0, 1], [1, 0]], positive=[0], negative=[1]).orientation.round(6)
    array([ 0.081081, -0.081081])
    """
    damping = check_number("damping", damping, at_least=0, below=1)
    tol = check_number("tol", tol, above=0)
    max_iter = check_integer("max_iter", max_iter)
    graph = to_csr(adjacency, np.float64)
    seeds = _strengths(positive, graph.n_rows), _strengths(negative, graph.n_rows)
    if not any(pole.any() for pole in seeds):
        raise InputError("PolarityRank needs at least one seed, and got none")
    with running("PolarityRank", n_jobs) as run:
        return _solve(graph, seeds, damping, tol, max_iter, run)


def rank_words(graph: Matrix, strengths: Floats, run: Run) -> PolarityRanks:
    """PolarityRank as lexicons use it, from a signed strength for each node."""
    seeds = strengths.clip(0), (-strengths).clip(0)
    return _solve(to_csr(graph, np.float64), seeds, WORD_DAMPING, _WORD_TOLERANCE, 1000, run)


def _solve(
    graph: Csr, seeds: tuple[Floats, Floats], damping: float, tol: float, max_iter: int, run: Run
) -> PolarityRanks:
    poles = _summing_to_size(seeds[0]), _summing_to_size(seeds[1])
    ranks = PolarityRanks(*rank.polarity_rank(graph, poles, damping, tol, max_iter, run))
    if not ranks.converged:
        from sklearn.exceptions import ConvergenceWarning  # Slow to import.

        message = f"PolarityRank did not reach tol={tol:g} in max_iter={max_iter} passes"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return ranks


def _strengths(seeds: Seeds, n_nodes: int) -> Floats:
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise InputError(f"seeds must be node indices or a mapping to strengths, got {seeds!r}")
    vector = np.zeros(n_nodes)
    for seed in seeds:
        node = check_integer("a seed", seed, at_least=0, at_most=n_nodes - 1)
        strength = seeds[seed] if isinstance(seeds, Mapping) else 1
        vector[node] = abs(check_number(f"the strength of seed {node}", strength))
    return vector


def _summing_to_size(strengths: Floats) -> Floats:
    if not strengths.any():
        return strengths
    shares = strengths / strengths.max()  # So that the sum cannot overflow.
    return np.asarray(shares * (len(shares) / shares.sum()))
