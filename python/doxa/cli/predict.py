"""``doxa predict``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from doxa._base.errors import InputError
from doxa.cli._options import AUTOMATIC, File, Jobs, Out, Reading
from doxa.cli._output import check_out, print_note, write_result

if TYPE_CHECKING:
    from doxa.classify import RuleClassifier, TextClassifier

_WORDS_SHOWN = 5


def predict(
    model: Path,
    file: File,
    *,
    out: Out = None,
    review: float | None = None,
    explain: bool = False,
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
) -> None:
    """Label texts with a saved model. Every row is written, with a prediction and a confidence.

    For example: doxa predict teams.doxa new.csv --review 0.95 --out labelled.csv

    Parameters
    ----------
    model
        A file written by doxa train.
    review
        An accuracy to aim for, such as 0.95. Adds a column that numbers the rows which a person
        should then check, from the least certain.
    explain
        Add a column of the words that did most for each label.
    """
    import numpy as np
    import pandas as pd

    from doxa._base.checks import check_number
    from doxa.tables import with_results

    check_out(out, file, model)
    if review is not None:
        check_number("--review", review, above=0, at_most=1)
    classifier = _load_classifier(model, jobs)
    reviews = reading.texts(file)
    rows = [row for row, text in enumerate(reviews.texts) if text.strip()]
    texts = [reviews.texts[row] for row in rows]

    probabilities = classifier.predict_proba(texts)
    results = pd.DataFrame(
        {
            "prediction": classifier.classes_[probabilities.argmax(axis=1)].astype(object),
            "confidence": probabilities.max(axis=1).round(4),
        }
    )
    if getattr(classifier, "fallback_", classifier) is None:
        results.loc[classifier.match(texts) < 0] = np.nan
    if explain:
        results["why"] = _reasons(classifier, texts)
    if review is not None:
        queue = classifier.review_queue(texts, review)["row"]
        results["review"] = pd.Series(range(1, len(queue) + 1), index=queue, dtype=object)
        print_note(f"To reach {review:.1%} on the rest, check {len(queue):,} of {len(texts):,}.")
    results = results.set_axis(rows).reindex(range(len(reviews.texts)))
    columns = {str(name): column.to_numpy() for name, column in results.items()}
    write_result(with_results(reviews.table.frame, columns), out, file, model)


def _load_classifier(path: Path, jobs: int) -> TextClassifier | RuleClassifier:
    from doxa.classify import RuleClassifier, TextClassifier
    from doxa.store import load

    model = load(path)
    if not isinstance(model, TextClassifier | RuleClassifier) or not hasattr(model, "classes_"):
        raise InputError(
            f"{path} holds a {type(model).__name__}, not a trained TextClassifier or RuleClassifier"
        )
    for part in (model, getattr(model, "fallback_", None)):
        if isinstance(part, TextClassifier | RuleClassifier):
            part.n_jobs = jobs
    return model


def _reasons(classifier: Any, texts: list[str]) -> list[str]:
    from doxa.classify import RuleClassifier, TextClassifier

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
