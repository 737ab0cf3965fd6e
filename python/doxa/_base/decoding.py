"""Bytes to text, for tables and word lists alike."""

import codecs
import io
from typing import BinaryIO, TextIO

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
    return data.decode(detect_encoding(data, name, remedy="save it as UTF-8"))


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
    # What follows the first megabytes of a stream may need the rest of UTF-8.
    return "utf-8" if encoding == "ascii" else encoding


def open_text(stream: BinaryIO, encoding: str, *, chosen_by_user: bool) -> TextIO:
    """Decode bytes as they are read, with line ends left as they are."""
    errors = "doxa.mark" if chosen_by_user else "strict"
    try:
        return io.TextIOWrapper(stream, encoding, errors, newline="")
    except LookupError:
        raise InputError(
            f"--encoding must name a text encoding, such as utf-8 or gb18030, got {encoding!r}"
        ) from None
