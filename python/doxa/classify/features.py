"""The features of ``TextClassifier``: words, and character n-grams where they help."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.sparse import hstack

from doxa._base.arrays import Matrix
from doxa._base.errors import InputError
from doxa.features.vectorizer import Documents, Vectorizer
from doxa.text.scripts import Script, code_points, scripts_of

# Characters join the words once this share of the words is Chinese or Korean.
_CJK_SHARE = 0.2
# They also do when the mean text has fewer word features than this, as little else then recurs.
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
