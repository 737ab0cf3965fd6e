"""Tokenizes the corpus in batches, so that memory does not grow with its tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Floats, Mask
from doxa.analysis.corpus import Corpus
from doxa.analysis.settings import Settings
from doxa.text.grammar import function_words
from doxa.text.ko import morphemes
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

Rows = NDArray[np.intp]

#: The models learn from at most so many reviews and bytes. More changes little but the wait.
LEARNED_ROWS, LEARNED_BYTES = 100_000, 25_000_000
#: The other reviews are labelled so many at a time.
BATCH_ROWS, BATCH_BYTES = 100_000, 20_000_000


@dataclass(frozen=True)
class Batch:
    """Rows that can be analyzed, with their tokens and their ratings from -1 to 1."""

    rows: Rows
    tokens: Tokens
    ratings: Floats


class BatchReader:
    """Tokenizes each row once, and notes its language and whether it has any terms."""

    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, settings: Settings) -> None:
        self._corpus, self._tokenizer, self._settings = corpus, tokenizer, settings
        self._is_unread: Mask = corpus.sizes > 0
        self._is_unsupported = np.zeros(len(corpus), dtype=np.bool_)
        self._has_terms = np.zeros(len(corpus), dtype=np.bool_)
        self.languages = np.full(len(corpus), None, dtype=object)
        self.reads_korean = morphemes.is_available()

    def sample(self) -> Batch:
        """The rows to learn from: all that count, or as many as the limits allow."""
        corpus = self._corpus
        rows = np.flatnonzero(self._is_unread & ~corpus.is_duplicate & ~self._is_damaged)
        rows = np.random.default_rng(self._settings.seed).permutation(rows)[:LEARNED_ROWS]
        sizes = corpus.sizes[rows]
        rows = np.sort(rows[np.cumsum(sizes) - sizes < LEARNED_BYTES])
        return self._read(rows, progress=self._settings.progress)

    def rest(self) -> Iterator[Batch]:
        """The rows not read so far. There is always a batch, if only an empty one."""
        rows = np.flatnonzero(self._is_unread)
        fullness = np.maximum(self._corpus.sizes[rows] / BATCH_BYTES, 1 / BATCH_ROWS)
        cuts = np.flatnonzero(np.diff(np.cumsum(fullness) // 1)) + 1
        return (self._read(part, progress=False) for part in np.split(rows, cuts))

    @property
    def share_read(self) -> float:
        """How far through the corpus the batches have got."""
        return 1 - int(self._is_unread.sum()) / max(len(self._corpus), 1)

    def statuses(self) -> NDArray[np.str_]:
        """Each row's status, once all have been read. The first that applies is taken."""
        tests = {
            "damaged": self._is_damaged,
            "blank": self._corpus.sizes == 0,
            "unsupported": self._is_unsupported,
            "duplicate": self._corpus.is_duplicate,
            "no-terms": ~self._has_terms,
        }
        return np.select(list(tests.values()), list(tests), "ok")

    @property
    def _is_damaged(self) -> Mask:
        return self._corpus.reviews.table.damaged

    def _read(self, rows: Rows, *, progress: bool) -> Batch:
        tokens = self._tokenizer.tokenize(
            [self._corpus.texts[row] for row in rows.tolist()],
            analyze_korean=self.reads_korean,
            n_jobs=self._settings.n_jobs,
            progress=progress,
        )
        is_term = tokens.of_kind(Kind.WORD, Kind.EMOJI, Kind.NUMBER)
        is_term &= ~tokens.among(function_words("stop_words"))
        unsupported = ["other"] if self.reads_korean else ["other", "ko"]
        self._is_unread[rows] = False
        self.languages[rows] = tokens.languages
        self._is_unsupported[rows] = np.isin(tokens.languages, unsupported)
        self._has_terms[rows] = np.diff(tokens.documents.keep(is_term[tokens.ids]).bounds) > 0
        kept = np.flatnonzero(self._has_terms[rows] & ~self._is_unsupported[rows])
        if len(kept) < len(rows):
            rows, tokens = rows[kept], tokens.take(kept).compact()
        return Batch(rows, tokens, self._corpus.ratings[rows])
