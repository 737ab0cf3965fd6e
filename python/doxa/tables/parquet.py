"""Parquet, whose columns keep the types that they were saved with."""

import os
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import pyarrow as pa

from doxa._base import limits
from doxa.tables.cells import in_one_array
from doxa.tables.lines import as_file
from doxa.tables.pieces import Piece
from doxa.tables.source import Source

PARQUET_MAGIC = b"PAR1"
PIECE_ROWS = 1000


def read_parquet(source: Source) -> Iterator[Piece]:
    """Read every column but a nameless index, with the fields of a struct as columns."""
    from pyarrow.parquet import ParquetFile

    content = pa.OSFile(os.fsencode(source.file)) if source.file else as_file(source.read())
    with content, ParquetFile(content, buffer_size=2**20, pre_buffer=False) as file:
        about, size, ranges = file.metadata, 0, _named_ranges(file.schema_arrow)
        if source.is_whole:
            limits.ROWS.check(about.num_rows, source.name)
            groups = map(about.row_group, range(about.num_row_groups))
            limits.UNPACKED_BYTES.check(sum(group.total_byte_size for group in groups), source.name)
        for batch in file.iter_batches(PIECE_ROWS):
            # A value that repeats is stored once, so the true size shows only as the rows are read.
            size = batch.nbytes + (size if source.is_whole else 0)
            limits.UNPACKED_BYTES.check(size, source.name)
            batch.validate(full=True)
            cells = pa.table(batch).flatten()
            kept = cells.select(
                [
                    at
                    for at, name in enumerate(cells.column_names)
                    if not name.startswith("__index_")
                ]
            )
            for name, numbers in ranges.items():
                kept = kept.add_column(0, name, pa.array(islice(numbers, len(batch)), pa.int64()))
            columns = list(map(in_one_array, kept.columns))
            yield Piece(kept.column_names, columns, np.zeros(len(batch), bool), has_types=True)


def _named_ranges(schema: pa.Schema) -> dict[str, Iterator[int]]:
    """pandas stores an index of consecutive ids as its first and step, and not as a column."""
    try:
        return {
            index["name"]: count(int(index["start"]), int(index["step"]))
            for index in schema.pandas_metadata["index_columns"]
            if isinstance(index, dict) and isinstance(index["name"], str)
        }
    except (KeyError, TypeError, ValueError):  # Not from pandas, or its note is damaged.
        return {}
