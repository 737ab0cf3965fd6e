"""``doxa predict``."""

from functools import partial
from pathlib import Path
from typing import Any

from doxa._base.checks import check_number
from doxa._base.errors import InputError
from doxa.cli._options import AUTOMATIC, File, Jobs, Out, Reading
from doxa.cli._output import check_out, write_result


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
    from doxa.cli._predictions import judge_by_lexicon, label, sentiments

    check_out(out, file, model)
    if review is not None:
        check_number("--review", review, above=0, at_most=1)
    is_builtin = str(model) == "sentiment" and not model.is_file()
    saved: Any = None if is_builtin else _load(model, jobs)
    batches = reading.batches(file)
    if is_builtin or hasattr(saved, "judge"):
        if review is not None:
            raise InputError(
                "--review needs a classifier that doxa train made, not a sentiment model"
            )
        judge = partial(judge_by_lexicon, jobs=jobs) if is_builtin else saved.judge
        columns = partial(sentiments, judge, explain)
    else:
        from doxa.cli._classes import classes, with_review_queue

        if review is not None:
            return write_result(
                with_review_queue(saved, batches, explain, review), out, file, model
            )
        columns = partial(classes, saved, explain)
    return write_result((label(reviews, columns) for reviews in batches), out, file, model)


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
