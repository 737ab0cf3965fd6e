"""Cells as text, spelled as a CSV file would, so that every format gives the same table."""

import datetime
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.large_string()
_FLOATS, _SPELLED, _NESTED = (float, np.floating), (str, int), (list, dict)
_COLLECTIONS = (list, tuple, np.ndarray)


def cell_text(cell: object) -> str:
    """A value as text, which is empty if the value is missing."""
    if isinstance(cell, _SPELLED):
        return str(cell)
    if isinstance(cell, _FLOATS):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, _COLLECTIONS) and not any(isinstance(item, _NESTED) for item in cell):
        return "; ".join(map(cell_text, cell))
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, (*_COLLECTIONS, dict)):
        return json.dumps(cell, ensure_ascii=False, default=_plain)
    return str(cell)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def cells_text(cells: list[Any]) -> list[str]:
    """Values as text."""
    kinds = set(map(type, cells))
    if kinds <= {str}:
        return cells
    if kinds == {list} and {type(item) for cell in cells for item in cell} <= {str}:
        return list(map("; ".join, cells))
    return list(map(str if kinds <= {str, int, bool} else cell_text, cells))


def column_text(column: pd.Series) -> list[str]:
    """A column's cells as Python strings."""
    if isinstance(column.dtype, pd.StringDtype):
        texts: list[str] = column.fillna("").tolist()
        return texts
    if isinstance(column.dtype, pd.CategoricalDtype):  # A missing cell has the code -1.
        names = [*column_text(pd.Series(column.cat.categories)), ""]
        return [names[code] for code in column.cat.codes.tolist()]
    return cells_text(column.tolist())


def column_to_arrow(column: pd.Series) -> pa.Array:
    """The same text as :func:`column_text` gives, with few Python strings on the way."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return by_category(column, column_text(pd.Series(column.cat.categories)), missing="")
    if column.dtype.kind in "iufb" or holds_arrow_text(column):
        with suppress(TypeError, NotImplementedError):  # Sparse, byte-swapped or over 64 bits.
            return arrow_text(in_one_array(pa.array(column)))
    return to_arrow(column_text(column))


def by_category(column: pd.Series, spellings: list[str], missing: str) -> pa.Array:
    """The cells of a categorical column, from the spelling of each category."""
    return to_arrow([missing, *spellings]).take(column.cat.codes.to_numpy(dtype=np.intp) + 1)


def holds_arrow_text(column: pd.Series) -> bool:
    """Whether a column's strings are packed already, as pandas packs them by default."""
    return isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "pyarrow"


def arrow_text(cells: pa.Array) -> pa.Array:
    """Arrow's values as :func:`cell_text` spells them."""
    kind = cells.type
    if pa.types.is_boolean(kind):
        return pc.if_else(cells, "True", "False").cast(TEXT).fill_null("")
    if pa.types.is_floating(kind):
        numbers = cells.cast(pa.float64())
        sizes = np.abs(numbers.to_numpy(zero_copy_only=False))
        # Arrow and Python turn to exponents at different sizes.
        unlike = pa.array(~((sizes >= 1e-4) & (sizes < 1e10) | (sizes == 0)))
        return respell(numbers.cast(TEXT), unlike, cell_text, numbers)
    if kind in (pa.string(), TEXT) or pa.types.is_integer(kind):
        text = cells.cast(TEXT)
        return text.fill_null("") if text.null_count else text
    return to_arrow(cells_text(cells.to_pylist()))


def respell(
    cells: pa.Array, where: pa.Array, spell: Callable[[Any], str], values: pa.Array | None = None
) -> pa.Array:
    """Have Python spell some cells, from their text or from ``values``. Repeats cost nothing."""
    if not where.true_count:
        return cells
    chosen = (cells if values is None else values).filter(where).dictionary_encode("encode")
    spelled = to_arrow(list(map(spell, chosen.dictionary.to_pylist())))
    if spelled.equals(chosen.dictionary):
        return cells
    return pc.replace_with_mask(cells, where, spelled.take(chosen.indices))


def to_arrow(cells: Sequence[str]) -> pa.Array:
    """Pack strings into an array."""
    try:
        return pa.array(cells, TEXT)
    except UnicodeEncodeError:
        return to_arrow(list(map(without_surrogates, cells)))


def without_surrogates(text: str) -> str:
    """Half an emoji, as a cut-off JSON text may end in, becomes U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def in_one_array(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """The cells in one chunk, copied only if they are in several."""
    if isinstance(cells, pa.Array):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def is_blank(cells: pa.Array) -> pa.Array:
    """Whether each text holds nothing but spaces."""
    return pc.or_(pc.utf8_is_space(cells), pc.equal(pc.binary_length(cells), 0))
