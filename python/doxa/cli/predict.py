"""``doxa predict``."""

from pathlib import Path

from doxa.cli._options import AUTOMATIC, File, Jobs, Out, Reading
from doxa.cli._output import check_out, write_result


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
    from doxa._base.checks import check_number
    from doxa.cli._predictions import label, load_model, with_review_queue
    from doxa.tables.write import Frames

    check_out(out, file, model)
    if review is not None:
        check_number("--review", review, above=0, at_most=1)
    labeller, batches = load_model(model, jobs), reading.batches(file)
    frames: Frames
    if review is None:
        frames = (label(labeller, reviews, explain) for reviews in batches)
    else:
        frames = with_review_queue(labeller, batches, explain, review)
    write_result(frames, out, file, model)
