"""Pieces joined into a pandas frame, in which columns of plain numbers are numeric."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from doxa._base.errors import InputError
from doxa.tables.cells import TEXT, is_blank, to_arrow
from doxa.tables.names import distinct_names
from doxa.tables.pieces import Piece

# Numbers that lose nothing as numbers, unlike 007, 1.10 or an order code of 18 digits.
_WHOLE = r"^(0|-?[1-9][0-9]{0,14})$"
_DECIMAL = r"^-?(0|[1-9][0-9]{0,8})(\.(0|[0-9]{0,5}[1-9]))?$"


def build_frame(pieces: Sequence[Piece]) -> pd.DataFrame:
    """Join, name and type the columns, leaving out those with neither a name nor a value."""
    if not pieces:
        return pd.DataFrame()
    if pieces[-1].has_types:
        batches = [pa.record_batch(piece.columns, names=piece.names) for piece in pieces]
        return from_arrow(pa.Table.from_batches(batches))
    names = [name.strip().strip("\ufeff") for name in to_arrow(pieces[-1].names).to_pylist()]
    frame = {}
    for at, label in enumerate(distinct_names(names)):
        cells = pa.chunked_array(
            piece.columns[at] if at < len(piece.columns) else to_arrow([""] * len(piece.damaged))
            for piece in pieces
        )
        if names[at] or not pc.all(is_blank(cells), min_count=0).as_py():
            frame[label] = _typed(cells)
    return pd.DataFrame(frame, index=range(sum(len(piece.damaged) for piece in pieces)), copy=False)


def from_arrow(cells: pa.Table) -> pd.DataFrame:
    """A frame in which a long whole number keeps every digit, even beside missing ones."""
    try:
        return pd.DataFrame(cells.to_pandas(integer_object_nulls=True))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the table holds a value that cannot be read: {error}") from error


def _typed(cells: pa.ChunkedArray) -> Any:
    """An array for a frame: of numbers if the cells lose nothing that way, or else of text."""
    shortest, longest = pc.min_max(pc.binary_length(cells)).as_py().values()
    if shortest == 0:
        cells = pa.chunked_array([_empty_as_missing(chunk) for chunk in cells.chunks], TEXT)
    if longest and longest < 20:
        if _all_match(cells, _WHOLE):
            numbers = cells.cast(pa.int64())
            if cells.null_count:
                return numbers.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get).array
            return np.array(numbers)
        if _all_match(cells, _DECIMAL):
            return np.array(cells.cast(pa.float64()))
    return pd.array(cells, dtype="str")


def _all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """The first cells rule out most columns."""
    parts = (cells[:100], cells[100:])
    return all(pc.all(pc.match_substring_regex(p, pattern), min_count=0).as_py() for p in parts)


def _empty_as_missing(chunk: pa.Array) -> pa.Array:
    """Mark the empty cells as missing, without copying the text."""
    if chunk.offset:  # A new array's mask must start where its text does.
        chunk = pa.concat_arrays([chunk])
    present = pc.not_equal(chunk, "").buffers()[1]
    return pa.Array.from_buffers(chunk.type, len(chunk), [present, *chunk.buffers()[1:]])
