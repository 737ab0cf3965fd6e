"""Sizes well above real use. Past them doxa refuses at once, rather than run out of memory."""

from typing import NamedTuple

from doxa._base.errors import InputError


class Limit(NamedTuple):
    """The most that doxa takes of something."""

    most: int
    unit: str

    def check(self, size: int, subject: str) -> None:
        """Refuse a size above the limit."""
        if size > self.most:
            raise InputError(f"{subject} is over the limit of {self.most:,} {self.unit}")


TEXT = Limit(10_000_000, "characters in one text")
ROWS = Limit(10_000_000, "rows")
COLUMNS = Limit(16_384, "columns")
CELLS = Limit(200_000_000, "cells")
FILE_BYTES = Limit(4 * 2**30, "bytes")
UNPACKED_BYTES = Limit(2 * 2**30, "bytes when unpacked")
WORKBOOK_MEMORY = Limit(4 * 2**30, "bytes of memory")
MODEL_BYTES = Limit(4 * 2**30, "bytes when unpacked")
MODEL_INDEX_BYTES = Limit(2**28, "bytes of words and settings")
VOCABULARY = Limit(100_000_000, "columns")
MODEL_CELLS = Limit(4_000_000_000, "cells")


def check_model(height: int, noun: str, columns: int) -> None:
    """Refuse a model with too many topics, clusters or classes for its vocabulary."""
    MODEL_CELLS.check(
        int(height) * int(columns), f"a model of {height:,} {noun} by {columns:,} terms"
    )
