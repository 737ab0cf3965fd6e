"""What ``train`` and ``evaluate`` share: reading labelled texts, and the classifier's options."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from cyclopts import Parameter

from doxa._base.errors import InputError
from doxa._base.messages import counted
from doxa.cli._options import Language, Reading
from doxa.cli._output import print_note

if TYPE_CHECKING:
    from doxa.classify import RuleClassifier, TextClassifier
    from doxa.tables import Table

Label = Annotated[
    str,
    Parameter(help="The column of labels; a folder's are its subfolders. Empty ones are left out."),
]
# A column with more classes than this, most of them seen once, is no column of labels.
_PLAUSIBLE_CLASSES = 20


@Parameter(name="*", group="Classifier")
@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to classify.

    Parameters
    ----------
    method
        The kind of model.
    ngrams
        The most words in one feature. By default 2, or 1 for nb and knn.
    imbalance
        Treat rare classes as equal to common ones, in this way.
    rules
        A file of rules that come before the model, one a line: refund AND NOT thanks -> billing
    """

    method: Literal["nbsvm", "nb", "binary-nb", "svm", "maxent", "knn"] = "nbsvm"
    ngrams: int | None = None
    imbalance: Literal["weights", "undersample", "oversample"] | None = None
    language: Language = "auto"
    rules: Path | None = None

    def classifier(
        self, jobs: int, seed: int, *, progress: bool = False
    ) -> TextClassifier | RuleClassifier:
        """An untrained classifier."""
        from doxa._base.checks import check_integer
        from doxa.classify import RuleClassifier, TextClassifier

        features: dict[str, object] = {"language": self.language}
        if self.ngrams is not None:
            features["ngram_range"] = (1, check_integer("--ngrams", self.ngrams, at_most=10))
        model = TextClassifier(self.method, features=features, imbalance=self.imbalance)
        model.set_params(n_jobs=jobs, random_state=seed, progress=progress)
        if self.rules is None:
            return model
        return RuleClassifier(self.rules, fallback=model, language=self.language, n_jobs=jobs)


DEFAULT_RECIPE = Recipe()


class Labelled(NamedTuple):
    """The rows of a table that have both a text and a label."""

    table: Table
    rows: list[int]
    texts: list[str]
    labels: list[str]


def read_labelled(file: Path, label: str, reading: Reading) -> Labelled:
    """Read a file, and say on standard error which rows were left out."""

    reviews = reading.texts(file)
    table, column = reviews.table, reviews.table.find(label)
    if column == reviews.choices["text"].column:
        raise InputError(f"{column!r} cannot be both the label and the text; see --text")
    cells = [cell.strip() for cell in table.strings(column)]
    rows = [
        row
        for row, (text, cell) in enumerate(zip(reviews.texts, cells, strict=True))
        if cell and text.strip() and not table.damaged[row]
    ]
    if left_out := len(cells) - len(rows):
        print_note(f"Left out {counted(left_out, 'row')}: blank, unlabelled or damaged.")
    # "Billing" and "billing" are one class, under the spelling that comes first.
    spellings: dict[str, str] = {}
    labels = [spellings.setdefault(cells[row].casefold(), cells[row]) for row in rows]
    if len(spellings) > max(_PLAUSIBLE_CLASSES, len(rows) / 2):
        raise InputError(
            f"the column {column!r} has {len(spellings):,} different values in {len(rows):,} rows, "
            "so it holds no classes to learn; see --label"
        )
    return Labelled(table, rows, [reviews.texts[row] for row in rows], labels)
