"""A file's bytes, unpacked."""

import gzip
import io
import sys
from dataclasses import dataclass
from pathlib import Path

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
        data = sys.stdin.buffer.read()
    else:
        limits.FILE_BYTES.check(path.stat().st_size, name)
        data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        # A gzip file's own record of its size wraps at 4 GB, so it is measured by a dry run.
        with gzip.open(io.BytesIO(data)) as packed:
            size = packed.seek(limits.UNPACKED_BYTES.most + 1)
            limits.UNPACKED_BYTES.check(size, name)
            packed.seek(0)
            data = packed.read(size)
    return Source(data, name, Path(path.name.lower().removesuffix(".gz")).suffix)
