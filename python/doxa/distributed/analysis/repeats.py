"""Duplicates across pieces, from hashes that no one process has to hold.

Each piece's hashes are sorted on disk. A task takes one range of hashes from every piece, and
lists the rows that repeat an earlier one. Each piece then looks up its own rows in those lists.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from doxa._base.arrays import Mask
from doxa._base.files import staged_file
from doxa.analysis.corpus import Corpus
from doxa.analysis.duplicates import are_long, compare_rows, with_short_duplicates
from doxa.distributed.analysis.layout import Layout
from doxa.distributed.analysis.spool import Piece, Spool
from doxa.distributed.tasks import Job, finish, finish_each
from doxa.tables.cells import column_text

#: The rows whose hashes one task compares.
RANGE_ROWS = 2_000_000
# Long reviews are compared by their text and facts, and all rows by their cells.
_KINDS = ("reviews", "rows")


@dataclass(frozen=True)
class Repeats:
    """The lists of repeated rows in a folder."""

    folder: Path
    n_ranges: int
    has_identifier: bool

    @classmethod
    def find(cls, spool: Spool, layout: Layout, sample: Corpus, progress: bool) -> Self:
        """Have the workers write the lists, beside the pieces."""
        has_identifier = compare_rows(sample.texts, sample.reviews.table.frame)[1]
        found = cls(spool.pieces[0].path.parent, len(spool) // RANGE_ROWS + 1, has_identifier)
        job = Job(found._hash_piece, layout)
        tasks = [job.on(*pair) for pair in zip(spool.pieces, spool.firsts, strict=True)]
        list(finish_each(tasks, "Finding duplicates", progress))
        job = Job(found._compare_range, spool.firsts)
        finish([job.on(kind, number) for kind in _KINDS for number in range(found.n_ranges)])
        return found

    def among(self, first: int, n_rows: int) -> Mask:
        """Which of some consecutive rows are duplicates."""
        masks = np.zeros((len(_KINDS), n_rows), dtype=np.bool_)
        for mask, kind in zip(masks, _KINDS, strict=True):
            for number in range(self.n_ranges):
                rows = np.load(self._path(kind, "repeats", number), mmap_mode="r")
                mask[rows[slice(*rows.searchsorted([first, first + n_rows]))] - first] = True
        return with_short_duplicates(masks[0], masks[1], self.has_identifier)

    def _hash_piece(self, layout: Layout, piece: Piece, first: int) -> None:
        corpus = layout.corpus(piece.cells(layout.schema))
        facts = corpus.facts.astype(object).assign(text=pd.Series(corpus.texts, dtype=object))
        tables = facts[are_long(corpus.sizes, corpus.facts)], corpus.reviews.table.frame
        for kind, table in zip(_KINDS, tables, strict=True):
            hashes, rows = _hashes(table), table.index.to_numpy(np.uint64) + np.uint64(first)
            order = np.argsort(hashes, kind="stable")
            _save(self._path(kind, "hashes", first), np.stack([hashes[order], rows[order]]))

    def _compare_range(self, firsts: list[int], kind: str, number: int) -> None:
        low, high = (np.uint64(2**64 * (number + end) // self.n_ranges - end) for end in (0, 1))
        parts = []
        for first in firsts:
            own = np.load(self._path(kind, "hashes", first), mmap_mode="r")
            parts.append(
                np.array(own[:, own[0].searchsorted(low) : own[0].searchsorted(high, "right")])
            )
        hashes, rows = np.hstack(parts)
        repeats = rows[pd.Series(hashes).duplicated().to_numpy()].astype(np.int64)
        _save(self._path(kind, "repeats", number), np.sort(repeats))

    def _path(self, kind: str, content: str, number: int) -> Path:
        return self.folder / f"{kind}-{content}-{number}.npy"


def _hashes(table: pd.DataFrame) -> NDArray[np.uint64]:
    """Cells are hashed as text, since pandas types a column by what its piece happens to hold."""
    texts = {at: column_text(column) for at, (_, column) in enumerate(table.items())}
    cells = pd.DataFrame(texts, dtype=object)
    return np.asarray(pd.util.hash_pandas_object(cells, index=False, categorize=False), np.uint64)


def _save(path: Path, array: NDArray[Any]) -> None:
    with staged_file(path) as scratch:
        np.save(scratch, array)
