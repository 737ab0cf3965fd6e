"""The way back from the weights of a classifier's features to the words of its texts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds, Floats, Matrix, bounds_of
from doxa.features.vectorizer import Vectorizer
from doxa.text.tokens import Tokens


class Explanation(NamedTuple):
    """Why a text gets ``label`` rather than ``rival``.

    ``words`` has the columns word, start, end and weight, in reading order. The weights and
    ``bias`` add up to ln(P(label) / P(rival)).
    """

    label: Any
    rival: Any
    probability: float
    bias: float
    words: pd.DataFrame


class WordWeights(NamedTuple):
    """The words that weigh something, in reading order, with their offsets in their own text."""

    rows: Bounds
    starts: Bounds
    ends: Bounds
    weights: Floats

    def columns(self, texts: Sequence[str]) -> dict[str, Any]:
        """The word, start, end and weight of each."""
        places = zip(self.rows.tolist(), self.starts.tolist(), self.ends.tolist(), strict=True)
        # As objects, since pandas' own strings cannot hold half an emoji.
        words = pd.Series([texts[row][start:end] for row, start, end in places], dtype=object)
        return {"word": words, "start": self.starts, "end": self.ends, "weight": self.weights}


def weigh_words(
    tokens: Tokens, vectorizers: Sequence[Vectorizer], matrix: Matrix, weights: Floats
) -> WordWeights:
    """Share the weight of each entry among the words where it occurs. Each text keeps its total."""
    # Offsets here count through all the texts, as if a space stood after each.
    origins = bounds_of([len(text) + 1 for text in tokens.texts])
    rows, columns, starts, ends = _locate(tokens, vectorizers)
    entry_rows = np.arange(len(tokens)).repeat(np.diff(matrix.indptr))
    width = matrix.shape[1]
    entries = np.searchsorted(entry_rows * width + matrix.indices, rows * width + columns)
    shares = weights[entries] / np.bincount(entries)[entries]

    word_starts, word_ends = _words(tokens, origins)
    # A feature that touches no word, such as a space, goes to the next one, or else the last.
    last_words = np.searchsorted(word_starts, origins[1:]) - 1
    firsts = np.searchsorted(word_ends, origins[rows] + starts, side="right")
    firsts = np.minimum(firsts, last_words[rows])
    sizes = np.maximum(np.searchsorted(word_starts, origins[rows] + ends) - firsts, 1)
    touched = (firsts - bounds_of(sizes)[:-1]).repeat(sizes) + np.arange(sizes.sum())
    totals = np.bincount(touched, (shares / sizes).repeat(sizes)).astype(np.float64)

    kept = np.flatnonzero(totals)
    rows = np.searchsorted(last_words, kept)
    origin = origins[rows]
    return WordWeights(rows, word_starts[kept] - origin, word_ends[kept] - origin, totals[kept])


def _locate(tokens: Tokens, vectorizers: Sequence[Vectorizer]) -> Bounds:
    """The row, column, start and end of each feature, with the vectorizers side by side."""
    places, first_column = [], 0
    for vectorizer in vectorizers:
        found = vectorizer.locate(tokens)
        places.append(found._replace(columns=found.columns + first_column))
        first_column += len(vectorizer.columns_)
    return np.concatenate(places, axis=1, dtype=np.intp)


def _words(tokens: Tokens, origins: Bounds) -> tuple[Bounds, Bounds]:
    """Where the words start and end. A text without tokens is one word."""
    bare = np.flatnonzero(np.diff(tokens.bounds) == 0)
    starts = np.insert(origins[tokens.rows] + tokens.starts, tokens.bounds[bare], origins[bare])
    ends = np.insert(origins[tokens.rows] + tokens.ends, tokens.bounds[bare], origins[bare + 1] - 1)
    # Korean morphemes that share a syllable count as one word.
    reach = np.maximum.accumulate(ends)
    is_first = np.append(True, starts[1:] >= reach[:-1])
    return starts[is_first], reach[np.append(is_first[1:], True)]


def strongest_words(words: pd.DataFrame, n_texts: int, n: int) -> list[dict[str, float]]:
    """For each text, the ``n`` words that did most for its label, and their summed weights."""
    codes, spellings = pd.factorize(words["word"].to_numpy())
    pairs, groups = np.unique(words["row"].to_numpy() * len(spellings) + codes, return_inverse=True)
    rows, codes = np.divmod(pairs, len(spellings))
    totals = np.bincount(groups, words["weight"])
    order = np.lexsort((-totals, rows))
    best = order[(np.arange(len(rows)) - np.searchsorted(rows, rows) < n) & (totals[order] > 0)]
    strongest: list[dict[str, float]] = [{} for _ in range(n_texts)]
    for row, word, total in zip(rows[best], spellings[codes[best]], totals[best], strict=True):
        strongest[row][word] = float(total)
    return strongest
