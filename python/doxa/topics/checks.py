"""Checks of what topic models are given."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from doxa._base import limits
from doxa._base.arrays import Csr, Floats, MatrixLike, to_csr
from doxa._base.checks import check_integer, check_number
from doxa._base.errors import InputError
from doxa._base.matrices import check_data

MAX_TOPICS = 2**16 - 1
# Within these limits, no weight of a draw overflows or vanishes in single precision.
MIN_PRIOR, MAX_PRIOR = 1e-8, 1e6
MAX_COUNT = 2**31 - 1
NO_WORDS = "the documents hold no words, so there are no topics to find"


def check_matrix(model: BaseEstimator, X: MatrixLike, *, fitting: bool) -> Csr:
    """A finite matrix, with words to learn from or with the columns that the model knows."""
    try:
        X = check_data(model, X, reset=fitting, ensure_min_samples=int(fitting))
    except ValueError as error:
        raise InputError(_first_line(error)) from error
    matrix = to_csr(X, X.dtype)
    if fitting and not matrix.values.any():
        raise InputError(NO_WORDS)
    return matrix


def check_counts(model: BaseEstimator, X: MatrixLike, *, fitting: bool) -> Csr:
    """As :func:`check_matrix`, with no negative value."""
    matrix = check_matrix(model, X, fitting=fitting)
    if (lowest := matrix.values.min(initial=0)) < 0:
        raise InputError(f"Negative values in data cannot be word counts, got {lowest:g}")
    if (highest := matrix.values.max(initial=0)) > MAX_COUNT:
        raise InputError(f"a word count must be at most {MAX_COUNT:,}, got {highest:g}")
    return matrix


def whole_counts(counts: Csr) -> Csr:
    """The counts as the sampler takes them."""
    if counts.values.dtype == np.int32:
        return counts._replace(values=counts.values.view(np.uint32))
    whole = counts.values.astype(np.uint32)
    if (differs := whole != counts.values).any():
        raise InputError(
            f"Gibbs sampling needs whole counts, got {counts.values[differs.argmax()]:g}: "
            "count the words without weighting, or use method='variational'"
        )
    return counts._replace(values=whole)


def real_counts(counts: Csr) -> Csr:
    """The counts as the steps of EM take them."""
    return counts._replace(values=counts.values.astype(np.float32, copy=False))


def check_topics(n_topics: object, counts: Csr) -> int:
    """A number of topics that the documents can fill."""
    n_topics = check_integer("n_topics", n_topics, at_most=MAX_TOPICS)
    if n_topics > counts.n_rows:
        raise InputError(
            f"n_topics must be at most the number of documents, n_samples={counts.n_rows}, "
            f"got {n_topics}"
        )
    return n_topics


def check_memory(n_topics: int, counts: Csr, bytes_per_cell: int) -> None:
    """Refuse at once a model whose tables the system would not grant."""
    limits.check_model(n_topics, "topics", counts.n_columns)
    needed = n_topics * (counts.n_rows + counts.n_columns) * bytes_per_cell
    try:
        np.empty(needed, dtype=np.uint8)  # Reserved but never touched, which costs nothing.
    except MemoryError:
        raise InputError(
            f"{n_topics:,} topics would need {needed / 1e9:,.1f} GB of memory, "
            "which is not available"
        ) from None


def check_prior(name: str, value: object) -> float:
    """One pseudo-count."""
    return check_number(name, value, at_least=MIN_PRIOR, at_most=MAX_PRIOR)


def check_alpha(alpha: ArrayLike, n_topics: int) -> Floats:
    """A pseudo-count for each topic, from one number or from one a topic."""
    values = np.asarray(alpha, dtype=object)
    if values.shape not in ((), (n_topics,)):
        raise InputError(f"alpha must be one number or {n_topics} of them, got {values.size}")
    return np.full(n_topics, [check_prior("alpha", value) for value in values.flat])


def check_vocabulary(vocabulary: Iterable[str], n_words: int) -> list[str]:
    """The words in column order, from a list of them or a mapping from word to column."""
    words = list(vocabulary)
    if isinstance(vocabulary, Mapping):
        words.sort(key=vocabulary.__getitem__)
    if len(words) != n_words:
        raise InputError(f"the vocabulary has {len(words)} words, but there are {n_words} columns")
    return [str(word) for word in words]


def _first_line(error: ValueError) -> str:
    """scikit-learn follows its verdict with the whole array, or with advice on imputing."""
    message = str(error)
    if message.startswith(("Input X contains", "Complex")):
        return message.partition("\n")[0]
    if message.startswith(("could not convert", "dtype='numeric'")) or "array=['" in message:
        return "topic models take a matrix of word counts: pass the texts through doxa.Vectorizer"
    return message
