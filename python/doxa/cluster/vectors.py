"""Document vectors in which the words that tell subjects apart weigh most."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Matrix
from doxa.features.units import texts_or_tokens
from doxa.features.vectorizer import Vectorizer
from doxa.text.tokens import Tokens
from doxa.text.user_terms import WordList

# A word in only a few texts ties nothing together, unless the corpus is tiny.
_TEXTS_PER_REQUIRED_USE = 200
_MOST_REQUIRED_USES = 5
# There, a word of one text keeps this much weight, so that its text is still placed.
_LONE_WORD = 0.1


class ClusterVectorizer(TransformerMixin, BaseEstimator):
    """Turn texts into unit vectors for clustering.

    Common words blur clusters, so they count for less here than in TF-IDF, and words that recur
    within a text, as its subject does, count for more. In N texts, a word that occurs cf times
    in df of them weighs (1 + ln tf) * ln((N + 1) / df) ** 1.5 * sqrt(cf / df).

    Parameters
    ----------
    stop_words, language, terms, n_jobs, progress
        As for :class:`Vectorizer`, except that the built-in stop lists are the default.

    Attributes
    ----------
    vectorizer_ : Vectorizer
    weights_ : ndarray of shape (n_terms,)

    Examples
    --------
    >>> vectors = ClusterVectorizer().fit_transform(["Loud fan", "Loud alarm", "The fan is loud"])
    >>> vectors.toarray().round(2)[0].tolist()  # alarm, fan, loud
    [0.0, 0.97, 0.26]
    """

    def __init__(
        self,
        *,
        stop_words: WordList | None = "auto",
        language: str = "auto",
        terms: WordList | None = None,
        n_jobs: int | None = -1,
        progress: bool = False,
    ) -> None:
        self.stop_words = stop_words
        self.language = language
        self.terms = terms
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Iterable[str] | Tokens, y: object = None) -> Self:
        """Learn the words and their weights."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str] | Tokens, y: object = None) -> Matrix:
        """Fit and transform, tokenizing once."""
        texts = X if isinstance(X, Tokens) else texts_or_tokens(X)
        min_df = min(_MOST_REQUIRED_USES, 1 + len(texts) // _TEXTS_PER_REQUIRED_USE)
        vectorizer = Vectorizer(min_df=min_df, **self.get_params())
        counts = vectorizer.fit_transform(texts)
        df = vectorizer.document_counts_
        self.vectorizer_ = vectorizer
        self.weights_ = np.log((len(texts) + 1) / df) ** 1.5 * np.sqrt(counts.sum(axis=0) / df)
        self.weights_[df == 1] *= _LONE_WORD
        return self._weigh(counts)

    def transform(self, X: Iterable[str] | Tokens) -> Matrix:
        """A row for each text. One with no known word is all zeros."""
        check_is_fitted(self)
        return self._weigh(self.vectorizer_.transform(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The word of each column."""
        check_is_fitted(self)
        return self.vectorizer_.get_feature_names_out()

    def _weigh(self, counts: Matrix) -> Matrix:
        counts.data = (1 + np.log(counts.data, dtype=np.float64)) * self.weights_[counts.indices]
        inplace_csr_row_normalize_l2(counts)
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
