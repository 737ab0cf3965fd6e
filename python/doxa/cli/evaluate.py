"""``doxa evaluate``."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from doxa.cli._labelled import DEFAULT_RECIPE, Label, Labelled, Recipe, read_labelled
from doxa.cli._options import AUTOMATIC, File, Jobs, Reading, Seed
from doxa.cli._output import check_out, print_table, print_text, write_result
from doxa.cli._pages import Page, check_page, excerpt, write_page

if TYPE_CHECKING:
    from doxa.classify.evaluation import Evaluation, Mistake

_WORDS_SHOWN = 4
# Beyond this many characters, the columns of the confusion table are numbered instead of named.
_WIDEST_HEADER = 60


def evaluate(
    file: File,
    /,
    *,
    label: Label = "label",
    folds: int = 10,
    fold_column: str | None = None,
    mistakes: int = 10,
    out: Path | None = None,
    page: Page = None,
    recipe: Recipe = DEFAULT_RECIPE,
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
    seed: Seed = 0,
) -> None:
    """Cross-validate a classifier: its scores, what it confuses, and its worst mistakes.

    For example: doxa evaluate tickets.csv --label team --page teams.html

    Parameters
    ----------
    folds
        How many parts to hold out in turn. Copies of a text stay in one part.
    fold_column
        A column that names each row's part instead, such as its product or month.
    mistakes
        How many of the most confident mistakes to explain.
    out
        Write the labelled rows, each with its held-out prediction, to this table.
    """
    from doxa.classify import cross_validate
    from doxa.tables import with_results

    check_out(out, file, recipe.rules)
    check_page(page, file, recipe.rules)
    classifier = recipe.classifier(jobs, seed)
    labelled = read_labelled(file, label, reading)
    named = None if fold_column is None else labelled.table.strings(fold_column)
    result = cross_validate(
        classifier,
        labelled.texts,
        labelled.labels,
        folds=folds if named is None else [named[row] for row in labelled.rows],
        n_mistakes=mistakes,
        random_state=seed,
        progress=sys.stderr.isatty(),
    )
    if out is not None:
        columns = {
            "prediction": result.predicted,
            "confidence": result.confidence.round(4),
            "fold": result.folds + 1,
        }
        write_result(with_results(labelled.table.frame.iloc[labelled.rows], columns), out, file)
    if page is not None:
        _draw(result, labelled, page)
    _print(result, labelled)


def _summary(result: Evaluation) -> str:
    accuracies = result.fold_accuracies
    return (
        f"Accuracy {(result.truth == result.predicted).mean():.1%} over all the texts. "
        f"The {len(accuracies)} folds have a standard "
        f"deviation of {accuracies.std(ddof=1):.1%}. Always naming the largest class would get "
        f"{result.confusion().sum(axis=1).max() / len(result.truth):.1%}."
    )


def _print(result: Evaluation, labelled: Labelled) -> None:
    from doxa.classify.explanation import strongest_words

    print_text(_summary(result))
    print_text("By fold: " + " ".join(f"{share:.1%}" for share in result.fold_accuracies) + "\n")
    print_table(result.scores())
    _print_confusion(result)
    if result.mistakes:
        print_text("\nThe most confident mistakes")
    for mistake in result.mistakes:
        print_text(f"\n{_verdict(mistake, labelled)}\n  {excerpt(labelled.texts[mistake.row])}")
        if mistake.explanation is not None:
            [words] = strongest_words(mistake.explanation.words.assign(row=0), 1, _WORDS_SHOWN)
            because = ", ".join(f"{word} {weight:+.1f}" for word, weight in words.items())
            print_text(f"  Misled by: {because or 'no word, only the sizes of the classes'}")


def _print_confusion(result: Evaluation) -> None:
    confusion, names = result.confusion(), result.classes.tolist()
    if sum(len(name) + 2 for name in names) > _WIDEST_HEADER:
        confusion.columns = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in enumerate(names, 1)]
    confusion.insert(0, "", names)
    print_table(confusion, "\nTrue classes down, predictions across")


def _verdict(mistake: Mistake, labelled: Labelled) -> str:
    return (
        f"Row {labelled.rows[mistake.row] + 1:,} is {mistake.truth}, but was taken for "
        f"{mistake.predicted} ({mistake.confidence:.1%} sure)"
    )


def _draw(result: Evaluation, labelled: Labelled, page: Path) -> None:
    mistakes = [
        (_verdict(mistake, labelled), _highlight(labelled.texts[mistake.row], mistake))
        for mistake in result.mistakes
    ]
    write_page(
        page,
        "evaluation.html",
        title=f"Classifying {Path(labelled.table.name).name}",
        summary=_summary(result),
        scores=result.scores().to_numpy().tolist(),
        classes=result.classes.tolist(),
        confusion=result.confusion().to_numpy().tolist(),
        mistakes=mistakes,
    )


def _highlight(text: str, mistake: Mistake) -> list[tuple[str, float, float]]:
    """The text in pieces, each with its weight and that weight's share of the largest."""
    pieces, shown = [], 0
    if mistake.explanation is not None:
        words = mistake.explanation.words
        largest = words["weight"].abs().max()
        for _, start, end, weight in words.itertuples(index=False):
            pieces += [(text[shown:start], 0.0, 0.0), (text[start:end], weight, weight / largest)]
            shown = end
    return [*pieces, (text[shown:], 0.0, 0.0)]
