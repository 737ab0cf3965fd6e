"""Chinese words. Traditional characters are simplified first, so both scripts split alike."""

import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from doxa._base.arrays import Indices
from doxa.text.scripts import Script, code_points, from_code_points, scripts_of


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _Simplified(dict[int, str]):
    """A ``str.translate`` table. One character for one, so that offsets hold."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if scripts_of(code_points(character))[0] == Script.HAN:
            character = _converter().convert(unicodedata.normalize("NFC", character))[0]
        self[code] = character
        return character


_SIMPLIFIED = _Simplified()


def simplify(text: str) -> str:
    return text.translate(_SIMPLIFIED)


@cache
def jieba() -> Any:
    """A segmenter of our own, so that review words never leak into the user's ``rjieba``."""
    import rjieba

    segmenter = rjieba.Jieba()
    for line in (files("doxa.text.zh") / "words.txt").read_text("utf-8").splitlines():
        if word := line.partition("#")[0].strip():
            segmenter.add_word(word, None, None)
    return segmenter


def segment(codes: Indices) -> list[str]:
    """The simplified words of Han characters, given as code points. A space is a word too."""
    table = np.bincount(codes).astype(np.int32)
    used = np.flatnonzero(table)
    table[used] = code_points(simplify(from_code_points(used)))
    # Guessing unknown words glues adverbs to adjectives (很差), which hides both from the rules.
    words: list[str] = jieba().cut(from_code_points(table[codes]), False)
    return words
