"""Chinese words. Traditional characters are simplified first, so both scripts split alike."""

import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from doxa._base.arrays import Indices, bounds_of
from doxa.text.scripts import Script, code_points, scripts_of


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


def find_words(codes: Indices) -> tuple[list[str], Indices, Indices]:
    """The simplified words in a text's runs of Han characters, with their starts and ends."""
    is_han = scripts_of(codes) == Script.HAN
    # jieba gets the runs alone, each followed by a line break.
    kept = np.flatnonzero(is_han | np.roll(is_han, 1)).astype(np.int32)
    if len(kept) == 0:
        return [], kept, kept
    runs = np.where(is_han[kept], codes[kept], ord("\n"))
    table = np.bincount(runs).astype(np.int32)
    used = np.flatnonzero(table)
    table[used] = code_points(simplify("".join(map(chr, used.tolist()))))
    # Guessing unknown words glues adverbs to adjectives (很差), which hides both from the rules.
    words = jieba().cut(table[runs].tobytes().decode("utf-32-le"), False)
    bounds = bounds_of(np.fromiter(map(len, words), dtype=np.intp, count=len(words)))
    firsts, lasts = kept[bounds[:-1]], kept[bounds[1:] - 1]
    is_word = is_han[firsts]
    return [word for word in words if word != "\n"], firsts[is_word], lasts[is_word] + 1
