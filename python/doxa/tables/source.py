"""A file's bytes, unpacked: all of them at once, or as a stream."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from doxa._base import limits

HEAD_BYTES = 8 * 2**20
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """The unpacked content of a file, in ``stream``, and its ``head``, which may be all of it.

    ``suffix`` is in lower case, without ``.gz``. ``file`` is the path of a stream that can seek.
    """

    stream: BinaryIO
    head: bytes
    is_whole: bool
    name: str
    suffix: str
    file: Path | None = None

    def read(self) -> bytes:
        """All the bytes, for a format that cannot be read in parts."""
        return self.head if self.is_whole else _read_all(self.stream, self.name)


def read_source(path: Path, name: str) -> Source:
    """Read a file, or standard input for ``-``."""
    if str(path) == "-":
        data = _read_all(sys.stdin.buffer, name)
    else:
        limits.FILE_BYTES.check(path.stat().st_size, name)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else _read_all(file, name)
    if data.startswith(_GZIP_MAGIC):
        # A gzip file's own record of its size wraps at 4 GB, so it is measured by a dry run.
        with gzip.open(io.BytesIO(data)) as packed:
            size = 0
            while piece := packed.read(2**20):
                size += len(piece)
                limits.UNPACKED_BYTES.check(size, name)
            packed.seek(0)
            data = packed.read(size)
    return Source(io.BytesIO(data), data, True, name, suffix_of(path))


@contextmanager
def stream_source(path: Path, name: str) -> Iterator[Source]:
    """Open a file of any size, or standard input for ``-``, and look at its first megabytes."""
    is_stdin = str(path) == "-"
    with sys.stdin.buffer if is_stdin else path.open("rb") as file:
        stream = _peekable(file)
        is_packed = stream.peek().startswith(_GZIP_MAGIC)
        if is_packed:
            stream = _peekable(gzip.open(stream))  # noqa: SIM115 (it closes with the file)
        can_seek = not is_stdin and not is_packed and path.is_file()
        yield Source(
            stream, stream.peek(), False, name, suffix_of(path), path if can_seek else None
        )


def suffix_of(path: Path) -> str:
    """A file's suffix in lower case, without ``.gz``."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _peekable(file: Any) -> io.BufferedReader:
    return io.BufferedReader(file, HEAD_BYTES)


def _read_all(pipe: BinaryIO, name: str) -> bytes:
    content = io.BytesIO()
    while content.write(pipe.read(2**20)):
        limits.FILE_BYTES.check(content.tell(), name)
    return content.getvalue()
