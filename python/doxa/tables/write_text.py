"""A table as CSV or as JSON, spelled a batch of rows at a time by Arrow's string functions."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from doxa._base.errors import InputError
from doxa._base.formulas import defuse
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
_encode_json = json.JSONEncoder(ensure_ascii=False).encode


def column_batches(frame: pd.DataFrame) -> Iterator[list[pd.Series]]:
    """The columns of each few thousand rows."""
    for start in range(0, len(frame), BATCH_ROWS):
        yield [column for _, column in frame.iloc[start : start + BATCH_ROWS].items()]


def csv_bytes(
    frames: Iterable[pd.DataFrame],
    delimiter: str = ",",
    line_end: str = "\r\n",
    clean: Callable[[pa.Array], pa.Array] = lambda cells: cells,
) -> Iterator[pa.Buffer]:
    """The header and the rows in UTF-8, with an apostrophe before what a spreadsheet would run."""

    def spell(columns: Sequence[pd.Series]) -> pa.Buffer:
        parts = []
        for column in columns:
            cells = column_to_arrow(column)
            if column.dtype.kind in "iufb":
                parts += [cells]
            else:
                parts += _quoted(_defused(clean(cells)), delimiter)
            parts.append(delimiter)
        if len(columns) == 1:  # Its empty cell would be an empty line, which is no row.
            parts.insert(0, pc.if_else(pc.equal(cells, ""), _text('""'), _text("")))
        return _joined([*parts[:-1], line_end])

    header = None
    for frame in frames:
        if header is None:
            header = frame.columns
            yield spell([pd.Series([str(name)], dtype=object) for name in header])
        elif late := [name for name in frame.columns if name not in header]:
            raise InputError(
                f"the column {late[0]!r} first appears after the header was printed; use --out"
            )
        aligned = frame if frame.columns.equals(header) else frame.reindex(columns=header)
        yield from map(spell, column_batches(aligned))


def _defused(cells: pa.Array) -> pa.Array:
    # No formula starts with a letter or a digit, and most cells do.
    starts_with_word = pc.utf8_is_alnum(pc.utf8_slice_codeunits(cells, 0, 1))
    return respell(cells, pc.invert(starts_with_word), defuse)


def _quoted(cells: pa.Array, delimiter: str) -> list[pa.Array]:
    """The parts of cells that have quotes only where they need them, unlike pyarrow's writer's."""
    needs_quotes = _holds(cells, f'{delimiter}"\r\n')
    if not needs_quotes.true_count:
        return [cells]
    quote = pc.if_else(needs_quotes, _text('"'), _text(""))
    return [quote, pc.replace_substring(cells, '"', '""'), quote]


def _holds(cells: pa.Array, characters: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"[{characters}]")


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
            yield _joined([before, *(part for pair in pairs for part in pair), after])[skipped:]
            skipped = 0
    yield b"" if as_lines else b"\n]\n"


def _json_parts(column: pd.Series) -> list[pa.Array]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return [by_category(column, _json_texts(column.cat.categories.tolist()), missing="null")]
    missing = pa.array(column.isna().to_numpy(dtype=bool))
    if holds_arrow_text(column):
        cells = column_to_arrow(column)
        cells = respell(
            cells, _holds(cells, r'\x00-\x1f"\\'), lambda cell: _encode_json(cell)[1:-1]
        )
        quote = pc.if_else(missing, _text(""), _text('"'))
        return [pc.if_else(missing, _text("null"), quote), cells, quote]
    if column.dtype.kind in "iuf":
        cells = column_to_arrow(column)
        # JSON has no infinity, and a whole float keeps its point.
        unlike = pc.invert(_holds(cells, ".")) if column.dtype.kind == "f" else missing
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


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, TEXT)


def _joined(parts: Sequence[pa.Array | str]) -> pa.Buffer:
    """The bytes of each row's parts, one row after another."""
    arguments = [_text(part) if isinstance(part, str) else part for part in [*parts, ""]]
    rows = pc.binary_join_element_wise(*arguments)
    if isinstance(rows, pa.Scalar):  # A table without columns.
        return rows.as_buffer()
    return rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()]
