"""The features of ``TextClassifier``, and the way back from them to the words of a text."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import hstack

from doxa._base.arrays import Floats, Indices, Matrix
from doxa._base.errors import InputError
from doxa.features.vectorizer import Documents, Vectorizer
from doxa.text.scripts import Script, code_points, scripts_of

# Characters join the words once this share of the words is Chinese or Korean.
_CJK_SHARE = 0.2
# They also do when the average text has fewer features than this, as little else then recurs.
_SHORT = 100
_WORD_OPTIONS = ("stop_words", "terms", "reduce", "mark_negation", "phrases")


def fit_features(
    documents: Documents, options: Mapping[str, Any], characters: bool | str
) -> tuple[list[Vectorizer], Matrix]:
    """A vectorizer of words, perhaps one of characters too, and the matrix of both."""
    if strangers := options.keys() - Vectorizer().get_params():
        raise InputError(f"features must be options of Vectorizer, got {min(strangers)!r}")
    vectorizers = [Vectorizer(**options)]
    blocks = [vectorizers[0].fit_transform(documents)]
    is_cjk = _is_cjk(vectorizers[0])
    is_short = blocks[0].nnz < _SHORT * blocks[0].shape[0]
    wanted = (is_cjk or is_short) if characters == "auto" else characters
    if wanted and vectorizers[0].analyzer == "word":
        shared = {name: value for name, value in options.items() if name not in _WORD_OPTIONS}
        shared |= {"analyzer": "char", "ngram_range": (1, 3) if is_cjk else (5, 5)}
        vectorizer = Vectorizer(**shared)
        # The options have passed for words, so a refusal means the texts are too short for these.
        with suppress(InputError):
            blocks.append(vectorizer.fit_transform(documents))
            vectorizers.append(vectorizer)
    return vectorizers, side_by_side(blocks)


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    """The columns of every block."""
    return blocks[0] if len(blocks) == 1 else hstack(blocks, format="csr")


def _is_cjk(vectorizer: Vectorizer) -> bool:
    columns = vectorizer.columns_
    scripts = scripts_of(code_points("".join([term[0] for term in columns.terms])))
    is_cjk = np.isin(scripts, (Script.HAN, Script.HANGUL))[columns.ngrams[:, 0]]
    return bool(np.average(is_cjk, weights=vectorizer.document_counts_) >= _CJK_SHARE)


def weigh_words(
    text: str, vectorizers: Sequence[Vectorizer], columns: Indices, weights: Floats
) -> pd.DataFrame:
    """Share the weight of each column among the words where it occurs. The total is kept."""
    places, first_column = [np.empty((0, 3), dtype=np.intp)], 0
    for vectorizer in vectorizers:
        found = vectorizer.locate([text])
        places.append(np.column_stack([found.columns + first_column, found.starts, found.ends]))
        first_column += len(vectorizer.columns_)
    found_columns, starts, ends = np.concatenate(places).T
    entries = np.searchsorted(columns, found_columns)
    shares = weights[entries] / np.bincount(entries)[entries]

    word_starts, word_ends = _words(vectorizers[0], text)
    # A feature that touches no word, such as a space, goes to the next one.
    firsts = np.searchsorted(word_ends, starts, side="right").clip(max=len(word_ends) - 1)
    stops = np.maximum(np.searchsorted(word_starts, ends), firsts + 1)
    totals = np.zeros(len(word_starts))
    for first, stop, share in zip(firsts.tolist(), stops.tolist(), shares.tolist(), strict=True):
        totals[first:stop] += share / (stop - first)
    # As objects, since pandas' own strings cannot hold half an emoji.
    words = pd.Series([text[a:b] for a, b in zip(word_starts, word_ends, strict=True)], dtype="O")
    frame = pd.DataFrame({"word": words, "start": word_starts, "end": word_ends, "weight": totals})
    return frame.iloc[np.flatnonzero(totals)].reset_index(drop=True)


def _words(vectorizer: Vectorizer, text: str) -> tuple[Indices, Indices]:
    """Where the words start and end. Korean morphemes that share a syllable count as one word."""
    tokens = vectorizer.tokenizer_.tokenize([text], n_jobs=1)
    if not len(tokens.ids):
        return np.zeros(1, dtype=np.int32), np.full(1, len(text), dtype=np.int32)
    reach = np.maximum.accumulate(tokens.ends)
    is_first = np.r_[True, tokens.starts[1:] >= reach[:-1]]
    return tokens.starts[is_first], reach[np.r_[is_first[1:], True]]
