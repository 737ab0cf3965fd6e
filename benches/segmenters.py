"""The Chinese and Korean segmenters as a peer's user would call them, and as floors."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from benches.processes import run_script

_NAMES = {"zh": "rjieba", "ko": "Kiwi"}


@cache
def kiwi(threads: int = 1) -> Any:
    """Kiwi as doxa sets it up."""
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=threads, load_multi_dict=False)


def segmented(texts: list[str], language: str) -> list[str]:
    """Texts with spaces between their words."""
    if language == "zh":
        import rjieba

        return [" ".join(rjieba.cut(text)) for text in texts]
    if language == "ko":
        return [" ".join(token.form for token in own) for own in kiwi().tokenize(texts)]
    return texts


def segmenter_floor(language: str) -> tuple[str, Callable[..., Any]] | None:
    """The segmenter alone, on a batch."""
    if language not in _NAMES:
        return None
    return _NAMES[language], lambda batch: segmented(batch.texts, language)


def import_floor(language: str) -> tuple[str, Callable[..., Any]]:
    """A process that only imports scikit-learn and pandas, and loads the segmenter."""
    code = f"""
import os, sklearn.base, pandas
from benches.segmenters import segmented
segmented(["好 좋다"], {language!r})
os._exit(0)
"""
    name = f"Imports, loading {_NAMES[language]}" if language in _NAMES else "Imports"
    return name, partial(run_script, code)
