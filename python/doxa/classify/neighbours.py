"""Nearest neighbours by cosine (Cover and Hart 1967; Yang 1999)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Matrix, MatrixLike, to_csr
from doxa._base.checks import check_choice, check_integer
from doxa._base.matrices import check_data
from doxa.classify.labels import Labels, Positions, check_weights, find_classes

_COSINES_AT_ONCE = 2_000_000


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
        return np.bincount(self.codes_, self.weights_, len(self.classes_)) / float(
            self.weights_.sum()
        )

    def votes(self, X: MatrixLike) -> Floats:
        """The votes for each class, of shape (n_documents, n_classes)."""
        queries = self._queries(X)
        votes = np.zeros((queries.shape[0], len(self.classes_)))
        for batch in gen_batches(len(votes), 1 + _COSINES_AT_ONCE // len(self.codes_)):
            rows, neighbours, cosines = self._nearest(queries[batch])
            worth = self.weights_[neighbours] * (cosines if self.vote == "cosine" else 1)
            np.add.at(votes[batch], (rows, self.codes_[neighbours]), worth)
        return votes

    def contributions(self, row: MatrixLike) -> Floats:
        """What each term of one document adds to the votes, of shape (n_entries, n_classes)."""
        query = self._queries(row)
        _, neighbours, cosines = self._nearest(query)
        worth = self.weights_[neighbours] / (1 if self.vote == "cosine" else cosines)
        shared = self.postings_[query.indices][:, neighbours].toarray() * query.data[:, None]
        is_member = self.codes_[neighbours, None] == np.arange(len(self.classes_))
        return np.asarray((shared * worth) @ is_member)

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

    def _nearest(self, queries: Matrix) -> tuple[Positions, Positions, Floats]:
        """A query, a neighbour and their cosine, for each vote. The earlier document wins a tie."""
        cosines = (queries @ self.postings_).toarray()
        k = min(self.n_neighbors, cosines.shape[1])
        least = np.partition(cosines, -k, axis=1)[:, [-k]]
        rows, neighbours = np.nonzero((cosines >= least) & (cosines > 0))
        order = np.lexsort((-cosines[rows, neighbours], rows))
        best = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < k]
        return rows[best], neighbours[best], cosines[rows[best], neighbours[best]]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _unit_rows(X: MatrixLike) -> Matrix:
    rows: Matrix = normalize(to_csr(X, np.float64).to_scipy())
    return rows
