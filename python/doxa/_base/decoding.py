"""Bytes to text, for tables and word lists alike."""

import codecs
import io
from typing import TextIO

import chardet

from doxa._base.errors import InputError

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp949", "cp1252"),
)
_NAME_ONE = (
    "name its encoding, as in --encoding utf-8, and rows that it cannot read will be flagged"
)
# Stands for bytes that the user's encoding cannot read, until their rows are flagged. Unicode
# keeps this code point for such uses, whereas U+FFFD also occurs in sound files.
UNREADABLE = "\ufdd0"
codecs.register_error("doxa.mark", lambda error: (UNREADABLE, error.end))


def decode(data: bytes, name: str) -> str:
    """The text of a small file of the user's, such as a word list."""
    encoding = detect_encoding(data, name, remedy="save it as UTF-8")
    return open_text(data, encoding, chosen_by_user=False).read()


def detect_encoding(data: bytes, name: str, remedy: str = _NAME_ONE) -> str:
    """The encoding that reads every byte."""
    encoding = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        include_encodings=ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            f"{name} is damaged, full of control characters, or in an encoding that doxa does not "
            f"recognize; {remedy}"
        )
    return encoding


def open_text(data: bytes, encoding: str, *, chosen_by_user: bool) -> TextIO:
    """Decode bytes as they are read, with line ends left as they are and without a BOM."""
    errors = "doxa.mark" if chosen_by_user else "strict"
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors, newline="")
    except LookupError:
        raise InputError(
            f"--encoding must name a text encoding, such as utf-8 or gb18030, got {encoding!r}"
        ) from None
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text
