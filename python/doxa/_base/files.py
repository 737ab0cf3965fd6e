"""Writing files so that a failure or Ctrl-C never leaves half of one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]


@contextmanager
def staged_folder(folder: PathLike) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into ``folder`` once all of them are written."""
    target = Path(folder).expanduser().absolute()
    # The nearest existing folder is on the same disk, so each move is an atomic rename.
    nearest = next(path for path in (target, *target.parents) if path.exists())
    with tempfile.TemporaryDirectory(prefix=".doxa-", dir=nearest) as scratch:
        yield Path(scratch)
        target.mkdir(parents=True, exist_ok=True)
        for file in Path(scratch).iterdir():
            file.replace(target / file.name)


@contextmanager
def staged_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, which replaces ``path`` once it is written."""
    with staged_folder(Path(path).parent) as scratch:
        yield scratch / Path(path).name
