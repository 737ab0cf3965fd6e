"""Models in which a document is a mixture of distributions over words."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import digamma
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Indices, MatrixLike
from doxa._base.checks import check_number
from doxa._base.run import running
from doxa.metrics import perplexity
from doxa.metrics.mixture import Settling, fold_in, shares
from doxa.topics.base import TopicModel
from doxa.topics.checks import check_counts, real_counts
from doxa.topics.variational import peaked

# Sampled counts are sparse and whole; expected counts are dense.
TopicCounts = csr_array | NDArray[np.float32]

_MAX_INFERENCE_ROUNDS = 1000
# By model, its counts and the weights built from them. They are kept outside it, so that they are
# never copied, pickled or saved.
_WORD_WEIGHTS: WeakKeyDictionary[object, tuple[TopicCounts, NDArray[np.float32]]]
_WORD_WEIGHTS = WeakKeyDictionary()


class MixtureModel(TopicModel):
    """A fitted mixture is its two tables of counts and its priors. The rest follows from them."""

    inference_tol: float
    n_jobs: int | None
    progress: bool

    word_counts_: TopicCounts
    document_counts_: TopicCounts
    alpha_: Floats
    eta_: float

    @property
    def components_(self) -> Floats:
        """Topics by words, each row summing to 1. Each access builds the table anew."""
        check_is_fitted(self)
        return shares(smoothed(self.word_counts_.T, self.eta_))

    @property
    def document_topics_(self) -> Floats:
        """The training documents' topic shares, as fitting left them."""
        check_is_fitted(self)
        return shares(smoothed(self.document_counts_, self.alpha_))

    @property
    def labels_(self) -> Indices:
        """Each training document's main topic, or -1 if it has no words."""
        return main_topics(self.document_topics_, self._sizes()[0])

    @property
    def n_topics_(self) -> int:
        """The number of topics."""
        check_is_fitted(self)
        return len(self.alpha_)

    @property
    def _n_features_out(self) -> int:
        return self.n_topics_

    def transform(self, X: MatrixLike) -> Floats:
        """Topic shares of new documents. They use no random draws and do not depend on the batch.

        A document with no words gets the prior's shares.
        """
        return shares(smoothed(self._infer(X), self.alpha_))

    def main_topics(self, X: MatrixLike) -> Indices:
        """Each new document's main topic, or -1 if it has no words."""
        expected = self._infer(X)
        return main_topics(smoothed(expected, self.alpha_), expected.sum(axis=1))

    def perplexity(self, X: MatrixLike) -> float:
        """Perplexity on held-out counts, by document completion. Lower is better."""
        check_is_fitted(self)
        counts = check_counts(self, X, fitting=False).to_scipy()
        return perplexity(self.components_, counts, alpha=self.alpha_, n_jobs=self.n_jobs)

    def score(self, X: MatrixLike, y: object = None) -> float:
        """Minus the log of :meth:`perplexity`, which ``GridSearchCV`` can maximize."""
        return -math.log(self.perplexity(X))

    def _infer(self, X: MatrixLike) -> NDArray[np.float32]:
        check_is_fitted(self)
        tolerance = check_number("inference_tol", self.inference_tol, at_least=0)
        counts = real_counts(check_counts(self, X, fitting=False))
        settling = Settling(self._is_variational(), tolerance, _MAX_INFERENCE_ROUNDS)
        with running("Inferring topics", self.n_jobs, self.progress) as run:
            return fold_in(counts, self._word_weights(), self.alpha_, settling, run)

    def _is_variational(self) -> bool:
        return False

    def _word_weights(self) -> NDArray[np.float32]:
        """The topics' weights for each word. Building them costs far more than inferring a text."""
        source, weights = _WORD_WEIGHTS.get(self, (None, None))
        if weights is None or source is not self.word_counts_:
            masses = smoothed(self.word_counts_, self.eta_)
            totals = _sums(self.word_counts_, axis=0) + self.eta_ * len(masses)
            if self._is_variational():
                masses = peaked(digamma(masses) - digamma(totals))
            else:
                masses /= np.where(totals > 0, totals, 1)
            weights = np.ascontiguousarray(masses, dtype=np.float32)
            _WORD_WEIGHTS[self] = self.word_counts_, weights
        return weights

    def _topics(self) -> Floats:
        return self.components_

    def _documents(self) -> Floats:
        return self.document_topics_

    def _sizes(self) -> tuple[Floats, Floats]:
        return _sums(self.document_counts_, axis=1), _sums(self.word_counts_, axis=1)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "word_counts_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


def smoothed(counts: Any, prior: Floats | float) -> Floats:
    """Sparse or dense counts plus their prior, as a new dense table."""
    table: Floats = counts.astype(np.float64)
    if not isinstance(table, np.ndarray):
        table = table.toarray(order="C")
    table += prior
    return table


def _sums(counts: TopicCounts, axis: int) -> Floats:
    return np.asarray(counts.sum(axis=axis, dtype=np.float64))


def main_topics(masses: Floats, lengths: NDArray[Any]) -> Indices:
    """Each row's largest topic, or -1 for a document with no words."""
    return np.where(lengths > 0, masses.argmax(axis=1), -1).astype(np.int32)
