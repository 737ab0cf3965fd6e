"""Bytes to text, for tables and word lists alike."""

import codecs
import io
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from doxa._base.errors import InputError

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp949", "cp1252"),
)
# chardet's Big5 is Hong Kong's, which has the most characters. Windows and browsers read these of
# its marks otherwise.
_WINDOWS_BIG5 = tuple(zip("•､‾∼♁☉¥¢£￭", "‧﹑¯～⊕⊙￥￠￡▓", strict=True))
SAMPLE_CHUNKS, CHUNK_BYTES = 8, 2**17
NAME_THE_ENCODING = (
    "name its encoding, as in --encoding utf-8, and rows that it cannot read will be flagged"
)
# Stands for bytes that the user's encoding cannot read, until their rows are flagged. Unicode
# keeps this code point for such uses, whereas U+FFFD also occurs in sound files.
UNREADABLE = "\ufdd0"
codecs.register_error("doxa.mark", lambda error: (UNREADABLE, error.end))


class Encoding(NamedTuple):
    """A codec, its handler for bytes that it cannot read, and any marks that it reads wrongly."""

    name: str
    errors: str = "strict"
    corrections: tuple[tuple[str, str], ...] = ()

    def reader(self, stream: BinaryIO) -> Callable[[int], str]:
        """A function that reads so many characters, with line ends left as they are."""
        text = io.TextIOWrapper(stream, self.name, self.errors, newline="")
        return lambda size: self._correct(text.read(size))

    def decode(self, data: bytes) -> str:
        """The text of all the bytes."""
        return self._correct(data.decode(self.name, self.errors))

    def _correct(self, text: str) -> str:
        for wrong, right in self.corrections:
            text = text.replace(wrong, right)
        return text


def named_encoding(name: str) -> Encoding:
    """The user's choice of encoding, which marks what it cannot read as ``UNREADABLE``."""
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding must name a text encoding, such as utf-8 or gb18030, got {name!r}"
        ) from None
    return Encoding(name, "doxa.mark")


def detect_encoding(stream: BinaryIO, name: str, remedy: str = NAME_THE_ENCODING) -> Encoding:
    """The encoding of a sample of the bytes. It raises an error at any that it cannot read."""
    import chardet  # Takes 10 ms, and texts that come from Python need none of it.

    found = chardet.detect(
        _sample(stream),
        max_bytes=SAMPLE_CHUNKS * CHUNK_BYTES - 1,  # Tells it that a full sample was cut off.
        include_encodings=ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(
            f"{name} is damaged, full of control characters, or in an encoding that doxa does not "
            f"recognize; {remedy}"
        )
    if found == "big5hkscs":
        return Encoding(found, corrections=_WINDOWS_BIG5)
    # What follows a sample of ASCII may need the rest of UTF-8.
    return Encoding("utf-8" if found == "ascii" else found)


def _sample(stream: BinaryIO) -> bytes:
    """The start of the bytes, without long stretches of ASCII, which tell no encodings apart."""
    kept: list[bytes] = []
    follows_ascii = False  # Otherwise a chunk may hold the last byte of a character.
    while len(kept) < SAMPLE_CHUNKS and (chunk := stream.read(CHUNK_BYTES)):
        is_ascii = chunk.isascii()
        if not (is_ascii and follows_ascii):
            kept.append(chunk)
        follows_ascii = is_ascii
    return b"".join(kept)


def decode(data: bytes, name: str) -> str:
    """The text of a small file of the user's, such as a word list."""
    remedy = "save it as UTF-8"
    try:
        return detect_encoding(io.BytesIO(data), name, remedy).decode(data)
    except UnicodeError:
        raise InputError(f"{name} is damaged, or mixes encodings; {remedy}") from None
