"""Aspect classes learned from labelled sentences (Blair-Goldensohn et al. 2008).

They catch what is never named: "we waited an hour" is about service.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from doxa._base.arrays import Floats, Matrix
from doxa._base.errors import InputError
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.positions import NONE
from doxa.aspects.reading.reader import Reading
from doxa.features.vectorizer import Vectorizer

OTHER = "other"
#: A class name, or the names of all the classes of one text.
ClassLabels = Iterable[str | Iterable[str]]
_INVERSE_REGULARIZATION = 10
#: Beside TF-IDF rows of unit length.
_CONCEPT_WEIGHT = 0.3


@dataclass(frozen=True, eq=False)
class Classes:
    """A logistic regression for each class, over words, characters and the built-in concepts."""

    names: list[str]
    vectorizers: list[Vectorizer]
    concepts: list[str]
    #: A row for each feature, and a last row of intercepts.
    weights: Floats

    @classmethod
    def train(cls, reading: Reading, labels: ClassLabels) -> Self:
        from sklearn.linear_model import LogisticRegression

        sets = _label_sets(labels, len(reading))
        names = sorted(set().union(*sets) - {OTHER})
        if not names:
            raise InputError(f"the labels must name at least one class besides {OTHER!r}")
        vectorizers = [
            Vectorizer(
                weighting="tfidf",
                sublinear_tf=True,
                ngram_range=(1, 2),
                reduce="stem",
                punctuation=True,
            ),
            Vectorizer(weighting="tfidf", sublinear_tf=True, ngram_range=(2, 5), analyzer="char"),
        ]
        for vectorizer in vectorizers:
            vectorizer.fit(reading.words.typed)
        features = _features(reading, vectorizers, list(builtin.concepts()))
        weights = np.zeros((features.shape[1] + 1, len(names)))
        for number, name in enumerate(names):
            is_member = np.array([name in found for found in sets])
            if is_member.all():
                raise InputError(
                    f"every text is labelled {name!r}, so nothing tells that class apart"
                )
            # Features that tell the class apart are regularized less (Wang and Manning 2012).
            inside, outside = (
                rows @ (features > 0).astype(np.float64) + 1 for rows in (is_member, ~is_member)
            )
            scales = np.sqrt(np.abs(np.log(inside / inside.sum() / (outside / outside.sum()))))
            model = LogisticRegression(
                C=_INVERSE_REGULARIZATION,
                solver="liblinear",
                dual=True,
                class_weight="balanced",
                max_iter=1000,
                random_state=0,
            ).fit(features @ sparse.diags_array(scales), is_member)
            weights[:, number] = np.append(model.coef_[0] * scales, model.intercept_)
        return cls(names, vectorizers, list(builtin.concepts()), weights)

    def probabilities(self, reading: Reading) -> Floats:
        features = _features(reading, self.vectorizers, self.concepts)
        return np.asarray(expit(features @ self.weights[:-1] + self.weights[-1]))


def _label_sets(labels: ClassLabels, n_texts: int) -> list[set[str]]:
    sets = []
    for row, label in enumerate(labels):
        found = (
            [label] if isinstance(label, str) or not isinstance(label, Iterable) else list(label)
        )
        if not all(isinstance(name, str) for name in found):
            raise InputError(f"label {row} must be a class name or a list of them, got {label!r}")
        sets.append({str(name) for name in found if name})
    if len(sets) != n_texts:
        raise InputError(f"there are {n_texts} texts but {len(sets)} labels")
    return sets


def _features(reading: Reading, vectorizers: list[Vectorizer], keys: list[str]) -> Matrix:
    things, opinions, tokens = reading.things, reading.opinions, reading.words.typed
    # A later release may list other concepts than those that a saved model was trained with.
    columns = np.array([keys.index(key) if key in keys else NONE for key in builtin.concepts()])
    is_implied = (opinions.roles != Role.MEASURE) & (opinions.meanings != NONE)
    is_listed = things.concepts != NONE
    firsts = np.concatenate([things.firsts[is_listed], opinions.firsts[is_implied]])
    found = columns[np.concatenate([things.concepts[is_listed], opinions.meanings[is_implied]])]
    has_concept = np.zeros((len(reading), len(keys) + 1), dtype=np.bool_)
    has_concept[tokens.rows[firsts], found] = True
    # The last column is for any aspect at all, since a text with none is mostly "other".
    has_concept[tokens.rows[things.firsts[things.is_aspect]], -1] = True
    blocks = [vectorizer.transform(tokens) for vectorizer in vectorizers]
    blocks.append(sparse.csr_array(has_concept * _CONCEPT_WEIGHT))
    features: Matrix = sparse.hstack(blocks, format="csr")
    return features
