"""Checks of parameters and texts. A refusal names the value and the rule."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real

import numpy as np

from doxa._base.errors import InputError

Seed = int | np.random.RandomState | np.random.Generator | None


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that is not among the choices."""
    if value not in tuple(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")


def check_integer(name: str, value: object, *, at_least: int = 1, at_most: int = 2**31 - 1) -> int:
    """Return a whole number within the limits."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < at_least:
        raise InputError(f"{name} must be a whole number of at least {at_least}, got {value!r}")
    if int(value) > at_most:
        raise InputError(f"{name} must be at most {at_most:,}, got {value!r}")
    return int(value)


def check_number(
    name: str,
    value: object,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    below: float = math.inf,
    at_most: float = math.inf,
) -> float:
    """Return a finite number within the limits."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if above < number < below and at_least <= number <= at_most:
            return number
    limits = {"above": above, "at least": at_least, "below": below, "at most": at_most}
    rule = " and ".join(f"{word} {at:g}" for word, at in limits.items() if math.isfinite(at))
    raise InputError(f"{name} must be {rule or 'a finite number'}, got {value!r}")


def check_seed(random_state: Seed) -> int:
    """Turn scikit-learn's ``random_state`` into the one integer that a kernel starts from."""
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**32))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**32, dtype=np.uint32))
    return check_integer("random_state", random_state, at_least=0, at_most=2**32 - 1)


def check_texts(texts: Iterable[object]) -> list[str]:
    """Return texts as a list of strings, in which a missing value is an empty text."""
    is_table = getattr(texts, "ndim", 1) != 1 or hasattr(texts, "columns")
    if is_table or isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise InputError(f"expected a list or column of texts, got a {type(texts).__name__}")
    return [text if type(text) is str else _as_text(text, row) for row, text in enumerate(texts)]


def _as_text(value: object, row: int) -> str:
    import pandas as pd  # Slow to import, and plain strings never need it.

    if isinstance(value, str):
        return str(value)
    if pd.isna([value]).all() and not isinstance(value, Iterable):
        return ""
    raise InputError(f"text {row} must be a string, got a value of type {type(value).__name__}")
