"""A file's bytes, unpacked."""

import gzip
import io
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from doxa._base import limits


@dataclass(frozen=True)
class Source:
    """The unpacked content of a file. ``suffix`` is in lower case, without ``.gz``."""

    data: bytes
    name: str
    suffix: str


def read_source(path: Path, name: str) -> Source:
    """Read a file, or standard input for ``-``."""
    if str(path) == "-":
        data = _read_all(sys.stdin.buffer, name)
    else:
        limits.FILE_BYTES.check(path.stat().st_size, name)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else _read_all(file, name)
    if data.startswith(b"\x1f\x8b"):
        # A gzip file's own record of its size wraps at 4 GB, so it is measured by a dry run.
        with gzip.open(io.BytesIO(data)) as packed:
            size = 0
            while piece := packed.read(2**20):
                size += len(piece)
                limits.UNPACKED_BYTES.check(size, name)
            packed.seek(0)
            data = packed.read(size)
    return Source(data, name, Path(path.name.lower().removesuffix(".gz")).suffix)


def _read_all(pipe: BinaryIO, name: str) -> bytes:
    content = io.BytesIO()
    while content.write(pipe.read(2**20)):
        limits.FILE_BYTES.check(content.tell(), name)
    return content.getvalue()
