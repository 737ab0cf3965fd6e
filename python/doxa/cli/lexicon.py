"""``doxa lexicon``."""

import sys
import warnings
from pathlib import Path
from typing import Literal

from doxa._base.checks import check_integer
from doxa._base.errors import InputError
from doxa.cli._options import AUTOMATIC, File, Jobs, Language, Reading, Seed
from doxa.cli._output import print_note, print_table

Words = list[str] | None


def lexicon(
    file: File,
    /,
    *,
    out: Path | None = None,
    top: int = 20,
    why: Words = None,
    positive: Words = None,
    negative: Words = None,
    method: Literal["polarityrank", "pmi", "conjunctions"] = "polarityrank",
    graph: Words = None,
    parses: Path | None = None,
    language: Language = "auto",
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
    seed: Seed = 0,
) -> None:
    """Learn which words are good and bad in a file's domain.

    Parameters
    ----------
    out
        Write every word to this .tsv or .csv file, which can be edited and loaded again.
    top
        How many words of each polarity to show.
    why
        Show these words instead, separated by commas.
    positive
        Positive seed words, separated by commas. By default, the built-in lexicon.
    negative
        Negative seed words.
    method
        How to learn the words.
    graph
        PolarityRank's graphs: cooccurrence, conjunction, neighbours, spelling, dependency.
    parses
        A CoNLL-U file, for the dependency graph.
    """
    import pandas as pd

    from doxa.sentiment import induce_lexicon
    from doxa.tables.write import check_output

    check_integer("--top", top)
    if out is not None:
        check_output(out, [file, parses])
        if out.suffix.lower() not in (".tsv", ".csv", ".txt"):
            raise InputError(f"--out must end in .tsv, .csv or .txt, got {out.name!r}")
    texts = reading.texts(file).texts
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as notes:
        found = induce_lexicon(
            texts,
            _split(positive),
            _split(negative),
            method,
            graph=_split(graph),
            parses=parses,
            language=language,
            n_jobs=jobs,
            random_state=seed,
            progress=sys.stderr.isatty(),
        )
    for note in notes or []:
        print_note(f"Note: {note.message}.")

    best = [word for word, _ in found.top(top, "pos") + found.top(top, "neg")]
    reasons = [(word, found.why(word)) for word in _split(why) or best]
    lines = [
        (word, score, ", ".join(neighbours), ", ".join(seeds))
        for word, (score, seeds, neighbours) in reasons
    ]
    print_table(pd.DataFrame(lines, columns=["word", "score", "neighbours", "seeds"]))
    if out is not None:
        found.save(out)
        print_note(f"Wrote {len(found):,} entries to {out}.")


def _split(options: list[str] | None) -> list[str] | None:
    if options is None:
        return None
    words = (word.strip() for option in options for word in option.replace("，", ",").split(","))
    return [word for word in words if word]
