"""A table as CSV or as JSON, spelled a batch of rows at a time by Arrow's string functions."""

import json
import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Mask
from doxa._base.errors import InputError
from doxa._base.formulas import FORMULA_START, SIGNED_NUMBER
from doxa.tables.cells import (
    TEXT,
    by_category,
    cell_text,
    column_to_arrow,
    holds_arrow_text,
    respell,
    to_arrow,
)

BATCH_ROWS = 10_000
# What makes up a cell or a row, in order: an array has a part for each row, and a string for all.
Parts = list[pa.Array | str]
_encode_json = json.JSONEncoder(ensure_ascii=False).encode


def column_batches(frame: pd.DataFrame) -> Iterator[list[pd.Series]]:
    """The columns of each few thousand rows."""
    for start in range(0, 0 if frame.empty else len(frame), BATCH_ROWS):
        yield [column for _, column in frame.iloc[start : start + BATCH_ROWS].items()]


def csv_bytes(
    frames: Iterable[pd.DataFrame],
    delimiter: str = ",",
    line_end: str = "\r\n",
    clean: Callable[[pa.Array], pa.Array] = lambda cells: cells,
) -> Iterator[pa.Buffer]:
    """The header and the rows in UTF-8, with an apostrophe before what a spreadsheet would run."""

    def spell_text(cells: pa.Array) -> Parts:
        return _csv_parts(clean(cells), delimiter)

    def spell(column: pd.Series) -> Parts:
        cells = column_to_arrow(column)
        return [cells] if column.dtype.kind in "iufb" else spell_text(cells)

    def join(columns: list[Parts]) -> pa.Buffer:
        if len(columns) == 1:  # Its empty cell would be an empty line, which is no row.
            is_empty = pc.equal(_joined(columns[0]), "")
            columns = [[_where(is_empty, '""'), *columns[0]]]
        parts = [part for column in columns for part in (*column, delimiter)]
        return _bytes_of([*parts[:-1], line_end])

    header = None
    for frame in frames:
        if header is None:
            header = frame.columns
            yield join([spell_text(to_arrow([str(name)])) for name in header])
        elif late := [name for name in frame.columns if name not in header]:
            raise InputError(
                f"the column {late[0]!r} first appears after the header was printed; use --out"
            )
        aligned = frame if frame.columns.equals(header) else frame.reindex(columns=header)
        for columns in column_batches(aligned):
            yield join(list(map(spell, columns)))


def _csv_parts(cells: pa.Array, delimiter: str) -> Parts:
    """Texts with quotes only where they need them. pyarrow's writer would quote them all."""
    text, bounds = _unpack(cells)
    quotes = text == ord('"')
    parts = [pc.replace_substring(cells, '"', '""') if quotes.any() else cells]
    # No formula starts with a letter or a digit, and most cells do.
    if len(text) and not text.take(bounds[:-1], mode="clip").tobytes().isalnum():
        is_formula = pc.match_substring_regex(cells, FORMULA_START)
        if is_formula.true_count:
            is_number = pc.match_substring_regex(cells, SIGNED_NUMBER)
            parts.insert(0, _where(pc.and_not(is_formula, is_number), "'"))
    marks = quotes | (text == ord(delimiter)) | (text == ord("\n")) | (text == ord("\r"))
    if not marks.any():
        return parts
    quote = _where(_holding(marks, bounds), '"')
    return [quote, *parts, quote]


def json_bytes(frames: Iterable[pd.DataFrame], *, as_lines: bool) -> Iterator[pa.Buffer | bytes]:
    """The rows in UTF-8, as a list of records or as a record a line."""
    before, after = ("{", "}\n") if as_lines else (",\n{", "}")
    skipped = 0 if as_lines else 1  # The comma before the first record.
    yield b"" if as_lines else b"["
    for frame in frames:
        names = _json_texts(map(str, frame.columns))
        keys = [f"{', ' * (at > 0)}{name}: " for at, name in enumerate(names)]
        for columns in column_batches(frame):
            pairs = ([key, *_json_parts(cells)] for key, cells in zip(keys, columns, strict=True))
            yield _bytes_of([before, *(part for pair in pairs for part in pair), after])[skipped:]
            skipped = 0
    yield b"" if as_lines else b"\n]\n"


def _json_parts(column: pd.Series) -> Parts:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return [by_category(column, _json_texts(column.cat.categories.tolist()), missing="null")]
    missing = pa.array(column.isna().to_numpy(dtype=bool))
    if holds_arrow_text(column):
        cells = column_to_arrow(column)
        text, bounds = _unpack(cells)
        escaped = _holding((text < ord(" ")) | (text == ord('"')) | (text == ord("\\")), bounds)
        cells = respell(cells, escaped, lambda cell: _encode_json(cell)[1:-1])
        quote = _where(pc.invert(missing), '"')
        return [_where(missing, "null"), quote, cells, quote]
    if column.dtype.kind in "iuf":
        cells = column_to_arrow(column)
        # JSON has no infinity, and a whole float keeps its point.
        unlike = pc.invert(pc.match_substring(cells, ".")) if column.dtype.kind == "f" else missing
        return [respell(cells, unlike, lambda cell: _json_texts([float(cell or "nan")])[0])]
    return [to_arrow(_json_texts(column.tolist()))]


def _json_texts(cells: Iterable[object]) -> list[str]:
    """Values in JSON. Half an emoji stays as its escape."""
    texts = (_encode_json(plain_value(cell)) for cell in cells)
    return [t if t.isascii() else t.encode(errors="backslashreplace").decode() for t in texts]


def plain_value(cell: object) -> object:
    """A cell as JSON can hold it."""
    if isinstance(cell, np.ndarray | np.number | np.bool_):
        cell = cell.tolist()
    if isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, list | tuple):
        return [plain_value(item) for item in cell]
    if isinstance(cell, dict):
        return {str(key): plain_value(item) for key, item in cell.items()}
    return cell_text(cell) or None


def _unpack(cells: pa.Array) -> tuple[NDArray[np.uint8], Bounds]:
    """The bytes of all the cells, and the bounds of each."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1, 8 * cells.offset)
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def _holding(marks: Mask, bounds: Bounds) -> pa.Array:
    """Whether each cell holds any of the marked bytes."""
    return pa.array(np.diff(np.searchsorted(np.flatnonzero(marks), bounds)) > 0)


def _where(condition: pa.Array, text: str) -> pa.Array:
    return to_arrow(["", text]).take(condition.cast(pa.int8()))


def _joined(parts: Parts) -> pa.Array:
    arguments = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in [*parts, ""]]
    return pc.binary_join_element_wise(*arguments)


def _bytes_of(parts: Parts) -> pa.Buffer:
    """Each row's parts, one row after another."""
    rows = _joined(parts)
    # A table without columns gives a single value.
    return rows.as_buffer() if isinstance(rows, pa.Scalar) else pa.py_buffer(_unpack(rows)[0])
