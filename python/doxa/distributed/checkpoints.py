"""The saved progress of a long fit, from which the same call goes on."""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.distributed.connection import VERSION, ClusterError, current_client
from doxa.store import load_parts, save_parts

_KIND = "checkpoint"
#: Parameters that decide how long a fit runs, or how it looks, but not what each step does.
_FREE = ("n_iter", "max_iter", "tol", "inference_tol", "n_jobs", "progress")


class Checkpoint:
    """A folder that belongs to one estimator with one set of shards."""

    def __init__(
        self, folder: PathLike, seconds: float, model: Any, digests: Iterable[str]
    ) -> None:
        self.folder, self._seconds = Path(folder).absolute(), seconds
        self._index, self._saved_at = self.folder / "checkpoint.doxa", time.monotonic()
        settings = {name: value for name, value in model.get_params().items() if name not in _FREE}
        self._owner = digest([VERSION, type(model).__name__, settings, *digests])
        self.folder.mkdir(parents=True, exist_ok=True)

    def load(self) -> dict[str, Any]:
        """What was saved last, if anything."""
        if not self._index.exists():
            return {}
        state = load_parts(_KIND, self._index)
        if state.pop("owner", None) != self._owner:
            raise InputError(
                f"{self.folder} holds the checkpoint of other data, settings or another release; "
                "delete it, or name another folder"
            )
        return state

    @property
    def is_due(self) -> bool:
        """Whether enough time has passed since the last one."""
        return time.monotonic() - self._saved_at >= self._seconds

    def save(self, **state: Any) -> None:
        """Replace the last one, whole or not at all."""
        save_parts(_KIND, state | {"owner": self._owner}, self._index)
        self._saved_at = time.monotonic()


def digest(values: Iterable[Any]) -> str:
    """A fingerprint of arrays, and of other values by their spelling."""
    hasher = hashlib.sha256()
    for value in values:
        hasher.update(
            np.ascontiguousarray(value).data
            if isinstance(value, np.ndarray)
            else repr(value).encode()
        )
    return hasher.hexdigest()


def check_shared(folder: Path) -> None:
    """Refuse a folder in which the workers do not see what this machine writes."""
    with tempfile.NamedTemporaryFile(dir=folder, prefix=".doxa-") as mark:
        seen = current_client().run(os.path.exists, mark.name, on_error="ignore")
    if blind := [worker for worker, is_seen in seen.items() if not is_seen]:
        raise ClusterError(
            f"the worker at {blind[0]} cannot see {folder}; name a folder on storage that all share"
        )
