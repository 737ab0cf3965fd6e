"""Keeping users' text from being run by a spreadsheet."""

import re

# What a spreadsheet would run, which a plain signed number is not.
_FORMULA = re.compile(r"(?![-+]\d+([.,]\d+)?\Z)(\s*[-=+@＝＋－＠]|[\t\r])")


def defuse(cell: str) -> str:
    """A cell of a CSV file, with an apostrophe before it if a spreadsheet would run it.

    >>> [defuse(cell) for cell in ("=1+1", "-5", "- too loud")]
    ["'=1+1", '-5', "'- too loud"]
    """
    return f"'{cell}" if _FORMULA.match(cell) else cell
