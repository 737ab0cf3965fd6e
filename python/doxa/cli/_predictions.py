"""The columns that ``doxa predict`` adds to each batch of a file."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from doxa._base.errors import InputError
from doxa.classify import RuleClassifier, TextClassifier
from doxa.cli._output import print_note
from doxa.sentiment.scorer import LexiconScorer, SentimentModel
from doxa.store import load
from doxa.tables import Reviews, with_results

Classifier = TextClassifier | RuleClassifier
Model = Classifier | SentimentModel

_WORDS_SHOWN = 5


def load_model(path: Path, jobs: int) -> Model:
    """A saved model that labels texts, or the built-in one."""
    model = LexiconScorer() if str(path) == "sentiment" and not path.is_file() else load(path)
    if not isinstance(model, Model) or not hasattr(model, "classes_"):
        raise InputError(
            f"{path} holds a {type(model).__name__}, not a trained TextClassifier or "
            "RuleClassifier, or a sentiment model"
        )
    for part in (model, getattr(model, "fallback_", None)):
        if isinstance(part, Model):
            part.n_jobs = jobs
    return model


def label(model: Model, reviews: Reviews, explain: bool) -> pd.DataFrame:
    """A batch's own columns and ours, which are empty where the text is."""
    rows, texts = _filled(reviews)
    if isinstance(model, SentimentModel):
        results = _sentiments(model, texts, explain)
    else:
        results = _classes(model, texts, explain)
    results = results.set_axis(rows).reindex(range(len(reviews.texts)))
    columns = {str(name): column.to_numpy() for name, column in results.items()}
    return with_results(reviews.table.frame, columns)


def with_review_queue(
    model: Model, batches: Iterable[Reviews], explain: bool, accuracy: float
) -> Iterator[pd.DataFrame]:
    """As :func:`label`, with each doubtful row's place in the queue of the whole file.

    The batches wait on disk until all the places are known.
    """
    if isinstance(model, SentimentModel):
        raise InputError("--review needs a classifier that doxa train made, not a sentiment model")
    confidences, n_texts = [], 0
    with tempfile.TemporaryFile() as waiting:
        for reviews in batches:
            rows, texts = _filled(reviews)
            queue = model.review_queue(texts, accuracy)
            pickle.dump((label(model, reviews, explain), rows[queue["row"]]), waiting)
            confidences.append(queue["confidence"].to_numpy())
            n_texts += len(texts)
        places = np.concatenate(confidences).argsort(kind="stable").argsort() + 1
        print_note(f"To reach {accuracy:.1%} on the rest, check {len(places):,} of {n_texts:,}.")
        waiting.seek(0)
        for own in np.split(places, np.cumsum(list(map(len, confidences)))[:-1]):
            frame, queued = pickle.load(waiting)
            column = np.full(len(frame), None, dtype=object)
            column[queued] = own.tolist()
            yield with_results(frame, {"review": column})


def _filled(reviews: Reviews) -> tuple[np.ndarray, list[str]]:
    rows = [row for row, text in enumerate(reviews.texts) if text.strip()]
    return np.array(rows, dtype=np.intp), [reviews.texts[row] for row in rows]


def _sentiments(model: SentimentModel, texts: list[str], explain: bool) -> pd.DataFrame:
    judged = model.judge(texts)
    labels, scores, evidence = judged.labels, judged.scores, judged.evidence
    results = pd.DataFrame({"sentiment": labels, "sentiment_score": scores.round(4)})
    if not explain:
        return results
    words = evidence.frame().assign(weight=evidence.contributions * np.sign(scores)[evidence.rows])
    words = words[words["weight"] > 0].sort_values("weight", ascending=False, kind="stable")
    reasons: list[dict[str, None]] = [{} for _ in texts]
    for row, word in zip(words["row"].tolist(), words["text"].tolist(), strict=True):
        reasons[row][word] = None
    return results.assign(why=[", ".join(list(own)[:_WORDS_SHOWN]) for own in reasons])


def _classes(classifier: Any, texts: list[str], explain: bool) -> pd.DataFrame:
    probabilities = classifier.predict_proba(texts)
    results = pd.DataFrame(
        {
            "prediction": classifier.classes_[probabilities.argmax(axis=1)].astype(object),
            "confidence": probabilities.max(axis=1).round(4),
        }
    )
    if getattr(classifier, "fallback_", classifier) is None:
        results.loc[classifier.match(texts) < 0] = np.nan
    return results.assign(why=_reasons(classifier, texts)) if explain else results


def _reasons(classifier: Any, texts: list[str]) -> list[str]:
    deciders = [-1] * len(texts)
    if isinstance(classifier, RuleClassifier):
        deciders, classifier = classifier.match(texts).tolist(), classifier.fallback_

    def reason(text: str, decider: int) -> str:
        if decider >= 0:
            return f"rule {decider + 1}"
        if not isinstance(classifier, TextClassifier):
            return ""
        weights = classifier.explain(text).words.groupby("word")["weight"].sum()
        return ", ".join(weights[weights > 0].nlargest(_WORDS_SHOWN).index)

    return list(map(reason, texts, deciders))
