"""Aspect classes learned from labelled sentences (Blair-Goldensohn et al. 2008).

They catch what is never named: "we waited an hour" is about service.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from doxa._base.arrays import Floats, Mask, Matrix
from doxa._base.errors import InputError
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.positions import NONE
from doxa.aspects.reading.reader import Reading
from doxa.features.vectorizer import Vectorizer

OTHER = "other"
#: A class name, or the names of all the classes of one text.
ClassLabels = Iterable[str | Iterable[str]]
#: With this C and this slope, F1 and log loss are about those of a logistic regression, whose
#: solvers take three times as long.
_COST, _LOG_ODDS_AT_MARGIN = 0.3, 4
#: Beside TF-IDF rows of unit length.
_CONCEPT_WEIGHT = 0.3


@dataclass(frozen=True, eq=False)
class Classes:
    """A linear SVM for each class, over words, characters and the built-in concepts."""

    names: list[str]
    vectorizers: list[Vectorizer]
    concepts: list[str]
    #: Log odds: a row for each feature, and a last row of intercepts.
    weights: Floats

    @classmethod
    def train(cls, reading: Reading, labels: ClassLabels, n_jobs: int | None) -> Self:
        sets = _label_sets(labels, len(reading))
        names = sorted(set().union(*sets) - {OTHER})
        if not names:
            raise InputError(f"the labels must name at least one class besides {OTHER!r}")
        tfidf = partial(Vectorizer, weighting="tfidf", sublinear_tf=True, n_jobs=n_jobs)
        vectorizers = [
            tfidf(ngram_range=(1, 2), reduce="stem", punctuation=True),
            tfidf(ngram_range=(2, 5), analyzer="char"),
        ]
        keys = list(builtin.concepts())
        blocks = [vectorizer.fit_transform(reading.words.typed) for vectorizer in vectorizers]
        features = _with_concepts(blocks, reading, keys)
        members = np.array([[name in found for found in sets] for name in names])
        if (is_universal := members.all(axis=1)).any():
            name = names[is_universal.argmax()]
            raise InputError(f"every text is labelled {name!r}, so nothing tells that class apart")
        return cls(names, vectorizers, keys, np.column_stack(list(_fit_each(features, members))))

    def probabilities(self, reading: Reading) -> Floats:
        blocks = [vectorizer.transform(reading.words.typed) for vectorizer in self.vectorizers]
        features = _with_concepts(blocks, reading, self.concepts)
        return np.asarray(expit(features @ self.weights[:-1] + self.weights[-1]))


def _fit_each(features: Matrix, members: Mask) -> Iterator[Floats]:
    """The weights of each class, whose texts are a row of ``members``."""
    from sklearn.svm import LinearSVC  # Slow to import, and only training needs it.

    scaled = features.copy()
    scaled.data[:] = 1
    holders = scaled.sum(axis=0)
    for is_member, own in zip(members, members @ scaled, strict=True):
        # Features that tell the class apart are regularized less (Wang and Manning 2012).
        inside, outside = own + 1, holders - own + 1
        scales = np.sqrt(np.abs(np.log(inside / inside.sum() / (outside / outside.sum()))))
        np.multiply(features.data, scales.take(features.indices), out=scaled.data)
        # The tolerance is LIBLINEAR's own default for this solver.
        svm = LinearSVC(C=_COST, dual=True, tol=0.1, class_weight="balanced", random_state=0)
        svm.fit(scaled, is_member)
        yield _LOG_ODDS_AT_MARGIN * np.append(svm.coef_[0] * scales, svm.intercept_)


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


def _with_concepts(blocks: list[Matrix], reading: Reading, keys: list[str]) -> Matrix:
    """The blocks side by side, and a column for each concept that a text names or implies."""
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
    concepts = sparse.csr_array(has_concept * _CONCEPT_WEIGHT)
    features: Matrix = sparse.hstack([*blocks, concepts], format="csr")
    return features
