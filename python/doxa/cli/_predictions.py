"""Adds a model's columns to each batch of a file, and makes those of a sentiment model."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.sentiment.judgement import Judgement
from doxa.sentiment.reader import Reader
from doxa.tables import Reviews, with_results
from doxa.text.tokenizer import Tokenizer

WORDS_SHOWN = 5


def label(reviews: Reviews, predict: Callable[[list[str]], pd.DataFrame]) -> pd.DataFrame:
    """A batch's own columns and ours, which are empty where the text is."""
    rows, texts = filled(reviews)
    results = predict(texts).set_axis(rows).reindex(range(len(reviews.texts)))
    columns = {str(name): column.to_numpy() for name, column in results.items()}
    return with_results(reviews.table.frame, columns)


def filled(reviews: Reviews) -> tuple[Bounds, list[str]]:
    """The rows that have a text, and their texts."""
    rows = [row for row, text in enumerate(reviews.texts) if text.strip()]
    return np.array(rows, dtype=np.intp), [reviews.texts[row] for row in rows]


def judge_by_lexicon(texts: list[str], jobs: int) -> Judgement:
    """As ``LexiconScorer().judge``, without the second that scikit-learn takes to import."""
    return Judgement.by_means(Reader.of().read(Tokenizer().tokenize(texts, n_jobs=jobs)).evidence)


def sentiments(
    judge: Callable[[list[str]], Judgement], explain: bool, texts: list[str]
) -> pd.DataFrame:
    labels, scores, evidence = judge(texts)
    results = pd.DataFrame({"sentiment": labels, "sentiment_score": scores.round(4)})
    if not explain:
        return results
    words = evidence.frame().assign(weight=evidence.contributions * np.sign(scores)[evidence.rows])
    words = words[words["weight"] > 0].sort_values("weight", ascending=False, kind="stable")
    reasons: list[dict[str, None]] = [{} for _ in texts]
    for row, word in zip(words["row"].tolist(), words["text"].tolist(), strict=True):
        reasons[row][word] = None
    return results.assign(why=[", ".join(list(own)[:WORDS_SHOWN]) for own in reasons])
