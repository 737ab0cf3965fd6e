"""Plain text, with one text a line."""

from collections.abc import Iterator

import pyarrow.compute as pc

from doxa.tables.cells import is_blank
from doxa.tables.lines import Lines, as_cell
from doxa.tables.pieces import Piece, pack

_NAMES = ["text"]


def read_plain_text(lines: Lines) -> Iterator[Piece]:
    """Blank lines between texts stay, as empty texts, so that row numbers are line numbers."""
    waiting = 0  # Blank lines, which are rows only if a text follows.
    for block in lines.blocks():
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        texts = pc.split_pattern(as_cell(block), "\n").values
        texts = texts[:-1] if block.endswith(b"\n") else texts
        blank = is_blank(texts)
        if blank.true_count:
            texts = pc.if_else(blank, "", texts)
        height = pc.indices_nonzero(pc.invert(blank))[-1].as_py() + 1 if blank.false_count else 0
        if height:
            yield pack(_NAMES, [[""]] * waiting)
            yield Piece.of_sound(_NAMES, [texts[:height]])
            waiting = 0
        waiting += len(texts) - height
