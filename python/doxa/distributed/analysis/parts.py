"""Labelling one piece, and writing its part of the long tables."""

import gc
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from doxa._base.files import staged_file
from doxa.analysis.job import analyze_corpus
from doxa.analysis.model import AnalysisModel
from doxa.analysis.settings import Settings
from doxa.distributed.analysis.layout import Layout
from doxa.distributed.analysis.repeats import Repeats
from doxa.distributed.analysis.spool import Piece
from doxa.distributed.analysis.totals import Tallies, tally
from doxa.distributed.connection import ClusterError
from doxa.tables import with_results
from doxa.tables.table import DAMAGED_COLUMN
from doxa.text.ko import morphemes

#: The tables that grow with the input. Each is a folder of Parquet files.
LONG_TABLES = ("rows", "mentions", "passages")
PART_NAME = re.compile(r"part-\d{6,}\.parquet")


@dataclass(frozen=True)
class Labeller:
    """A piece's files are named by its number, so a second attempt replaces the first."""

    model: AnalysisModel
    settings: Settings
    layout: Layout
    repeats: Repeats
    folder: Path
    reads_korean: bool

    def label(self, number: int, piece: Piece, first: int) -> Tallies:
        """Write the parts, unless an earlier run has, and return the piece's sums."""
        done = self.folder / "tallies" / f"{number}.json"
        parts = (self.folder / table / part_name(number) for table in LONG_TABLES)
        if not all(path.exists() for path in (done, *parts)):
            tallies = self._write(part_name(number), piece, first)
            # Dask pauses a worker by what its process holds, freed or not.
            gc.collect()
            pa.default_memory_pool().release_unused()
            with staged_file(done) as scratch:
                scratch.write_text(
                    json.dumps({name: [*own.items()] for name, own in tallies.items()})
                )
        saved = json.loads(done.read_text())
        return {name: Counter({tuple(key): n for key, n in own}) for name, own in saved.items()}

    def _write(self, name: str, piece: Piece, first: int) -> Tallies:
        cells = piece.cells(self.layout.schema)
        corpus = self.layout.corpus(cells)
        corpus.is_duplicate = self.repeats.among(first, piece.n_rows)
        part = analyze_corpus(corpus, self.model, self.settings)
        has_korean = (part.contents.reviews["language"] == "ko").any()
        if has_korean and self.reads_korean and not morphemes.is_available():
            raise ClusterError(f"a worker cannot read Korean. {morphemes.INSTALL_HINT}")

        # The input's own columns keep the types that they were read with.
        rows = cells.drop_columns(DAMAGED_COLUMN)
        ours = with_results(part.rows, {"row": part.rows.index + first}).iloc[:, rows.num_columns :]
        for column, values in _typed(ours).items():
            rows = rows.append_column(column, values)
        spans = (
            own.assign(row=own["row"].astype(int) + first) for own in (part.mentions, part.passages)
        )
        for table, content in zip(
            LONG_TABLES, [rows, *(pa.table(_typed(own)) for own in spans)], strict=True
        ):
            with staged_file(self.folder / table / name) as scratch:
                parquet.write_table(content, scratch)
        return tally(part)


def part_name(number: int) -> str:
    """Names sort in the order of the rows."""
    return f"part-{number:06}.parquet"


def _typed(frame: pd.DataFrame) -> dict[str, pa.Array]:
    """Types that do not depend on what the piece holds, so that all parts have one schema."""
    columns = {}
    for name, column in frame.items():
        if column.dtype.kind in "iuf":
            kind = pa.float64() if column.dtype.kind == "f" else pa.int64()
        else:
            column = column.astype(object)
            is_list = len(column) and isinstance(column.iloc[0], list)
            kind = pa.list_(pa.string()) if is_list else pa.string()
        columns[str(name)] = pa.array(column, from_pandas=True).cast(kind)
    return columns
