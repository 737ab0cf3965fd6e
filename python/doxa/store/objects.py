"""Taking an object of a listed class apart, and putting it together without running its code."""

import dataclasses
import inspect
from functools import cached_property
from typing import Any

from doxa.text.user_terms import read_words

# A pipeline's cache is a folder of pickles, which a file must not be able to point at.
_NEVER_STORED = {"memory"}
# Word lists that a model without a fit reads on each use. A file stores their words, not a path.
_WORD_LISTS = {"LexiconScorer": "negators"}


def state_of(instance: Any) -> dict[str, Any]:
    """The fields of a record, or the parameters and fitted attributes of an estimator."""
    kind = type(instance)
    if isinstance(instance, tuple):
        return dict(zip(kind._fields, instance, strict=True))
    if dataclasses.is_dataclass(instance):
        return {field.name: getattr(instance, field.name) for field in dataclasses.fields(instance)}
    state = {
        name: value
        for name, value in vars(instance).items()
        if name not in _NEVER_STORED and not isinstance(getattr(kind, name, None), cached_property)
    }
    if (words := _WORD_LISTS.get(kind.__name__)) and state[words] is not None:
        state[words] = read_words(state[words])
    return state


def rebuild(kind: Any, state: dict[str, Any]) -> Any:
    """Make an instance. A parameter added since the file was saved takes its default."""
    if issubclass(kind, tuple):
        return kind(**state)
    defaults = _defaults(kind)
    if missing := [name for name in defaults if name not in state and defaults[name] is _REQUIRED]:
        raise ValueError(f"its {kind.__name__} lacks {missing[0]!r}")
    for name in state.keys() - defaults.keys():
        if dataclasses.is_dataclass(kind) or name.startswith("__") or hasattr(kind, name):
            raise ValueError(f"a {kind.__name__} has no stored attribute {name!r}")
    if (words := _WORD_LISTS.get(kind.__name__)) and not isinstance(state.get(words), list | None):
        raise ValueError(f"its {words} are not a list")
    instance = object.__new__(kind)
    stored = {name: value for name, value in state.items() if name not in _NEVER_STORED}
    vars(instance).update(defaults | stored)
    return instance


_REQUIRED = inspect.Parameter.empty


def _defaults(kind: Any) -> dict[str, Any]:
    if not dataclasses.is_dataclass(kind):
        return {name: given.default for name, given in inspect.signature(kind).parameters.items()}
    return {field.name: _field_default(field) for field in dataclasses.fields(kind)}


def _field_default(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return _REQUIRED if field.default is dataclasses.MISSING else field.default
