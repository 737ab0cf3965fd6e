"""Keeping users' text from being run by a spreadsheet."""

import re

# Python and Arrow read these alike, whereas their \s and \d differ.
_SPACE = "[\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
#: A spreadsheet runs a cell that starts so, unless all of it is a signed number.
FORMULA_START = f"^({_SPACE}*[-=+@＝＋－＠]|[\t\r])"
SIGNED_NUMBER = "^[-+][0-9]+([.,][0-9]+)?$"


def defuse(cell: str) -> str:
    """A cell of a CSV file, with an apostrophe before it if a spreadsheet would run it.

    >>> [defuse(cell) for cell in ("=1+1", "-5", "- too loud")]
    ["'=1+1", '-5', "'- too loud"]
    """
    is_formula = re.match(FORMULA_START, cell) and not re.fullmatch(SIGNED_NUMBER, cell)
    return f"'{cell}" if is_formula else cell
