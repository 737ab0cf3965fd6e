"""Parquet, whose columns keep the types that they were saved with."""

import pandas as pd
import pyarrow as pa

from doxa._base import limits
from doxa._base.errors import InputError
from doxa.tables.source import Source

PARQUET_MAGIC = b"PAR1"


def read_parquet(source: Source) -> pd.DataFrame:
    """Read every column but a nameless index, with the fields of a struct as columns."""
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(source.data))
    about = file.metadata
    limits.ROWS.check(about.num_rows, source.name)
    limits.CELLS.check(about.num_rows * about.num_columns, source.name)
    size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    limits.UNPACKED_BYTES.check(size, source.name)
    # A value that repeats is stored once, so the true size shows only as the rows are read.
    batches, size = [], 0
    for batch in file.iter_batches(1000):
        size += batch.nbytes
        limits.UNPACKED_BYTES.check(size, source.name)
        batch.validate(full=True)
        batches.append(batch)
    cells = pa.Table.from_batches(batches, file.schema_arrow).flatten()
    kept = [at for at, name in enumerate(cells.column_names) if not name.startswith("__index_")]
    cells = cells.select(kept).replace_schema_metadata()
    try:
        return from_arrow(cells)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{source.name} holds a value that cannot be read: {error}") from error


def from_arrow(cells: pa.Table) -> pd.DataFrame:
    """A frame in which a long whole number keeps every digit, even beside missing ones."""
    return pd.DataFrame(cells.to_pandas(integer_object_nulls=True))
