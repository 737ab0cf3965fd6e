"""The inputs of a sweep: one text, 300 or a whole corpus, with other texts for each round."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benches import corpora
from benches.race import MOST_ROUNDS

_SINGLE_TEXTS = 201


@dataclass(frozen=True)
class Batch:
    """The rows of one round."""

    rows: list[dict[str, Any]]
    texts: list[str]

    def column(self, field: str) -> list[Any]:
        return [row[field] for row in self.rows]

    def write_csv(self, path: Path, *fields: str) -> Path:
        """Write the column ``text``, and then ``fields``."""
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["text", *fields], extrasaction="ignore")
            writer.writeheader()
            writer.writerows(self.rows)
        return path


@dataclass(frozen=True)
class Sample:
    """``size`` random texts of a corpus, or all of them."""

    corpus: str
    size: int | None = None

    def __str__(self) -> str:
        return f"{self.size:,} of {self.corpus}" if self.size else f"All of {self.corpus}"

    @property
    def language(self) -> str:
        return self.corpus[:2]

    def batches(self) -> Iterator[Batch]:
        """Rows for each round. No part of a corpus comes twice, as doxa remembers recent words."""
        rows = corpora.shuffled(self.corpus)
        if self.size is None:
            parts = [rows] * MOST_ROUNDS
        elif self.size == 1:
            parts = [[row] for row in rows[-_SINGLE_TEXTS:]]
        else:
            n_rounds = min(max(1, len(rows) // self.size), MOST_ROUNDS)
            parts = [rows[i * self.size : (i + 1) * self.size] for i in range(n_rounds)]
        return (Batch(part, [row["text"] for row in part]) for part in parts)

    def first(self) -> Batch:
        return next(self.batches())

    def spare(self, size: int) -> Batch:
        """Rows to train or warm up on, from just before the single texts at the corpus's end."""
        rows = corpora.shuffled(self.corpus)[-_SINGLE_TEXTS - size : -_SINGLE_TEXTS]
        return Batch(rows, [row["text"] for row in rows])


# Short texts and long in each language. Korean has no corpus of long texts.
_KINDS = ("en-tweets", "en-imdb", "zh-shopping", "zh-news", "ko-movies")
SINGLE = [Sample(corpus, 1) for corpus in _KINDS]
SMALL = [Sample(corpus, 300) for corpus in _KINDS]
WHOLE = [Sample(corpus) for corpus in ("en-tweets", "en-reuters", "zh-hotel", "ko-treebank")]
