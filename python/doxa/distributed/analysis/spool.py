"""The input as pieces on disk, which any worker can read back with one set of columns."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import feather

from doxa._base.arrays import bounds_of
from doxa._base.errors import InputError
from doxa._base.files import staged_file
from doxa._base.messages import counted, listing
from doxa.analysis.batches import LEARNED_BYTES, LEARNED_ROWS
from doxa.distributed.shards import NO_ROWS, Shards, choose_rows
from doxa.distributed.tasks import Job, finish, finish_each
from doxa.tables import Table, as_table
from doxa.tables.cells import column_text, to_arrow
from doxa.tables.frames import from_arrow
from doxa.tables.table import DAMAGED_COLUMN

#: A sample of a wide table may be so many times the size of its text.
_WIDEST = 4
_MOST_NOTES = 30


@dataclass(frozen=True)
class Piece:
    """A batch of rows. ``text_bytes`` is the size of its largest column, and ``size`` of all."""

    path: Path
    n_rows: int
    text_bytes: int
    size: int

    def cells(self, schema: pa.Schema) -> pa.Table:
        """The rows, with the columns and types of ``schema``."""
        cells, absent = feather.read_table(self.path, use_threads=False), pa.nulls(self.n_rows)
        columns = [
            _cast(cells[field.name] if field.name in cells.column_names else absent, field.type)
            for field in schema
        ]
        return pa.table(columns, schema=schema)


@dataclass(frozen=True)
class Spool:
    """Every piece in order, the row that each starts at, and sentences on how they were read."""

    pieces: list[Piece]
    firsts: list[int]
    schema: pa.Schema
    notes: list[str]

    @classmethod
    def of(cls, tables: Shards, folder: Path, progress: bool) -> Self:
        """Have the workers read each shard once."""
        folder.mkdir(exist_ok=True)
        tasks = tables.each(Job(_spool_shard, folder), range(len(tables)))
        shards = [own for _, own in sorted(finish_each(tasks, "Reading", progress))]
        if not (pieces := [piece for own, _, _ in shards for piece in own]):
            raise InputError(NO_ROWS)
        schema = _common_schema(schema for _, schemas, _ in shards for schema in schemas)
        notes = _join_notes([notes for _, _, notes in shards])
        return cls(
            pieces, bounds_of([piece.n_rows for piece in pieces])[:-1].tolist(), schema, notes
        )

    def __len__(self) -> int:
        return self.firsts[-1] + self.pieces[-1].n_rows

    def sample(self, seed: int) -> tuple[list[NDArray[np.intp]], pa.Table]:
        """As many random rows as an analysis learns from: their places in each piece, and cells."""
        share = min(
            LEARNED_ROWS / len(self),
            LEARNED_BYTES / sum(piece.text_bytes for piece in self.pieces),
            _WIDEST * LEARNED_BYTES / sum(piece.size for piece in self.pieces),
        )
        chosen = choose_rows([piece.n_rows for piece in self.pieces], share, seed)
        job, pairs = Job(_take, self.schema), zip(self.pieces, chosen, strict=True)
        return chosen, pa.concat_tables(finish([job.on(*pair) for pair in pairs if len(pair[1])]))


def table_of(cells: pa.Table, name: str) -> Table:
    """The table that spooled cells stand for."""
    table = as_table(from_arrow(cells))
    table.name = name
    return table


def _spool_shard(
    folder: Path, tables: Iterator[Table], shard: int
) -> tuple[list[Piece], list[pa.Schema], list[tuple[str, str]]]:
    pieces, table = [], None
    schemas: dict[pa.Schema, None] = {}
    for number, table in enumerate(tables):
        columns = {str(name): _pack(column) for name, column in table.frame.items()}
        cells = pa.table(columns | {DAMAGED_COLUMN: table.damaged})
        path = folder / f"{shard}-{number}.arrow"
        folder.stat()  # If the run has failed and cleared up, this must not write anew.
        with staged_file(path) as scratch:
            feather.write_feather(cells, scratch, compression="lz4")
        pieces.append(
            Piece(path, len(cells), max(own.nbytes for own in cells.columns), cells.nbytes)
        )
        schemas[cells.schema] = None
    return pieces, list(schemas), [(note, table.name) for note in table.notes] if table else []


def _join_notes(shards: list[list[tuple[str, str]]]) -> list[str]:
    """Each sentence once, with the files that it is about unless that is all of them."""
    files: dict[str, list[str]] = {}
    for note, name in chain(*shards):
        files.setdefault(note, []).append(Path(name).name)
    n_files = sum(map(bool, shards))
    notes = [
        note if len(own) == n_files else f"{listing(own)}: {note}" for note, own in files.items()
    ]
    rest = len(notes) - _MOST_NOTES
    return notes[:_MOST_NOTES] + [f"Left out {counted(rest, 'more such note')}."] * (rest > 0)


def _take(schema: pa.Schema, piece: Piece, rows: NDArray[np.intp]) -> pa.Table:
    return piece.cells(schema).take(rows)


def _common_schema(schemas: Iterable[pa.Schema]) -> pa.Schema:
    """Every column of any piece. One whose types disagree, or that is empty, becomes text."""
    kinds: dict[str, dict[pa.DataType, None]] = {}
    for field in (field for schema in schemas for field in schema):
        kinds.setdefault(field.name, {})[field.type] = None
    return pa.schema([(name, _common_type(own)) for name, own in kinds.items()])


def _common_type(kinds: Iterable[pa.DataType]) -> pa.DataType:
    with suppress(pa.ArrowException):
        schemas = [pa.schema({"": kind}) for kind in kinds]
        if (kind := pa.unify_schemas(schemas, promote_options="permissive").types[0]) != pa.null():
            return kind
    return pa.large_string()


def _pack(column: pd.Series) -> pa.Array:
    if column.isna().all():
        return pa.nulls(len(column))
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, UnicodeEncodeError, OverflowError):
        return _as_text(column)
    return cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells


def _cast(cells: pa.Array, kind: pa.DataType) -> pa.Array:
    if kind == pa.large_string() and cells.type not in (kind, pa.string(), pa.null()):
        return _as_text(from_arrow(pa.table({"": cells}))[""])
    return cells.cast(kind)


def _as_text(column: pd.Series) -> pa.Array:
    texts = pd.Series(to_arrow(column_text(column)), dtype="str")
    return pa.array(texts.mask(column.isna().to_numpy()))
