"""``doxa predict``."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from doxa._base.checks import check_number
from doxa._base.errors import InputError
from doxa.cli._options import AUTOMATIC, File, Jobs, Out, Reading
from doxa.cli._output import check_out, write_result

if TYPE_CHECKING:
    from doxa.tables import Reviews
    from doxa.tables.write import Frames


def predict(
    model: Path,
    file: File,
    /,
    *,
    out: Out = None,
    review: float | None = None,
    explain: bool = False,
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
) -> None:
    """Label the texts of a file of any size. Every row is written, with its prediction.

    For example: doxa predict teams.doxa new.csv --review 0.95 --out labelled.csv

    Parameters
    ----------
    model
        A file written by doxa train, a saved sentiment model, or the word sentiment for the
        built-in lexicon.
    review
        An accuracy to aim for, such as 0.95. Adds a column that numbers the rows which a person
        should then check, from the least certain.
    explain
        Add a column of the words that did most for each label.
    """
    check_out(out, file, model)
    if review is not None:
        check_number("--review", review, above=0, at_most=1)
    saved = None if str(model) == "sentiment" and not model.is_file() else _load(model, jobs)
    write_result(_labelled(saved, reading.batches(file), explain, review, jobs), out, file, model)


def _labelled(
    saved: Any, batches: Iterable["Reviews"], explain: bool, review: float | None, jobs: int
) -> "Frames":
    """The batches with the columns of a saved model, or else of the built-in lexicon."""
    from doxa.cli._predictions import judge_by_lexicon, label, sentiments

    if saved is None or hasattr(saved, "judge"):
        if review is not None:
            raise InputError("--review needs a classifier from doxa train, not a sentiment model")
        judge = partial(judge_by_lexicon, jobs=jobs) if saved is None else saved.judge
        return (label(reviews, partial(sentiments, judge, explain)) for reviews in batches)

    from doxa.cli._classes import classes, with_review_queue

    if review is not None:
        return with_review_queue(saved, batches, explain, review)
    return (label(reviews, partial(classes, saved, explain)) for reviews in batches)


def _load(path: Path, jobs: int) -> Any:
    """A saved model that labels texts."""
    from doxa.classify import RuleClassifier, TextClassifier
    from doxa.sentiment.scorer import SentimentModel
    from doxa.store import load

    model, kinds = load(path), (TextClassifier, RuleClassifier, SentimentModel)
    if not isinstance(model, kinds) or not hasattr(model, "classes_"):
        raise InputError(
            f"{path} holds a {type(model).__name__}, not a trained TextClassifier or "
            "RuleClassifier, or a sentiment model"
        )
    for part in (model, getattr(model, "fallback_", None)):
        if isinstance(part, kinds):
            part.n_jobs = jobs
    return model
