"""``doxa topics``."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from doxa._base.errors import InputError
from doxa.cli._options import AUTOMATIC, File, Jobs, Language, Out, Reading, Seed
from doxa.cli._output import check_out, print_text, write_result
from doxa.cli._pages import excerpt

if TYPE_CHECKING:
    from doxa._base.arrays import Floats, Indices, Matrix
    from doxa.topics.base import Positions

# Sampling stops once 50 sweeps gain less than this share of the likelihood.
_SETTLED = 5e-4
_WORDS_IN_A_NAME = 3


def topics(
    file: File,
    /,
    *,
    n_topics: Annotated[int | None, Parameter(name="--topics", alias="-k")] = None,
    method: Literal["gibbs", "variational"] = "gibbs",
    iterations: int | None = None,
    seed_words: list[str] | None = None,
    top: int = 10,
    relevance: float = 0.6,
    language: Language = "auto",
    out: Out = None,
    shares: bool = False,
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
    seed: Seed = 0,
) -> None:
    """Find the topics of the texts in a file, and show each one's size, words and a text.

    For example: doxa topics reviews.csv -k 12 --out labelled.csv

    Parameters
    ----------
    n_topics
        How many topics. Without it, several numbers are tried.
    method
        How to fit LDA: by Gibbs sampling, or by variational EM.
    iterations
        Sweeps or rounds to run. By default, training stops once it gains little.
    seed_words
        Words that should lead a topic, such as "battery,charge". Repeat it for more topics.
    top
        How many words to show of each topic.
    relevance
        From 1, a topic's commonest words, to 0, those that other topics lack.
    shares
        Give --out a column for every topic's share of each text.
    """
    from doxa._base.checks import check_integer, check_number
    from doxa.tables import with_results
    from doxa.text.tokenizer import Tokenizer
    from doxa.topics import LDA
    from doxa.topics.mixture import main_topics

    check_out(out, file)
    check_number("--relevance", relevance, at_least=0, at_most=1)
    for name, value in {"--topics": n_topics, "--iterations": iterations, "--top": top}.items():
        if value is not None:
            check_integer(name, value)
    if shares and out is None:
        raise InputError("--shares needs --out")
    reviews = reading.texts(file)
    counts, vocabulary = _count(reviews.texts, language, jobs)
    model = LDA(
        n_topics or "auto",
        method=method,
        optimize_priors=True,
        n_iter=iterations,
        tol=0 if iterations else _SETTLED if method == "gibbs" else None,
        seed_words=[Tokenizer(language=language)(line) for line in seed_words or ()],
        n_jobs=jobs,
        random_state=seed,
        progress=sys.stderr.isatty(),
    ).fit(counts, vocabulary=vocabulary)
    top_words = model.top_words(vocabulary, top, relevance=relevance)
    mixtures = model.transform(counts)
    labels = main_topics(mixtures, counts.sum(axis=1))
    if out is not None:
        columns = _columns(labels, mixtures, top_words, shares)
        write_result(with_results(reviews.table.frame, columns), out, file)
    rows = _example_rows(counts, mixtures, model.top_columns(relevance=relevance))
    _print_topics(labels, top_words, [reviews.texts[row] for row in rows])


def _count(texts: list[str], language: str, jobs: int) -> tuple[Matrix, list[str]]:
    from doxa.features.units import content_words
    from doxa.features.vectorizer import Vectorizer
    from doxa.text.tokenizer import Tokenizer

    words = content_words(Tokenizer(language).tokenize(texts, n_jobs=jobs))
    # Rare words are noise in a large file, and all there is in a small one.
    min_df = min(1 + len(texts) // 200, 5)
    vectorizer = Vectorizer(min_df=min_df, n_jobs=jobs)
    return vectorizer.fit_transform(words), vectorizer.get_feature_names_out().tolist()


def _columns(
    labels: Indices, mixtures: Floats, top_words: list[list[str]], shares: bool
) -> dict[str, object]:
    import numpy as np

    names = [", ".join(words[:_WORDS_IN_A_NAME]) for words in top_words]
    mixtures = np.where(labels[:, None] < 0, np.nan, mixtures.round(3))
    # The last entry of each array is for the label -1.
    columns: dict[str, object] = {
        "topic": np.array([*range(len(names)), None])[labels],
        "topic_name": np.array([*names, None])[labels],
        "topic_share": mixtures.max(axis=1),
    }
    if shares:
        columns |= {f"topic_{topic}": column for topic, column in enumerate(mixtures.T)}
    return columns


def _example_rows(counts: Matrix, mixtures: Floats, top_columns: list[Positions]) -> list[int]:
    """The largest share goes to "good good good". An example needs variety too."""
    present = counts > 0
    variety = present.sum(axis=1) / counts.sum(axis=1).clip(min=1)
    return [
        int((share**2 * variety * present[:, columns].sum(axis=1)).argmax())
        for share, columns in zip(mixtures.T, top_columns, strict=True)
    ]


def _print_topics(labels: Indices, top_words: list[list[str]], examples: list[str]) -> None:
    import numpy as np

    from doxa._base.messages import counted

    sizes = np.bincount(labels[labels >= 0], minlength=len(top_words))
    summary = f"{counted(int(sizes.sum()), 'text')} in {counted(len(top_words), 'topic')}."
    if unplaced := len(labels) - int(sizes.sum()):
        summary += f" {counted(unplaced, 'row')} had no word to go by."
    print_text(f"{summary}\n")
    for topic in np.argsort(-sizes, kind="stable"):
        print_text(f"{topic}: {', '.join(top_words[topic])} ({sizes[topic]:,})")
        if sizes[topic]:
            print_text(f"    {excerpt(examples[topic], 90)}")
