"""What every topic model offers once it is fitted."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, MatrixLike
from doxa._base.checks import check_integer, check_number
from doxa._base.errors import InputError
from doxa.metrics import topic_coherences
from doxa.topics.checks import check_matrix, check_vocabulary

Positions = NDArray[np.intp]


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """Reading a fitted model. Topic ``k`` is row ``k`` of ``components_`` in every method."""

    @abstractmethod
    def transform(self, X: MatrixLike) -> Floats:
        """The topics of new documents, a row each."""

    @abstractmethod
    def _topics(self) -> Floats:
        """Topics by words, each row a distribution."""

    @abstractmethod
    def _documents(self) -> Floats:
        """The training documents, in the space of ``transform``."""

    @abstractmethod
    def _sizes(self) -> tuple[Floats, Floats]:
        """The training corpus's total for each document, and for each word."""

    def _shares(self) -> Floats:
        """Training documents by topics, each row a distribution."""
        return self._documents()

    def top_words(
        self, vocabulary: Iterable[str], n: int = 10, *, relevance: float = 1.0
    ) -> list[list[str]]:
        """Each topic's leading words, from the ``vocabulary`` that names the columns.

        At ``relevance=1`` they are the most probable. Lower values favour words that other topics
        lack (Sievert & Shirley 2014), and 0.6 usually reads best.
        """
        columns = self.top_columns(n, relevance=relevance)
        words = check_vocabulary(vocabulary, self.n_features_in_)
        return [[words[column] for column in topic] for topic in columns]

    def top_columns(self, n: int = 10, *, relevance: float = 1.0) -> list[Positions]:
        """As :meth:`top_words`, in column numbers. A word that never occurred is left out."""
        check_is_fitted(self)
        relevance = check_number("relevance", relevance, at_least=0, at_most=1)
        _, frequencies = self._sizes()
        seen = np.flatnonzero(frequencies)
        # This ranks as relevance * ln(p) + (1 - relevance) * ln(p / frequency) does.
        discount = frequencies[seen] ** (relevance - 1)
        return [seen[largest(topic[seen] * discount, n)] for topic in self._topics()]

    def representative_documents(self, n: int = 5) -> list[Positions]:
        """For each topic, the rows of the training documents with the largest share of it."""
        check_is_fitted(self)
        rows = self._rows_with_words()
        return [rows[largest(topic[rows], n)] for topic in self._shares().T]

    def similar_documents(self, X: MatrixLike, n: int = 5) -> tuple[Positions, Floats]:
        """For each row of ``X``, the nearest training rows by their topics, and the cosines."""
        queries = self.transform(X)
        rows = self._rows_with_words()
        known = normalize(self._documents()[rows], copy=False)
        shape = len(queries), min(check_integer("n", n), len(rows))
        nearest, cosines = np.empty(shape, dtype=np.intp), np.empty(shape)
        for index, query in enumerate(queries):
            scores = known @ query / (np.linalg.norm(query) or 1)
            best = largest(scores, n)
            nearest[index], cosines[index] = rows[best], scores[best]
        return nearest, cosines

    def coherence(self, X: MatrixLike, measure: str = "npmi", n: int = 10) -> Floats:
        """Each topic's coherence, from how its top ``n`` words share the documents of ``X``."""
        topics = self.top_columns(n)
        matrix = check_matrix(self, X, fitting=False).to_scipy()
        return topic_coherences(topics, matrix, measure)

    def pyldavis_data(self, vocabulary: Iterable[str]) -> dict[str, Any]:
        """Arguments for ``pyLDAvis.prepare(**data)``, which keep the topics' numbers."""
        check_is_fitted(self)
        lengths, frequencies = self._sizes()
        rows = self._rows_with_words()
        return {
            "topic_term_dists": self._topics(),
            "doc_topic_dists": self._shares()[rows],
            "doc_lengths": lengths[rows],
            "vocab": check_vocabulary(vocabulary, self.n_features_in_),
            "term_frequency": frequencies,
            "sort_topics": False,
            "start_index": 0,
        }

    def _rows_with_words(self) -> Positions:
        if not len(rows := np.flatnonzero(self._sizes()[0])):
            raise InputError("the model was fitted on a cluster, so it holds no training documents")
        return rows

    def _forget(self) -> None:
        """Drop the last fit, so that one that fails cannot leave parts of two."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def largest(scores: Floats, n: int) -> Positions:
    """The positions of the ``n`` highest scores, highest first. Ties go to the earliest."""
    n = min(check_integer("n", n), len(scores))
    contenders = np.flatnonzero(scores >= np.partition(scores, -n)[-n])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:n]]
