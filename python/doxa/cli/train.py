"""``doxa train``."""

import sys
from pathlib import Path

from doxa._base.messages import counted, listing
from doxa.cli._labelled import DEFAULT_RECIPE, Label, Recipe, read_labelled
from doxa.cli._options import AUTOMATIC, File, Jobs, Reading, Seed
from doxa.cli._output import print_note


def train(
    file: File,
    /,
    *,
    out: Path,
    label: Label = "label",
    recipe: Recipe = DEFAULT_RECIPE,
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
    seed: Seed = 0,
) -> None:
    """Train a classifier on labelled texts, and save it.

    For example: doxa train tickets.csv --label team --out teams.doxa

    Parameters
    ----------
    out
        The model file to write.
    """
    from doxa.classify import RuleClassifier
    from doxa.store import save
    from doxa.tables import check_output

    check_output(out, [file, recipe.rules])
    model = recipe.classifier(jobs, seed, progress=sys.stderr.isatty())
    labelled = read_labelled(file, label, reading)
    model.fit(labelled.texts, labelled.labels)
    learnt = model.fallback_ if isinstance(model, RuleClassifier) else model
    learnt.set_params(progress=False)
    save(model, out)

    print_note(f"Learnt {listing(learnt.classes_)} from {counted(len(labelled.texts), 'text')}.")
    if len(correct := learnt.held_out_correct_):
        tested = counted(len(correct), "held-out text")
        print_note(f"The model was right on {correct.mean():.1%} of {tested}.")
    print_note(f"Wrote {out}.")
