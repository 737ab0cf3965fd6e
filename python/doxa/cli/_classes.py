"""The columns that ``doxa predict`` adds for a classifier."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from doxa.classify import RuleClassifier, TextClassifier
from doxa.cli._output import print_note
from doxa.cli._predictions import WORDS_SHOWN, filled, label
from doxa.tables import Reviews, with_results

Classifier = TextClassifier | RuleClassifier


def with_review_queue(
    model: Classifier, batches: Iterable[Reviews], explain: bool, accuracy: float
) -> Iterator[pd.DataFrame]:
    """The labelled batches, with each doubtful row's place in the queue of the whole file.

    The batches wait on disk until all the places are known.
    """
    confidences, n_texts = [], 0
    with tempfile.TemporaryFile() as waiting:
        for reviews in batches:
            rows, texts = filled(reviews)
            queue = model.review_queue(texts, accuracy)
            pickle.dump(
                (label(reviews, partial(classes, model, explain)), rows[queue["row"]]), waiting
            )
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


def classes(classifier: Any, explain: bool, texts: list[str]) -> pd.DataFrame:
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
        return ", ".join(weights[weights > 0].nlargest(WORDS_SHOWN).index)

    return list(map(reason, texts, deciders))
