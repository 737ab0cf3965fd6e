"""A model as a JSON tree, with its arrays beside it.

Strings, whole and finite numbers, booleans, None and lists stand for themselves. Anything else is
a JSON object with a single key, which says what it is: ``{"tuple": [1, 2]}``, ``{"array": 0}``.
"""

import copy
import math
from collections.abc import Callable, KeysView, Mapping
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from doxa._base.checks import check_seed
from doxa._base.errors import InputError
from doxa._base.matrices import check_structure
from doxa.store.classes import class_named, name_of
from doxa.store.objects import rebuild, state_of
from doxa.store.probes import check_probe, probe

# Booleans, whole and real numbers, strings and dates: the arrays that are nothing but their bytes.
ARRAY_KINDS = "biufUSM"
_BRANCHES = {list, dict}
_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
_SPARSE = {
    kind.__name__: kind
    for kind in (sparse.csr_array, sparse.csc_array, sparse.csr_matrix, sparse.csc_matrix)
}


class Encoder:
    """Turns values into JSON trees, and gathers their ``arrays``."""

    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []

    def encode(self, value: Any, place: str) -> Any:
        """``place`` names the value, in case it has to be refused."""
        kind = type(value)
        if value is None or kind in (str, int, bool):
            return value
        if kind is float:
            return value if math.isfinite(value) else {"float": str(value)}
        if name := name_of(kind):
            fields = sorted(state_of(value).items())
            state = {key: self.encode(field, f"{place}.{key}") for key, field in fields}
            probes = [probe(value)] if name.startswith("sklearn.") else []
            return {"object": [name, state, *probes]}
        if kind is list and _stand_for_themselves(value):
            return value
        if kind is list and _are_rows(value):
            return {"rows": self.encode(np.stack(value), place)}
        if kind in (list, range) or isinstance(value, KeysView):
            return [self.encode(item, place) for item in value]
        if kind in _COLLECTIONS.values():
            items = self.encode(list(value), place)
            return {kind.__name__: items if kind is tuple else sorted(items, key=repr)}
        if isinstance(value, Mapping):
            return {"dict": self.encode([list(value), list(value.values())], place)}
        if isinstance(value, PurePath):
            return {"path": value.as_posix()}
        return self._encode_numeric(value, place)

    def _encode_numeric(self, value: Any, place: str) -> Any:
        kind = type(value)
        if isinstance(value, np.str_ | np.bool_ | np.integer | np.floating):
            return self.encode(value.item(), place)
        if kind in _SPARSE.values():
            parts = [value.data, value.indices, value.indptr, value.shape]
            return {"sparse": [kind.__name__, *self.encode(parts, place)]}
        if kind in (np.random.RandomState, np.random.Generator):
            return check_seed(copy.deepcopy(value))  # The seed that it would give next.
        if isinstance(value, np.dtype) or (kind is type and issubclass(value, np.number)):
            return {"dtype": np.dtype(value).name}
        if hasattr(value, "__array__") and kind is not type:
            array = np.asarray(value)
            if array.dtype.kind == "O":
                return {"objects": self.encode([array.ravel().tolist(), array.shape], place)}
            if array.dtype.kind in ARRAY_KINDS:
                self.arrays.append(array)
                return {"array": len(self.arrays) - 1}
        raise InputError(
            f"{place} holds a {kind.__module__}.{kind.__qualname__}, which cannot be saved as data"
        )


def _stand_for_themselves(items: list[Any]) -> bool:
    kinds = set(map(type, items))
    return kinds <= {str, int} or (kinds == {float} and all(map(math.isfinite, items)))


def _are_rows(items: list[Any]) -> bool:
    """Whether items stack into one array, as a mapping's word vectors do."""
    if len(items) < 2 or any(type(item) is not np.ndarray for item in items):
        return False
    is_alike = len({(item.shape, item.dtype) for item in items}) == 1
    return is_alike and items[0].ndim == 1 and len(items[0]) > 0


def decode(tree: Any, read_array: Callable[[int], NDArray[Any]]) -> Any:
    """The value that a tree stands for. A malformed one raises one of Python's usual errors."""

    def walk(node: Any) -> Any:
        if type(node) is list:
            if _BRANCHES.isdisjoint(map(type, node)):
                return node
            return list(map(walk, node))
        if type(node) is not dict:
            return node
        [(tag, content)] = node.items()
        if tag == "object":
            name, fields, *probes = content
            state = {key: walk(field) for key, field in fields.items()}
            instance = rebuild(class_named(name), state)
            for saved in probes:
                check_probe(instance, state, saved)
            return instance
        if tag == "array":
            return read_array(content)
        return _BUILDERS[tag](walk(content))

    return walk(tree)


def _build_rows(array: NDArray[Any]) -> list[Any]:
    if not array.size:  # An empty array can claim any number of rows.
        raise ValueError("a list of arrays is empty")
    return list(array)


def _build_objects(content: list[Any]) -> NDArray[Any]:
    items, shape = content
    return np.fromiter(items, dtype=object, count=len(items)).reshape(shape)


def _build_sparse(content: list[Any]) -> Any:
    name, values, indices, bounds, shape = content
    matrix = _SPARSE[name]((values, indices, bounds), shape=shape)
    if matrix.dtype.kind not in "biuf":
        raise ValueError("a sparse matrix holds no numbers")
    return check_structure(matrix)


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    **_COLLECTIONS,
    "float": float,
    "path": Path,
    "dtype": lambda name: np.dtype(name).type,
    "dict": lambda content: dict(zip(*content, strict=True)),
    "rows": _build_rows,
    "objects": _build_objects,
    "sparse": _build_sparse,
}
