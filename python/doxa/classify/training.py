"""Fitting a model to a matrix, and learning how it does on rows that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils.extmath import row_norms

from doxa._base.arrays import Floats, Matrix
from doxa.classify.labels import Positions, balance, deal_folds
from doxa.classify.methods import Model, class_scores

_FOLDS = 5
# Each fold costs a fit, so they stop once enough rows are held out, unless fits are still cheap.
_ENOUGH_ROWS = 1_000
_CHEAP_ENTRIES = 1_000_000
_FEWEST_TO_SPLIT = 20


class HeldOut(NamedTuple):
    """For each held-out row: its class scores, how many of its terms were known, and its class."""

    scores: Floats
    n_terms: Positions
    codes: Positions


@dataclass
class Trainer:
    """Fits copies of a model. ``unit_rows`` says that the vectorizer scales rows to one length."""

    model: Model
    imbalance: str | None
    unit_rows: bool
    rng: np.random.Generator
    n_jobs: int | None

    def fit(self, matrix: Matrix, codes: Positions) -> Model:
        """A fitted copy. Classes are evened out here, so held-out rows are never resampled."""
        weights = balance(codes, self.imbalance, self.rng)
        if not (drawn := weights > 0).all():
            matrix, codes, weights = matrix[drawn], codes[drawn], weights[drawn]
        return clone(self.model).fit(matrix, codes, sample_weight=weights)

    def hold_out(self, matrix: Matrix, codes: Positions) -> HeldOut:
        """Score rows with models that were fitted to the others."""
        parts = [HeldOut(np.empty((0, codes.max() + 1)), codes[:0], codes[:0])]
        for train, test in self._splits(matrix, codes):
            known = matrix[train]
            model, unknown = self.fit(known, codes[train]), self._as_new(matrix[test], known)
            n_terms = np.diff(unknown.indptr).astype(np.intp)
            parts.append(HeldOut(class_scores(model, unknown, self.n_jobs), n_terms, codes[test]))
        return HeldOut._make(map(np.concatenate, zip(*parts, strict=True)))

    def _as_new(self, rows: Matrix, known: Matrix) -> Matrix:
        """New texts lose the terms that training never met, so these rows must lose them too."""
        lengths = row_norms(rows)
        rows.data *= (known.sum(axis=0) > 0)[rows.indices]
        rows.eliminate_zeros()
        if self.unit_rows:
            sizes = np.diff(rows.indptr)
            rows.data *= lengths.repeat(sizes) / row_norms(rows).repeat(sizes)
        return rows

    def _splits(self, matrix: Matrix, codes: Positions) -> Iterator[tuple[Positions, Positions]]:
        """Rows to train on and rows to hold out. Copies of a text are never on both sides."""
        if len(codes) < _FEWEST_TO_SPLIT:
            return
        folds = deal_folds(codes, matrix @ self.rng.random(matrix.shape[1]), _FOLDS, self.rng)
        held_out = 0
        for fold in range(_FOLDS):
            # A class with nothing in the other folds stays in training.
            is_held_out = (folds == fold) & np.isin(codes, codes[folds != fold])
            if held_out >= _ENOUGH_ROWS and fold * matrix.nnz > _CHEAP_ENTRIES:
                return
            if is_held_out.any():
                held_out += int(is_held_out.sum())
                yield np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)
