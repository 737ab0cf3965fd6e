"""Latent semantic analysis."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import svd
from scipy.sparse.linalg import LinearOperator, eigsh, svds
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Matrix, MatrixLike
from doxa._base.checks import Seed, check_seed
from doxa._base.errors import InputError
from doxa.metrics.mixture import shares
from doxa.topics import checks
from doxa.topics.base import TopicModel

# Single precision takes a third of the time. It cannot resolve an axis whose squared singular value
# is below this share of the first one's.
_WEAKEST_IN_SINGLE = 1e-3


class LSA(TopicModel):
    """The truncated singular value decomposition of a matrix (Deerwester et al. 1990).

    Give it TF-IDF weights, and compare documents or words by cosine. Its axes have a positive and
    a negative end. Top words, representative documents and pyLDAvis describe the positive one, by
    squared coordinates.

    Parameters
    ----------
    n_topics : int, default=10
    random_state : int, default=0
        Starts the iteration, and so matters only where singular values are equal.

    Attributes
    ----------
    components_ : array of shape (n_topics, n_words)
        Orthonormal axes. The largest entry of each is positive.
    singular_values_ : array of shape (n_topics,)
        Exact to about five digits.
    document_topics_ : array of shape (n_documents, n_topics)
        The training documents' coordinates.
    word_vectors_ : array of shape (n_words, n_topics)
        The words' coordinates.
    document_sizes_, word_sizes_ : arrays
        The sums of the magnitudes in each row and column of the training matrix.

    Examples
    --------
    >>> LSA(2).fit([[2, 1, 0], [0, 1, 2], [1, 1, 0]]).singular_values_.round(4)
    array([2.7549, 2.0706])
    """

    def __init__(self, n_topics: int = 10, *, random_state: Seed = 0) -> None:
        self.n_topics = n_topics
        self.random_state = random_state

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Find the axes of a matrix of shape (n_documents, n_words)."""
        self._forget()
        rows = checks.check_matrix(self, X, fitting=True)
        n_topics = checks.check_topics(self.n_topics, rows)
        if n_topics > rows.n_columns:
            raise InputError(
                f"n_topics must be at most the number of words, n_features={rows.n_columns}, "
                f"got {n_topics}"
            )
        checks.check_memory(n_topics, rows, bytes_per_cell=32)
        matrix = rows.to_scipy().astype(np.float64, copy=False)
        magnitudes = abs(matrix)
        self.document_sizes_, self.word_sizes_ = magnitudes.sum(axis=1), magnitudes.sum(axis=0)
        peak = magnitudes.data.max()  # The values get squared, and must not overflow.
        values, axes = _decompose(matrix / peak, n_topics, check_seed(self.random_state))
        order = np.argsort(-values, kind="stable")[:n_topics]
        # In this layout, a product with a sparse matrix need not copy the axes.
        axes = np.asfortranarray(axes[order], dtype=np.float64)
        axes *= np.sign(axes[np.arange(n_topics), np.abs(axes).argmax(axis=1)])[:, None]
        self.singular_values_, self.document_topics_ = values[order] * peak, matrix @ axes.T
        self.components_: Floats = axes
        return self

    def transform(self, X: MatrixLike) -> Floats:
        """The coordinates of new documents."""
        check_is_fitted(self)
        return checks.check_matrix(self, X, fitting=False).to_scipy() @ self.components_.T

    @property
    def word_vectors_(self) -> Floats:
        """The words' coordinates, a row each."""
        return np.asarray(self.components_.T * self.singular_values_)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _topics(self) -> Floats:
        return shares(self.components_.clip(min=0) ** 2)

    def _documents(self) -> Floats:
        return np.asarray(self.document_topics_)

    def _shares(self) -> Floats:
        return shares(self.document_topics_.clip(min=0) ** 2)

    def _sizes(self) -> tuple[Floats, Floats]:
        return np.asarray(self.document_sizes_), np.asarray(self.word_sizes_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")


def _decompose(matrix: Matrix, n_topics: int, seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """At least the ``n_topics`` largest singular values, in any order, and their axes as rows."""
    # The iteration works in twice as many dimensions as it is asked for.
    if 2 * n_topics >= min(matrix.shape):
        return svd(matrix.toarray(), full_matrices=False)[1:]
    is_tall = matrix.shape[0] >= matrix.shape[1]
    tall = (matrix if is_tall else matrix.T).astype(np.float32)
    wide, side = tall.T, tall.shape[1]
    gram = LinearOperator(  # type: ignore[call-overload]  # The stubs lack this form.
        (side, side), lambda vector: wide @ (tall @ vector), dtype=np.float32
    )
    start = np.random.default_rng(seed).standard_normal(side, dtype=np.float32)
    squares, vectors = eigsh(gram, n_topics, v0=start)
    if squares.min() < squares.max() * _WEAKEST_IN_SINGLE:
        return svds(matrix, n_topics, rng=seed)[1:]
    values = np.sqrt(squares, dtype=np.float64)
    return values, (vectors if is_tall else tall @ vectors / values).T
