"""What the clusterers share: their input, and everything that follows from having centres."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from scipy.special import softmax
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Csr, Floats, Indices, Mask, MatrixLike, aligned, to_csr
from doxa._base.checks import check_number
from doxa._base.errors import InputError
from doxa._base.matrices import check_data


class TooFewPointsError(InputError):
    """More clusters were asked for than the ``distinct`` rows that there are."""

    def __init__(self, clusters: int, distinct: int) -> None:
        super().__init__(clusters, distinct)
        self.clusters, self.distinct = clusters, distinct

    def __str__(self) -> str:
        return (
            f"n_clusters={self.clusters} needs as many distinct texts or vectors, "
            f"but only {self.distinct} distinct, non-empty ones exist (n_samples={self.distinct})"
        )


def for_kernel(X: MatrixLike) -> Csr | NDArray[np.float32]:
    """A checked matrix, in single precision."""
    with np.errstate(over="ignore"):  # The kernel names the row that became infinite.
        return to_csr(X, np.float32) if issparse(X) else aligned(X, np.float32)


class Clusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """A partition whose clusters are known by their centres."""

    metric = "cosine"

    def predict(self, X: MatrixLike) -> Indices:
        """The nearest cluster of each row. Under cosine, a row of zeros gets -1."""
        distances, placed = self._locate(X)
        return np.where(placed, distances.argmin(axis=1), -1).astype(np.int32)

    def transform(self, X: MatrixLike) -> Floats:
        """The distance of each row from each centre: 1 - cosine, or Euclidean."""
        return self._locate(X)[0]

    def score(self, X: MatrixLike, y: object = None) -> float:
        """Minus the inertia of these rows, so that higher is better."""
        costs, placed = self._costs(X)
        return -float(costs[placed].min(axis=1).sum())

    def memberships(self, X: MatrixLike, *, softness: float = 1.0) -> Floats:
        """Each row's share in each cluster. Shares sum to 1, or to 0 for a row in no cluster.

        They are a softmax of the distances. At ``softness=1``, its temperature is the spread of
        the centres' pull on a typical training row; smaller values approach the hard labels.
        """
        check_number("softness", softness, above=0)
        costs, placed = self._costs(X)
        shares = softmax(-costs / (softness * self._temperature()), axis=1)
        return np.asarray(shares * placed[:, None])

    def _temperature(self) -> float:
        mean_cost = self.inertia_ / self.sizes_.sum()
        if self.metric == "cosine":
            # Sparse texts are far from every centre, so there the mean cosine sets the scale.
            mean_cost = mean_cost * (1 - mean_cost) / 4
        return max(float(mean_cost), 1e-12)

    def _costs(self, X: MatrixLike) -> tuple[Floats, Mask]:
        """What each row would add to the inertia in each cluster."""
        distances, placed = self._locate(X)
        return distances if self.metric == "cosine" else distances**2, placed

    def _locate(self, X: MatrixLike) -> tuple[Floats, Mask]:
        """The distances from the centres, and which rows belong in a cluster at all."""
        check_is_fitted(self)
        X = check_data(self, X, dtype=np.float64, reset=False)
        centres = self.cluster_centers_
        if self.metric == "cosine":
            lengths = row_norms(X)
            cosines = X @ centres.T / np.where(lengths > 0, lengths, 1)[:, None]
            return (1 - cosines).clip(0, 2), lengths > 0
        # Far from the origin, distances would be lost in the rounding of the squared lengths.
        if not issparse(X):
            origin = np.median(centres, axis=0)
            X, centres = X - origin, centres - origin
        squares = np.add.outer(row_norms(X, squared=True), row_norms(centres, squared=True))
        return np.sqrt((squares - 2 * (X @ centres.T)).clip(min=0)), np.ones(X.shape[0], dtype=bool)

    def _check_training_rows(self, X: MatrixLike) -> Any:
        return check_data(self, X, dtype=[np.float64, np.float32])

    def _number_by_size(self, labels: Indices, sums: Floats) -> tuple[Indices, Floats]:
        """Store labels with the largest cluster first. Return the renumbering, and the sums."""
        sizes = np.bincount(labels[labels >= 0])
        order = np.argsort(-sizes, kind="stable")
        self.sizes_ = sizes[order]
        renumbered = np.argsort(order).astype(np.int32)
        self.labels_ = np.where(labels >= 0, renumbered[labels], labels)
        return renumbered, sums.reshape(len(order), -1)[order]

    def _store_directions(self, sums: Floats) -> None:
        """Store the centres and inertia under cosine, from the sums of the unit vectors."""
        lengths = row_norms(sums)
        sums /= np.where(lengths > 0, lengths, 1)[:, None]
        self._store_centres(sums)
        self.inertia_ = max(0.0, float(self.sizes_.sum() - lengths.sum()))

    def _store_centres(self, centres: Floats) -> None:
        # Term by term, so that a sparse row reads only its own terms, and nothing is copied.
        self.cluster_centers_ = np.asfortranarray(centres)

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
