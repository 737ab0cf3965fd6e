"""A file's bytes, unpacked: within the limits on a whole file, or as a stream of any length."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from doxa._base import limits
from doxa._base.decoding import Encoding, detect_encoding, named_encoding

#: How much of a stream shows its encoding.
HEAD_BYTES = 8 * 2**20
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """The unpacked content of a file, in ``stream``, and its first bytes, in ``head``.

    A source that ``is_whole`` is within the limits, and can seek. ``suffix`` is in lower case,
    without ``.gz``. ``file`` is the path, if its bytes are those of the stream.
    """

    stream: BinaryIO
    head: bytes
    is_whole: bool
    name: str
    suffix: str
    file: Path | None

    def read(self) -> bytes:
        """All the bytes, for a format that cannot be read in parts."""
        return _read_all(self.stream, self.name)

    def encoding(self, named: str | None) -> Encoding:
        """The encoding that the user named, or else the detected one."""
        if named:
            return named_encoding(named)
        if not self.is_whole:
            return detect_encoding(io.BytesIO(self.head), self.name)
        encoding = detect_encoding(self.stream, self.name)
        self.stream.seek(0)
        return encoding


@contextmanager
def open_source(path: Path, name: str, *, whole: bool) -> Iterator[Source]:
    """Open a file, or standard input for ``-``."""
    is_stdin = str(path) == "-"
    with nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as opened:
        file = path if not is_stdin and path.is_file() else None
        if whole and file:
            limits.FILE_BYTES.check(file.stat().st_size, name)
        content = io.BytesIO(_read_all(opened, name)) if whole and not file else opened
        stream = _peekable(content, whole)
        if stream.peek().startswith(_GZIP_MAGIC):
            unpacked = gzip.open(stream)  # noqa: SIM115 (it closes with the file)
            stream, file = _peekable(_unpack(unpacked, name) if whole else unpacked, whole), None
        yield Source(stream, stream.peek(), whole, name, suffix_of(path), file)


def suffix_of(path: Path) -> str:
    """A file's suffix in lower case, without ``.gz``."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _peekable(stream: Any, whole: bool) -> io.BufferedReader:
    return io.BufferedReader(stream, io.DEFAULT_BUFFER_SIZE if whole else HEAD_BYTES)


def _unpack(packed: gzip.GzipFile, name: str) -> BinaryIO:
    """A gzip file's own record of its size wraps at 4 GB, so it is measured by a dry run."""
    size = 0
    while chunk := packed.read(2**20):
        size += len(chunk)
        limits.UNPACKED_BYTES.check(size, name)
    packed.seek(0)
    return io.BytesIO(packed.read(size))


def _read_all(pipe: BinaryIO, name: str) -> bytes:
    content = io.BytesIO()
    while content.write(pipe.read(2**20)):
        limits.FILE_BYTES.check(content.tell(), name)
    return content.getvalue()
