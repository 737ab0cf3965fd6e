"""The model file: a zip archive of ``model.json`` and NumPy arrays, as ``numpy.load`` reads."""

import json
import math
import tokenize
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from doxa._base import limits
from doxa._base.errors import InputError
from doxa._base.files import PathLike, staged_file
from doxa.store.classes import name_of
from doxa.store.codec import ARRAY_KINDS, Encoder, decode

FORMAT = "doxa"
# Raise this when older releases would misread new files. Every older format must still load.
FORMAT_VERSION = 1
_INDEX = "model.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError),
    *(SyntaxError, tokenize.TokenError),  # From the header of an array.
)


def save(model: Any, path: PathLike) -> None:
    """Save a fitted estimator, a pipeline of them, a tokenizer or a lexicon, as one file of data.

    Every later release of doxa loads it. The file is written whole or not at all.
    """
    name = type(model).__name__
    if hasattr(model, "best_estimator_"):
        raise InputError(f"a {name} cannot be saved; save its best_estimator_")
    if name_of(type(model)) is None:
        raise InputError(f"save takes one of doxa's models or a pipeline of them, got a {name}")
    if hasattr(model, "get_params") and not _is_fitted(model):
        raise InputError(f"this {name} is not fitted yet, so there is nothing to save")
    _write("model", model, path, name)


def load(path: PathLike) -> Any:
    """Load what :func:`save` wrote. Nothing in the file is run as code."""
    model = _read("model", path)
    if name_of(type(model)) is None:
        raise InputError(f"{path} is damaged: it holds no model")
    return model


def save_parts(kind: str, parts: Mapping[str, Any], path: PathLike) -> None:
    """Save plain data and estimators for a higher layer, whose own ``kind`` of file it is."""
    _write(kind, parts, path, kind)


def load_parts(kind: str, path: PathLike) -> dict[str, Any]:
    """Load what :func:`save_parts` wrote, and refuse any other kind of file."""
    parts = _read(kind, path)
    if not isinstance(parts, dict):
        raise InputError(f"{path} is damaged: it holds no {kind}")
    return parts


def _is_fitted(model: Any) -> bool:
    from sklearn.exceptions import NotFittedError  # Slow to import, and a lexicon needs none of it.
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _write(kind: str, content: Any, path: PathLike, name: str) -> None:
    encoder = Encoder()
    about = {"format": FORMAT, "version": FORMAT_VERSION, "kind": kind}
    index = json.dumps(about | {"content": encoder.encode(content, name)}, separators=(",", ":"))
    with (
        staged_file(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with archive.open(_INDEX, "w", force_zip64=True) as member:
            member.write(index.encode())
        for number, array in enumerate(encoder.arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                npy.write_array(member, array, version=(1, 0), allow_pickle=False)
        _check_size(archive, f"this {name}")  # Never write what could not be loaded.


def _check_size(archive: zipfile.ZipFile, subject: str) -> None:
    limits.MODEL_BYTES.check(sum(member.file_size for member in archive.infolist()), subject)
    limits.MODEL_INDEX_BYTES.check(archive.getinfo(_INDEX).file_size, subject)


def _read(kind: str, path: PathLike) -> Any:
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    with file:
        if file.read(2) != b"PK":
            raise InputError(f"{path} is not a file that doxa saved")
        try:
            with zipfile.ZipFile(file) as archive:
                return decode(_read_index(archive, kind), cache(partial(_read_array, archive)))
        except InputError as error:
            raise InputError(f"{path} cannot be loaded: {error}") from None
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged or cut short: {str(error)[:200]}") from error


def _read_index(archive: zipfile.ZipFile, kind: str) -> Any:
    foreign = InputError("it is not a file that doxa saved")
    if _INDEX not in archive.namelist():
        raise foreign
    # Other methods unpack without a bound on their output.
    if any(
        m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.filelist
    ):
        raise ValueError("it is packed by an unknown method")
    _check_size(archive, "it")
    with archive.open(_INDEX) as member:
        index = json.loads(member.read(archive.getinfo(_INDEX).file_size))
    if not isinstance(index, dict) or index.get("format") != FORMAT:
        raise foreign
    if index["version"] > FORMAT_VERSION:
        raise InputError("a newer release of doxa saved it; upgrade doxa")
    if index["kind"] != kind:
        raise InputError(f"it holds a saved {index['kind']}, not a saved {kind}")
    return index["content"]


def _read_array(archive: zipfile.ZipFile, number: int) -> NDArray[Any]:
    about = archive.getinfo(f"{number:d}.npy")
    with archive.open(about) as member:
        # NumPy allocates what the header claims, so that is first held against the real size.
        if npy.read_magic(member) != (1, 0):
            raise ValueError("an array is in an unknown format")
        shape, _, dtype = npy.read_array_header_1_0(member)
        size = math.prod(shape) * max(dtype.itemsize, 1)
        if dtype.kind not in ARRAY_KINDS or size != about.file_size - member.tell():
            raise ValueError("an array is not what its header says")
        member.seek(0)
        array = npy.read_array(member, allow_pickle=False)
    return np.asarray(array, dtype.newbyteorder("="))
