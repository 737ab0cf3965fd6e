"""Nearest neighbours by cosine (Cover and Hart 1967; Yang 1999)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Indices, Matrix, MatrixLike
from doxa._base.checks import check_choice, check_integer
from doxa._base.matrices import check_data
from doxa._base.run import running
from doxa._core.cluster import nearest
from doxa.classify.counts import as_csr
from doxa.classify.labels import Labels, check_weights, find_classes


class CosineNeighbours(ClassifierMixin, BaseEstimator):
    """Let the most similar training documents vote. The model holds all their vectors.

    Parameters
    ----------
    n_neighbors : int, default=5
        Documents that share no term with the query never vote. If none does, the heaviest
        class wins.
    vote : {"cosine", "count"}, default="cosine"
        What a neighbour's vote is worth.

    Examples
    --------
    >>> model = CosineNeighbours(1).fit([[1, 0], [0, 1]], ["fan", "lens"])
    >>> model.predict([[1, 3]]).tolist()
    ['lens']
    """

    def __init__(self, n_neighbors: int = 5, *, vote: str = "cosine") -> None:
        self.n_neighbors = n_neighbors
        self.vote = vote

    def fit(self, X: MatrixLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Keep the documents. A weight multiplies a document's vote."""
        check_integer("n_neighbors", self.n_neighbors)
        check_choice("vote", self.vote, ("cosine", "count"))
        X, labels = check_data(self, X, y)
        weights = check_weights(sample_weight, len(labels))
        self.classes_ = find_classes(labels)
        voters = weights > 0
        # Stored by term, so that a query meets only the documents that share its terms.
        self.postings_ = _unit_rows(X)[voters].T.tocsr()
        self.codes_ = np.searchsorted(self.classes_, labels[voters])
        self.weights_ = weights[voters]
        return self

    @property
    def class_prior_(self) -> Floats:
        """Each class's share of the training documents' weight."""
        totals = np.bincount(self.codes_, self.weights_, len(self.classes_))
        return np.asarray(totals / totals.sum())

    def votes(self, X: MatrixLike, *, n_jobs: int | None = 1) -> Floats:
        """The votes for each class, of shape (n_documents, n_classes)."""
        neighbours, cosines = self._nearest(self._queries(X), n_jobs)
        return self._tally(neighbours, cosines if self.vote == "cosine" else np.sign(cosines))

    def contributions(self, X: MatrixLike) -> Floats:
        """What each entry adds to the votes of its row, of shape (n_entries, n_classes)."""
        queries = self._queries(X)
        if not queries.nnz:
            return np.empty((0, len(self.classes_)))
        rows = as_csr(queries).columns.row_numbers()
        neighbours, cosines = self._nearest(queries, n_jobs=1)
        neighbours, cosines = neighbours[rows], cosines[rows]
        places: Any = queries.indices[:, None], neighbours
        theirs = csr_array(self.postings_[places]).toarray()
        products = queries.data[:, None] * theirs * (cosines > 0)
        if self.vote == "count":
            products /= np.where(cosines > 0, cosines, 1)
        return self._tally(neighbours, products)

    def predict_proba(self, X: MatrixLike) -> Floats:
        """Each class's share of the votes."""
        votes = self.votes(X)
        votes[~votes.any(axis=1)] = self.class_prior_
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def predict(self, X: MatrixLike) -> Labels:
        """The class of each document."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _queries(self, X: MatrixLike) -> Matrix:
        check_is_fitted(self)
        return _unit_rows(check_data(self, X, reset=False))

    def _nearest(self, queries: Matrix, n_jobs: int | None) -> tuple[Indices, Floats]:
        """The neighbours of each query and their cosines, which are 0 where there are too few."""
        k = min(self.n_neighbors, len(self.codes_))
        with running("Finding neighbours", n_jobs) as run:
            neighbours, cosines = nearest(as_csr(queries), as_csr(self.postings_), k, run)
        return neighbours.reshape(-1, k), cosines.reshape(-1, k)

    def _tally(self, neighbours: Indices, amounts: Floats) -> Floats:
        """Each row's amounts, weighted and summed by the class of their neighbour."""
        totals = np.zeros((len(neighbours), len(self.classes_)))
        places = np.arange(len(totals))[:, None], self.codes_[neighbours]
        np.add.at(totals, places, self.weights_[neighbours] * amounts)
        return totals

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _unit_rows(X: MatrixLike) -> Matrix:
    rows: Matrix = csr_array(X, dtype=np.float64, copy=True)
    inplace_csr_row_normalize_l2(rows)
    return rows
