"""Chinese words. Traditional characters are simplified first, so both scripts split alike."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from doxa._base.arrays import Indices
from doxa.text.scripts import (
    CODE_POINTS,
    Script,
    code_points,
    from_code_points,
    has_script,
    scripts_of,
)

# Some thousand characters, up to a space. The words of so few stay in the processor's cache.
_PIECE = re.compile("(?s).{1,10000}[^ ]*+")

# What to add to each code point to simplify it, filled in as characters are met.
_shifts = np.zeros(CODE_POINTS, dtype=np.int32)
_is_met = np.zeros(CODE_POINTS, dtype=np.bool_)


def simplify(text: str) -> str:
    """The text in simplified characters: one for one, so that offsets hold."""
    if not has_script(text, Script.HAN):
        return text
    return from_code_points(simplify_codes(code_points(text)))


def simplify_codes(codes: Indices) -> Indices:
    """The same for code points."""
    is_met = _is_met.take(codes)
    if not is_met.all():
        new = np.unique(codes[~is_met])
        han = new[scripts_of(new) == Script.HAN]
        # A line each, or OpenCC would read them as phrases.
        lines = _opencc().convert(unicodedata.normalize("NFC", "\n".join(from_code_points(han))))
        _shifts[han] = code_points("".join([line[0] for line in lines.split()])) - han
        _is_met[new] = True
    return codes + _shifts.take(codes)


@cache
def _opencc() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@cache
def jieba() -> Any:
    """A segmenter of our own, so that review words never leak into the user's ``rjieba``."""
    import rjieba

    segmenter = rjieba.Jieba()
    for line in (files("doxa.text.zh") / "words.txt").read_text("utf-8").splitlines():
        if word := line.partition("#")[0].strip():
            segmenter.add_word(word, None, None)
    return segmenter


def cut(runs: str) -> list[str]:
    """The words in runs of simplified characters. A space is a word too."""
    # Guessing unknown words glues adverbs to adjectives (很差), and the rules then miss both.
    words: list[str] = jieba().cut(runs, False)
    return words


def word_lengths(runs: str, threads: int) -> Indices:
    """The length of each of those words."""

    def lengths(piece: str) -> Indices:
        words = cut(piece)
        return np.fromiter(map(len, words), dtype=np.int32, count=len(words))

    pieces = _PIECE.findall(runs)
    if min(threads, len(pieces)) == 1:
        return np.concatenate(list(map(lengths, pieces)))
    from concurrent.futures import ThreadPoolExecutor

    jieba()  # Or each thread would load one.
    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(lengths, pieces)))
