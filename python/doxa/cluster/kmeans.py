"""k-means by single moves, which finds better optima on sparse text than Lloyd's rounds do."""

from typing import Self

import numpy as np
from scipy.sparse import issparse
from sklearn.utils.extmath import row_norms

from doxa._base import limits
from doxa._base.arrays import Csr, Floats, MatrixLike
from doxa._base.checks import Seed, check_choice, check_integer, check_number, check_seed
from doxa._base.run import running
from doxa._core.cluster import kmeans
from doxa.cluster.base import Clusterer, for_kernel

_MEDIAN_SAMPLE = 256


class KMeans(Clusterer):
    """Split the rows of a sparse or dense matrix into ``n_clusters`` groups.

    Rows move one at a time to wherever they lower the inertia most (Hartigan 1975; under
    cosine, Zhao and Karypis 2004).

    Parameters
    ----------
    n_clusters : int, default=8
    metric : {"cosine", "euclidean"}, default="cosine"
        Under cosine only a row's direction counts, and a row of zeros gets the label -1.
    init : {"auto", "k-means++", "bisection"}, default="auto"
        Start from k-means++ seeds, or from repeated splits in two, each seeded by k-means++.
        "auto" bisects a sparse matrix, where one row says too little to seed a whole cluster.
    n_init : int, default=10
        Starts from different seeds. The one with the least inertia is kept.
    max_iter : int, default=300
        A start ends after the work of this many sweeps over every row.
    tol : float, default=0.002
        It also ends once a sweep over every row moves at most this share of them. The best start
        then goes on until each row is nearest to its own centre. At 0, no single move can gain.
    n_jobs : int or None, default=-1
        Threads. The result does not depend on them.
    random_state : int, RandomState, Generator or None, default=0
    progress : bool, default=False

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        Cluster 0 is the largest.
    sizes_ : ndarray of shape (n_clusters,)
        The rows in each cluster.
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        Unit vectors under cosine, otherwise means.
    inertia_ : float
        The sum over rows of 1 - cosine, or of the squared distance, to their centre.
    n_iter_ : int
        The work of the kept start, in sweeps over every row.

    Examples
    --------
    >>> model = KMeans(2).fit([[3, 0], [2, 1], [0, 4], [0, 0], [5, 1]])
    >>> model.labels_.tolist()
    [0, 0, 1, -1, 0]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str = "cosine",
        init: str = "auto",
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 0.002,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Cluster the rows of ``X``."""
        check_choice("metric", self.metric, ("cosine", "euclidean"))
        check_choice("init", self.init, ("auto", "k-means++", "bisection"))
        n_clusters = check_integer("n_clusters", self.n_clusters)
        n_init = check_integer("n_init", self.n_init)
        max_iter = check_integer("max_iter", self.max_iter)
        tol = check_number("tol", self.tol, at_least=0, below=1)
        seed = check_seed(self.random_state)
        X = self._check_training_rows(X)
        limits.check_model(min(n_clusters, X.shape[0]), "clusters", X.shape[1])

        cosine, origin = self.metric == "cosine", np.zeros(1)
        if not cosine and not issparse(X):
            # Single precision goes furthest near zero. An outlier cannot drag a median away.
            origin = np.median(X[:: 1 + len(X) // _MEDIAN_SAMPLE], axis=0)
            X = X - origin
        automatic = "bisection" if issparse(X) else "k-means++"
        init = automatic if self.init == "auto" else self.init
        matrix = for_kernel(X)
        with running("Clustering", self.n_jobs, self.progress) as run:
            labels, sums, self.n_iter_ = kmeans(
                matrix, n_clusters, self.metric, init, n_init, max_iter, tol, seed, run
            )
        _, sums = self._number_by_size(labels, sums)
        if cosine:
            self._store_directions(sums)
        else:
            squares = np.bincount(self.labels_, _squared_lengths(matrix))
            self._store_means(sums, squares.astype(np.float64), origin)
        return self

    def _store_means(self, sums: Floats, squares: Floats, origin: Floats) -> None:
        """Store the centres and inertia, from each cluster's sums of rows and squared lengths."""
        means = sums / self.sizes_[:, None]
        errors = squares - np.einsum("ij,ij->i", sums, means)
        self._store_centres(means + origin)
        self.inertia_ = float(errors.clip(min=0).sum())


def _squared_lengths(matrix: MatrixLike) -> Floats:
    """In double precision, of the single-precision rows that the kernel summed."""
    if isinstance(matrix, Csr):
        rows = matrix._replace(values=matrix.values.astype(np.float64)).to_scipy()
        return np.asarray(row_norms(rows, squared=True))
    return np.asarray(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
