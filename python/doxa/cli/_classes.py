"""The columns that ``doxa predict`` adds for a classifier."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from doxa.classify import RuleClassifier, TextClassifier
from doxa.classify.explanation import strongest_words
from doxa.classify.labels import Positions
from doxa.classify.rules import NO_MATCH
from doxa.cli._output import print_note
from doxa.cli._predictions import WORDS_SHOWN, filled, label
from doxa.tables import Reviews

Classifier = TextClassifier | RuleClassifier


def with_review_queue(
    classifier: Classifier, batches: Iterable[Reviews], explain: bool, accuracy: float
) -> Iterator[pd.DataFrame]:
    """The labelled batches, with each doubtful row's place in the queue of the whole file.

    The batches wait on disk until all the places are known.
    """
    predict = partial(classes, classifier, explain, least=classifier.threshold(accuracy).confidence)
    confidences, n_texts = [], 0
    with tempfile.TemporaryFile() as waiting:
        for reviews in batches:
            pickle.dump(frame := label(reviews, predict), waiting)
            confidences.append(frame.iloc[:, -1].dropna().to_numpy())
            n_texts += len(filled(reviews)[1])
        places = np.concatenate(confidences).argsort(kind="stable").argsort() + 1
        print_note(f"To reach {accuracy:.1%} on the rest, check {len(places):,} of {n_texts:,}.")
        waiting.seek(0)
        for own in np.split(places, np.cumsum(list(map(len, confidences)))[:-1]):
            frame = pickle.load(waiting)
            column = np.full(len(frame), None, dtype=object)
            column[frame.iloc[:, -1].notna()] = own.tolist()
            frame[frame.columns[-1]] = column
            yield frame


def classes(
    classifier: Classifier, explain: bool, texts: list[str], least: float | None = None
) -> pd.DataFrame:
    """With ``least``, a last column holds the confidence of the texts that fall short of it."""
    model, deciders = classifier, np.full(len(texts), NO_MATCH)
    if isinstance(classifier, RuleClassifier):
        model, deciders = classifier.fallback_, classifier.match(texts)
    probabilities = classifier.predict_proba(texts)
    confidence, is_unmatched = probabilities.max(axis=1), deciders == NO_MATCH
    prediction = classifier.classes_[probabilities.argmax(axis=1)].astype(object)
    results = pd.DataFrame({"prediction": prediction, "confidence": confidence.round(4)})
    if model is None:
        results.loc[is_unmatched] = np.nan
    if explain:
        results["why"] = _reasons(model, texts, deciders)
    if least is not None:
        results["review"] = np.where(is_unmatched & (confidence < least), confidence, np.nan)
    return results


def _reasons(model: object, texts: list[str], deciders: Positions) -> list[str]:
    reasons = ["" if decider == NO_MATCH else f"rule {decider + 1}" for decider in deciders]
    if isinstance(model, TextClassifier):
        rest = np.flatnonzero(deciders == NO_MATCH)
        words = model.explain_words([texts[row] for row in rest])
        for row, own in zip(rest, strongest_words(words, len(rest), WORDS_SHOWN), strict=True):
            reasons[row] = ", ".join(own)
    return reasons
