"""Documents as sums of word vectors."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.validation import check_is_fitted

from doxa._base.checks import check_choice
from doxa._base.errors import InputError
from doxa.features.vectorizer import Documents, Vectorizer
from doxa.text.terms import normalize
from doxa.text.user_terms import WordList


class WordVectors(TransformerMixin, BaseEstimator):
    """Turn texts or token lists into unit-length sums of their words' vectors.

    Parameters
    ----------
    vectors : mapping or path
        Words and their vectors, or a UTF-8 text file of them as word2vec, GloVe and fastText
        write it. Of words that normalize alike, such as "Good" and "good", the first counts.
    weighting : {"count", "tfidf"}, default="count"
    stop_words : as for ``Vectorizer``

    Examples
    --------
    >>> vectors = WordVectors({"chinese": [1, 0], "beijing": [0, 1]})
    >>> vectors.fit_transform(["Chinese Beijing Chinese"]).round(2)
    array([[0.89, 0.45]], dtype=float32)
    """

    def __init__(
        self,
        vectors: Mapping[str, ArrayLike] | str | PathLike[str],
        *,
        weighting: Literal["count", "tfidf"] = "count",
        stop_words: WordList | None = None,
    ) -> None:
        self.vectors = vectors
        self.weighting = weighting
        self.stop_words = stop_words

    def fit(self, X: Documents, y: object = None) -> Self:
        """Read the vectors, and for TF-IDF learn each word's weight from the documents."""
        check_choice("weighting", self.weighting, ("count", "tfidf"))
        vectors = self._read()
        self.vectorizer_ = Vectorizer(stop_words=self.stop_words).fit([list(vectors)])
        self.components_ = np.array(
            [vectors[word] for word in self.vectorizer_.get_feature_names_out()]
        )
        counts = self.vectorizer_.transform(X)
        if not counts.nnz:
            raise InputError("none of the words in the documents has a vector")
        if self.weighting == "tfidf":
            self.components_ *= TfidfTransformer().fit(counts).idf_[:, np.newaxis]
        return self

    def transform(self, X: Documents) -> NDArray[np.float32]:
        """A row for each document: all zeros if none of its words has a vector."""
        check_is_fitted(self)
        counts = self.vectorizer_.transform(X)
        counts.data = counts.data.astype(np.float32)
        sums: NDArray[np.float32] = counts @ self.components_
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        sums /= np.where(lengths > 0, lengths, 1)
        return sums

    def _read(self) -> dict[str, NDArray[np.float32]]:
        vectors: dict[str, NDArray[np.float32]] = {}
        length = None
        for word, numbers in self._entries():
            try:
                vector = np.asarray_chkfinite(numbers, dtype=np.float32).reshape(length or -1)
            except ValueError as error:
                raise InputError(
                    f"the vector of {word!r} must be {length or 'all'} finite numbers"
                ) from error
            length = len(vector)
            vectors.setdefault(normalize(word), vector)
        if not length:
            raise InputError("there are no word vectors")
        return vectors

    def _entries(self) -> Iterator[tuple[str, Any]]:
        if not isinstance(self.vectors, str | PathLike):
            yield from self.vectors.items()
            return
        try:
            with Path(self.vectors).open(encoding="utf-8-sig") as lines:
                for number, line in enumerate(lines):
                    # A word may be a no-break space, which `split()` would take for a separator.
                    word, *numbers = line.strip(" \t\n").replace("\t", " ").split(" ")
                    # word2vec's first line is the number of words and their dimension.
                    is_header = number == 0 and len(numbers) == 1 and word.isdecimal()
                    if word and not is_header:
                        yield word, numbers
        except UnicodeDecodeError as error:
            raise InputError(
                f"{self.vectors} is not UTF-8 text: save the vectors as text, not binary"
            ) from error
