"""Joins models that were trained apart, on different documents (Newman et al. 2009)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, issparse, vstack
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import MatrixLike
from doxa._base.errors import InputError
from doxa.topics.base import Positions
from doxa.topics.lda import LDA


def match_topics(reference: MatrixLike, topics: MatrixLike) -> Positions:
    """The order of ``topics`` that lines its rows up with ``reference``, by total cosine.

    Examples
    --------
    >>> match_topics([[8, 2, 0], [0, 3, 7]], [[1, 2, 6], [9, 1, 1]]).tolist()
    [1, 0]
    """
    if np.shape(reference) != np.shape(topics):
        raise InputError(
            "only equal numbers of topics over one vocabulary can be matched, "
            f"got shapes {np.shape(reference)} and {np.shape(topics)}"
        )
    return linear_sum_assignment(cosine_similarity(reference, topics), maximize=True)[1]


def merge_models(models: Sequence[LDA]) -> LDA:
    """One model from Gibbs models of shards that share a vocabulary.

    Each model's topics are matched with the sum of those before it, renumbered, and added. The
    result has the first model's parameters, and all the documents in the order of the models.
    With ``warm_start`` it can go on training on them.
    """
    for model in models:
        check_is_fitted(model)
    if not models or not all(issparse(model.word_counts_) for model in models):
        raise InputError("merge_models needs one or more models fitted by Gibbs sampling")
    words: Any = csr_array(models[0].word_counts_.shape, dtype=np.int64)
    documents, assignments, alphas = [], [], []
    for model in models:
        order = (
            match_topics(words.T, model.word_counts_.T) if words.nnz else np.arange(model.n_topics_)
        )
        words += model.word_counts_[:, order]
        documents.append(csr_array(model.document_counts_[:, order]))
        assignments.append(order.argsort().astype(np.uint16)[model.assignments_])
        alphas.append(model.alpha_[order])

    merged: LDA = clone(models[0])
    merged.n_features_in_ = models[0].n_features_in_
    merged.n_iter_ = max(model.n_iter_ for model in models)
    merged.alpha_ = np.mean(alphas, axis=0)
    merged.eta_ = float(np.mean([model.eta_ for model in models]))
    merged.assignments_ = np.concatenate(assignments)
    merged.document_counts_, merged.word_counts_ = vstack(documents, format="csr"), words
    return merged
