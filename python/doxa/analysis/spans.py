"""The long tables: a line for each passage or mention, with its text and its place in the input."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from doxa.analysis.corpus import Corpus

_BATCH_LINES = 250_000


def passage_table(spans: pd.DataFrame, corpus: Corpus, themes: pd.Series) -> pd.DataFrame:
    """Clauses that complain or praise. ``themes`` holds the themes' names."""
    passages = _located(spans, corpus)
    passages["theme"] = passages["theme"].map(themes).astype("category")
    return passages[["row", "kind", "theme", "column", "start", "end", "text"]]


def mention_table(spans: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Mentions of aspects, with their opinion words."""
    mentions = _located(spans, corpus)
    columns = ["row", "aspect", "polarity", "score", "column", "start", "end", "text"]
    return mentions[columns].assign(
        score=mentions["score"].round(3),
        opinion=excerpts(mentions[["row", "opinion_start", "opinion_end"]], corpus.texts),
    )


def in_batches(spans: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """At least one batch. The excerpts of a million reviews would take a gigabyte at once."""
    starts = range(0, max(len(spans), 1), _BATCH_LINES)
    return (spans.iloc[start : start + _BATCH_LINES] for start in starts)


def excerpts(spans: pd.DataFrame, texts: Sequence[str]) -> pd.Series:
    """The text of each span, whose three columns are its row, start and end."""
    places = zip(*(column.tolist() for _, column in spans.items()), strict=True)
    return pd.Series([texts[row][start:end] for row, start, end in places], dtype=object)


def _located(spans: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Spans with their text, and with offsets into the input's title or text column."""
    spans = spans.reset_index(drop=True)
    text_starts = corpus.text_starts[spans["row"]]
    in_text = spans["start"].to_numpy() >= text_starts
    columns = pd.Categorical([corpus.columns.get(role) for role in ("title", "text")])
    return spans.assign(
        text=excerpts(spans[["row", "start", "end"]], corpus.texts),
        column=columns[in_text.astype(np.intp)],
        start=spans["start"] - text_starts * in_text,
        end=spans["end"] - text_starts * in_text,
    )
