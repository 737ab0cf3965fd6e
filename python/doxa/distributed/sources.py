"""Files, Dask dataframes and bags as shards of tables, of texts or of labels."""

import glob
import os
import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from doxa._base.errors import InputError
from doxa.distributed.connection import check_workers, current_client
from doxa.distributed.shards import Shards
from doxa.distributed.tasks import Job, finish
from doxa.tables import Table, as_table, read_batches, read_reviews
from doxa.tables.pieces import BATCH_BYTES
from doxa.tables.table import EmptyTableError

#: A glob or a list of paths, or a Dask dataframe, series or bag.
Source = Any

_BATCH_ROWS = 20_000


def read_texts(source: Source, column: Hashable = None, **options: Any) -> Shards:
    """Texts, with a shard for each file or partition.

    Parameters
    ----------
    source : glob, list of paths, or Dask dataframe, series or bag
        Every worker must see the files under the same paths. A bag holds texts or records.
    column : optional
        Picked from the first rows by default.
    **options
        ``encoding``, ``delimiter``, ``sheet`` and ``header``, as for :func:`doxa.read_table`.
    """
    tables = read_tables(source, options)
    if column is None:
        firsts = (finish([task])[0] for task in tables.each(Job(_pick_text)))
        column = next((name for name in firsts if name is not None), None)
    return tables.map(partial(_texts, column))


def read_labels(source: Source, column: Hashable = None, **options: Any) -> Shards:
    """A column's values as they are, in the shards that :func:`read_texts` makes of the source."""
    return read_tables(source, options).map(partial(_labels, column))


def read_tables(source: Source, options: dict[str, Any]) -> Shards:
    """Shards whose batches are tables."""
    check_workers(current_client())
    if hasattr(source, "to_delayed"):
        return Shards(source.to_delayed(), [Job(_partition_batches)])
    return Shards([str(path) for path in find_files(source)], [Job(_file_batches, options)])


def find_files(source: Source) -> list[Path]:
    """The files that one or more globs match. Within a glob, part-2 comes before part-10."""
    patterns = source if isinstance(source, list | tuple) else [source]
    if not patterns or not all(isinstance(pattern, str | os.PathLike) for pattern in patterns):
        raise InputError(
            "expected a glob, a list of paths, or a Dask dataframe or bag, "
            f"got a {type(source).__name__}"
        )
    files: dict[Path, None] = {}
    for pattern in map(os.path.expanduser, patterns):
        # A file's own name may hold brackets.
        found = [pattern] if Path(pattern).exists() else glob.glob(pattern, recursive=True)  # noqa: PTH207
        if not found:
            raise InputError(f"no file matches {pattern}")
        files |= dict.fromkeys(Path(name).absolute() for name in sorted(found, key=_by_numbers))
    return list(files)


def _by_numbers(name: str) -> list[Any]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", name))]


def _file_batches(options: dict[str, Any], path: str) -> Iterator[Table]:
    if not Path(path).exists():
        raise InputError(f"a worker cannot see {path}; put the files on storage that all share")
    with suppress(EmptyTableError):  # Exports in parts often hold some that are empty.
        yield from read_batches(path, _BATCH_ROWS, **options)


def _partition_batches(partition: Any) -> Iterator[Table]:
    if isinstance(partition, pd.Series):
        partition = partition.to_frame("text" if partition.name is None else partition.name)
    elif not isinstance(partition, pd.DataFrame):
        items = list(partition)
        are_records = bool(items) and all(isinstance(item, dict) for item in items)
        partition = pd.DataFrame(items if are_records else {"text": items}, dtype=object)
    row_size = int(partition.memory_usage(deep=True).sum()) // max(len(partition), 1) + 1
    step = min(BATCH_BYTES // row_size + 1, _BATCH_ROWS)
    return (as_table(partition.iloc[at : at + step]) for at in range(0, len(partition), step))


def _pick_text(tables: Iterator[Table]) -> Hashable:
    if (table := next(tables, None)) is None:
        return None
    reviews = read_reviews(table, title=False, rating=False, date=False, group=False)
    return reviews.choices["text"].column


def _texts(column: Hashable, table: Table) -> list[str]:
    return table.strings(column)


def _labels(column: Hashable, table: Table) -> list[Any]:
    if column is None and len(table.frame.columns) > 1:
        raise InputError(f"{table.name} has several columns; name the one with the labels")
    return list(table.frame[table.frame.columns[0] if column is None else table.find(column)])
