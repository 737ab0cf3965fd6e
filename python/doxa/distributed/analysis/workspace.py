"""The folder in which the workers leave their parts until all are done."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from doxa._base.errors import InputError
from doxa.distributed.analysis.parts import LONG_TABLES, PART_NAME, part_name
from doxa.distributed.checkpoints import check_shared, digest
from doxa.distributed.connection import VERSION

_PREFIX = ".doxa-unfinished-"
INPUT, MODEL = "input", "model.doxa"


@contextmanager
def workspace(out: Path, files: Iterable[Path], settings: Any) -> Iterator[Path]:
    """A folder inside ``out``. An interrupted run leaves it to the next with the same input."""
    versions = [(path, (about := path.stat()).st_size, about.st_mtime_ns) for path in files]
    folder = out / f"{_PREFIX}{digest([VERSION, settings, versions])[:16]}"
    is_new = not out.exists()
    for stale in set(out.glob(f"{_PREFIX}*")) - {folder}:
        shutil.rmtree(stale)
    folder.mkdir(parents=True, exist_ok=True)
    is_resumable = False
    try:
        check_shared(folder)
        yield folder
    except BaseException as error:
        is_resumable = (folder / MODEL).exists() and not isinstance(error, InputError)
        raise
    finally:
        shutil.rmtree(folder / INPUT if is_resumable else folder, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                out.rmdir()


def check_parts(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse to put the long tables where inputs or files are."""
    folders = {(out / table).resolve() for table in LONG_TABLES}
    for path in inputs:
        if path.resolve().parent in folders:
            raise InputError(f"{path} is an input, and would be replaced; choose another output")
    for folder in folders:
        if folder.is_file():
            raise InputError(f"{folder} is a file, where a folder must go; choose another output")


def publish_parts(folder: Path, out: Path, n_parts: int) -> None:
    """Move the parts into place. Those of an earlier result go, or rows would count twice."""
    for table in LONG_TABLES:
        (out / table).mkdir(exist_ok=True)
        for old in (out / table).iterdir():
            if PART_NAME.fullmatch(old.name):
                old.unlink()
        for name in map(part_name, range(n_parts)):
            shutil.move(folder / table / name, out / table / name)
