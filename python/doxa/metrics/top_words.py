"""Coherence: whether a topic's top words occur together in a reference corpus.

UMass is from Mimno et al. 2011, NPMI from Bouma 2009, and C_V from Röder et al. 2015.
"""

import warnings
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import Any

import numpy as np

from doxa import _core
from doxa._base.arrays import Floats, MatrixLike, Ragged, bounds_of, to_csr
from doxa._base.checks import check_choice, check_integer
from doxa._base.errors import InputError
from doxa._base.run import running

_WHOLE_DOCUMENT = 2**31 - 1
_WINDOWS = {"umass": _WHOLE_DOCUMENT, "npmi": 10, "c_v": 110}
_EPSILON = 1e-12


def coherence(
    topics: Iterable[Iterable[Any]],
    documents: MatrixLike,
    measure: str = "npmi",
    *,
    window: int | None = None,
    like_gensim: bool = False,
    n_jobs: int | None = -1,
) -> float:
    """The mean coherence of topics. Higher is better.

    Parameters
    ----------
    topics : list of lists
        Each topic's top words, most probable first; column numbers if ``documents`` is a matrix.
        A word that the documents lack is dropped, with a warning. A topic left with fewer than two
        words gets the measure's lowest score.
    documents : list of token lists, or matrix of shape (n_documents, n_words)
        The reference corpus. A matrix has no word order, so each of its rows is one window.
    measure : {"npmi", "umass", "c_v"}, default="npmi"
    window : int, optional
        Tokens in a sliding window: by default 10 for NPMI, 110 for C_V, the document for UMass.
    like_gensim : bool, default=False
        Give gensim's values. Its UMass is a mean over pairs with no added count, and its windows
        lose a word when any one of the word's tokens slides out.

    Examples
    --------
    >>> documents = [text.split() for text in ["a b", "a b c", "a c", "b d", "a b", "d"]]
    >>> round(coherence([["a", "b", "c"]], documents), 6)
    0.126146
    """
    scores = topic_coherences(
        topics, documents, measure, window=window, like_gensim=like_gensim, n_jobs=n_jobs
    )
    return float(scores.mean())


def topic_coherences(
    topics: Iterable[Iterable[Any]],
    documents: MatrixLike,
    measure: str = "npmi",
    *,
    window: int | None = None,
    like_gensim: bool = False,
    n_jobs: int | None = -1,
) -> Floats:
    """As :func:`coherence`, for each topic."""
    check_choice("measure", measure, _WINDOWS)
    top_words = [list(dict.fromkeys(words)) for words in _word_lists("topics", topics)]
    ids = {word: id_ for id_, word in enumerate(dict.fromkeys(chain.from_iterable(top_words)))}
    if getattr(documents, "ndim", 1) == 2:
        if window is not None:
            raise InputError("a matrix has no word order: give token lists to use a window")
        corpus, window = _from_matrix(documents, ids), _WHOLE_DOCUMENT
    else:
        corpus = _from_lists(_word_lists("documents", documents), ids)
        window = _WINDOWS[measure] if window is None else check_integer("window", window)
    if not top_words or len(corpus.bounds) == 1:
        raise InputError("coherence needs at least one topic and one document")

    with running("Scoring topics", n_jobs) as run:
        cells = _core.topics.count_windows(
            corpus, _from_lists(top_words, ids), len(ids), window, like_gensim, run
        )
    n_windows = int(np.maximum(np.diff(corpus.bounds) - window + 1, 1).sum())
    tables = np.split(cells / n_windows, np.cumsum([len(words) ** 2 for words in top_words])[:-1])
    scores, missing = [], []
    for words, table in zip(top_words, tables, strict=True):
        joint = table.reshape(len(words), len(words))
        occurs = joint.diagonal() > 0
        missing += [str(word) for word, found in zip(words, occurs, strict=True) if not found]
        joint = joint[np.ix_(occurs, occurs)]
        if measure == "umass":
            scores.append(_umass(joint, len(words), n_windows, like_gensim))
        else:
            scores.append(_npmi(joint) if measure == "npmi" else _c_v(joint))
    if missing:
        listed = ", ".join(list(dict.fromkeys(missing))[:10])
        warnings.warn(f"left out top words that the documents lack, such as {listed}", stacklevel=2)
    return np.array(scores)


def _word_lists(name: str, given: Iterable[Any]) -> list[list[Any]]:
    rows = list(given)
    if set(map(type, rows)) == {list}:
        return rows
    if any(type(row) is str or not hasattr(row, "__iter__") for row in rows):
        raise InputError(f"{name} must be lists of words, such as doxa.Tokenizer makes of texts")
    return list(map(list, rows))


def _from_lists(rows: list[list[Any]], ids: dict[Hashable, int]) -> Ragged:
    return Ragged(bounds_of(list(map(len, rows))), _core.topics.number_words(rows, ids))


def _from_matrix(matrix: MatrixLike, ids: dict[Any, int]) -> Ragged:
    (bounds, columns), values, n_columns = to_csr(matrix, np.float64)
    if not np.isfinite(values).all():
        raise InputError("the documents' counts must be finite")
    id_of_column = np.full(n_columns, -1, dtype=np.int32)
    for column, id_ in ids.items():
        id_of_column[check_integer("a top column", column, at_least=0, at_most=n_columns - 1)] = id_
    return Ragged(bounds, np.where(values != 0, id_of_column[columns], np.int32(-1)))


def _umass(joint: Floats, n_listed: int, n_windows: int, like_gensim: bool) -> float:
    smoothing = _EPSILON if like_gensim else 1 / n_windows
    if len(joint) < 2:
        logs = np.full(max(n_listed * (n_listed - 1) // 2, 1), np.log(smoothing))
    else:
        logs = np.log((joint + smoothing) / joint.diagonal())[np.tril_indices_from(joint, -1)]
    return float(logs.mean() if like_gensim else logs.sum())


def _pairwise_npmi(joint: Floats) -> Floats:
    log_joint, log_single = np.log(joint + _EPSILON), np.log(joint.diagonal())
    pmi = log_joint - log_single - log_single[:, None]
    # The formula gives -1 for words that are in every window, though they could not agree more.
    return np.where(joint == 1, 1, pmi / -log_joint)


def _npmi(joint: Floats) -> float:
    if len(joint) < 2:
        return -1.0
    return float(_pairwise_npmi(joint)[np.tril_indices_from(joint, -1)].mean())


def _c_v(joint: Floats) -> float:
    if len(joint) < 2:
        return -1.0
    vectors = _pairwise_npmi(joint)
    whole = vectors.sum(axis=0)
    norms = np.linalg.norm(vectors, axis=1) * np.linalg.norm(whole)
    return float(np.mean(vectors @ whole / np.maximum(norms, _EPSILON)))
