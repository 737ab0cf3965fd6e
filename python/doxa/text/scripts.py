"""The writing systems that doxa tells apart."""

import re
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Indices

CODE_POINTS = 0x110000


class Script(IntEnum):
    OTHER = 0
    LATIN = 1
    HAN = 2
    HANGUL = 3
    KANA = 4


_RANGES = {
    Script.LATIN: [(0x41, 0x5A), (0x61, 0x7A), (0xC0, 0x24F), (0x1E00, 0x1EFF)],
    Script.HAN: [
        (0x3007, 0x3007),
        (0x3400, 0x4DBF),
        (0x4E00, 0x9FFF),
        (0xF900, 0xFAFF),
        (0x20000, 0x323AF),
    ],
    Script.HANGUL: [(0x1100, 0x11FF), (0xAC00, 0xD7A3)],
    Script.KANA: [(0x3041, 0x3096), (0x30A1, 0x30FA), (0x30FC, 0x30FF)],
}


def character_class(script: Script) -> str:
    """A script's letters, as the inside of a regular expression's brackets."""
    return "".join(f"{chr(first)}-{chr(last)}" for first, last in _RANGES[script])


@cache
def _letter(script: Script) -> re.Pattern[str]:
    return re.compile(f"[{character_class(script)}]")


def has_script(text: str, script: Script) -> bool:
    """Whether the text has a letter of an Eastern script."""
    return not text.isascii() and _letter(script).search(text) is not None


@cache
def _script_table() -> NDArray[np.uint8]:
    table = np.zeros(CODE_POINTS, dtype=np.uint8)
    for script, ranges in _RANGES.items():
        for first, last in ranges:
            table[first : last + 1] = script
    return table


def code_points(text: str) -> Indices:
    """One number a character."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.int32)


def from_code_points(codes: NDArray[np.integer[Any]]) -> str:
    return codes.astype("<i4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def scripts_of(codes: Indices) -> NDArray[np.uint8]:
    """The script of each code point."""
    return _script_table().take(codes)
