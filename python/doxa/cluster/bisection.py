"""Hierarchical clustering from the top down, by splitting one cluster at a time."""

from __future__ import annotations

from typing import NamedTuple, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from doxa._base import limits
from doxa._base.arrays import MatrixLike
from doxa._base.checks import Seed, check_choice, check_integer, check_number, check_seed
from doxa._base.run import running
from doxa._core.cluster import bisect
from doxa.cluster.base import Clusterer, for_kernel

# The default beta, as a share of the square root of the rows. Halving n unrelated rows gains
# 0.41 sqrt(n), so mere noise is never cut into more than about eight clusters.
_AUTO_BETA = 0.2


class Branch(NamedTuple):
    """A node of the tree. A leaf has one cluster, no children and no gain."""

    clusters: tuple[int, ...]
    size: int
    gain: float = 0.0
    children: tuple[Branch, ...] = ()


class RepeatedBisection(Clusterer):
    """Grow a binary tree of clusters under cosine (Zhao and Karypis 2004).

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of leaves, or their upper limit if ``beta`` is given too.
    beta : float or None, default=None
        A cluster is final if splitting it would raise the summed cosine of rows with their
        centres by less than this. With neither parameter it is 0.2 sqrt(n_rows).
    split : {"gain", "size", "similarity"}, default="gain"
        The leaf to split next: the one that gains most, the largest, or the least cohesive.
    n_init : int, default=1
        Tries at each split. The best is kept.
    refine : bool, default=True
        Once the tree is built, let rows move between leaves. That undoes early mistakes, and
        leaves all but about one row in a thousand in the leaf that ``predict`` would give it.
    n_jobs : int or None, default=-1
        Threads. The result does not depend on them.
    random_state : int, RandomState, Generator or None, default=0
    progress : bool, default=False

    Attributes
    ----------
    labels_, sizes_, cluster_centers_, inertia_
        As in :class:`KMeans`.
    splits_ : ndarray of shape (n_leaves - 1, 2)
        For each split in turn, a cluster from either side. :meth:`tree` is easier to read.
    gains_ : ndarray of shape (n_leaves - 1,)
        What each split gained when it was made.

    Examples
    --------
    >>> model = RepeatedBisection(2).fit([[3, 0], [2, 1], [0, 4], [5, 1]])
    >>> [(branch.clusters, branch.size) for branch in model.tree().children]
    [((0,), 3), ((1,), 1)]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        beta: float | None = None,
        split: str = "gain",
        n_init: int = 1,
        refine: bool = True,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.beta = beta
        self.split = split
        self.n_init = n_init
        self.refine = refine
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Cluster the rows of ``X``."""
        check_choice("split", self.split, ("gain", "size", "similarity"))
        check_choice("refine", self.refine, (True, False))
        k = None if self.n_clusters is None else check_integer("n_clusters", self.n_clusters)
        beta = None if self.beta is None else check_number("beta", self.beta, at_least=0)
        n_init = check_integer("n_init", self.n_init)
        seed = check_seed(self.random_state)
        X = self._check_training_rows(X)
        limits.check_model(min(k or 1, X.shape[0]), "clusters", X.shape[1])
        if k is None and beta is None:
            beta = _AUTO_BETA * X.shape[0] ** 0.5

        with running("Clustering", self.n_jobs, self.progress) as run:
            (labels, sums, _), splits = bisect(
                for_kernel(X), k, beta, self.split, n_init, bool(self.refine), seed, run
            )
        renumbered, sums = self._number_by_size(labels, sums)
        self._store_directions(sums)
        parents = [parent for parent, _ in splits]
        self.splits_ = np.column_stack([renumbered[parents], renumbered[1:]])
        self.gains_ = np.array([gain for _, gain in splits])
        return self

    def tree(self) -> Branch:
        """The root of the hierarchy. The larger child of each branch comes first."""
        check_is_fitted(self)
        sizes = self.sizes_.tolist()
        branches = {label: Branch((label,), size) for label, size in enumerate(sizes)}
        for (kept, taken), gain in zip(self.splits_[::-1], self.gains_[::-1], strict=True):
            halves = branches[kept], branches.pop(taken)
            first, second = sorted(halves, key=lambda half: (-half.size, half.clusters))
            clusters, size = first.clusters + second.clusters, first.size + second.size
            branches[kept] = Branch(clusters, size, float(gain), (first, second))
        (root,) = branches.values()
        return root
