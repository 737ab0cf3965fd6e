"""The public corpora that tests and benchmarks read from the folder named by ``DOXA_DATA``."""

import gzip
import json
import os
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

_LEXICONS = {"en": "en-hu-liu", "zh": "zh-ntusd", "ko": "ko-knu"}
_TREEBANKS = {"en-treebank": "en_ewt", "zh-treebank": "zh_gsdsimp", "ko-treebank": "ko_gsd"}


def data_folder() -> Path:
    if "DOXA_DATA" not in os.environ:
        raise SystemExit("Set DOXA_DATA to the folder of corpora: see docs/corpora.md.")
    return Path(os.environ["DOXA_DATA"])


@cache
def _rows(corpus: str) -> list[dict[str, Any]]:
    if corpus in _TREEBANKS:
        return [{"text": text} for text in _sentences(_TREEBANKS[corpus])]
    with gzip.open(data_folder() / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _sentences(treebank: str) -> Iterator[str]:
    for path in sorted(data_folder().glob(f"treebanks/{treebank}-*.conllu.gz")):
        yield from re.findall(r"(?m)^# text = (.*)", gzip.decompress(path.read_bytes()).decode())


def shuffled(corpus: str) -> list[dict[str, Any]]:
    """Every row, in a fixed random order. Most files are sorted by label."""
    rows = _rows(corpus)
    return random.Random(0).sample(rows, len(rows))


def column(corpus: str, field: str = "text", sample: int | None = None) -> list[Any]:
    """One field of every row, or of a random sample that is the same for each field."""
    rows = _rows(corpus)
    if sample is not None:
        rows = random.Random(0).sample(rows, min(sample, len(rows)))
    return [row[field] for row in rows]


@cache
def gold_lexicon(language: str) -> dict[str, float]:
    """The scores of a language's published lexicon."""
    lines = (data_folder() / f"lexicons/{_LEXICONS[language]}.tsv").read_text("utf-8").splitlines()
    return {word: float(score) for word, score in (line.split("\t") for line in lines[1:])}
