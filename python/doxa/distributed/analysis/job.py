"""The steps of an analysis on a cluster, in order."""

import os
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Mask
from doxa._base.checks import check_choice, check_seed
from doxa._base.errors import InputError
from doxa._base.files import PathLike, staged_folder
from doxa.analysis import Analysis
from doxa.analysis.corpus import Corpus
from doxa.analysis.job import analyze_corpus, earlier_model
from doxa.analysis.model import AnalysisModel
from doxa.analysis.output import REPORT, check_destination, write_report, write_tables
from doxa.analysis.settings import LEARNING_OPTIONS, Settings
from doxa.distributed.analysis import totals
from doxa.distributed.analysis.layout import Layout
from doxa.distributed.analysis.parts import Labeller
from doxa.distributed.analysis.repeats import Repeats
from doxa.distributed.analysis.spool import Spool, table_of
from doxa.distributed.analysis.totals import Summary, Tallies
from doxa.distributed.analysis.workspace import INPUT, MODEL, check_parts, publish_parts, workspace
from doxa.distributed.sources import Source, find_files, read_tables
from doxa.distributed.tasks import Job, finish, finish_each
from doxa.tables import read_reviews
from doxa.text.grammar import LANGUAGES
from doxa.text.ko import morphemes

_FILE_OPTIONS = ("encoding", "delimiter", "sheet", "header")
_COLUMN_OPTIONS = ("text", "title", "rating", "date", "group", "scale", "date_order")


def analyze(
    source: Source,
    out: PathLike,
    *,
    tables: str = "csv",
    report_language: str = "auto",
    **options: Any,
) -> Summary:
    """Analyze an input of any size on the cluster, and write the result to the folder ``out``.

    Parameters
    ----------
    source : glob, list of paths, or Dask dataframe or bag
    out : path
        A folder that the workers share. They write ``rows``, ``mentions`` and ``passages`` in it.
    tables : {"csv", "xlsx", "json"}, default="csv"
        The format of the short tables.
    report_language : {"auto", "en", "zh", "ko"}, default="auto"
    **options
        The keywords of :func:`doxa.analyze`. ``n_jobs`` is for learning, which happens here.
    """
    check_choice("report_language", report_language, ("auto", *LANGUAGES))
    reading, columns = (_pop(options, names) for names in (_FILE_OPTIONS, _COLUMN_OPTIONS))
    saved = options.pop("model", None)
    settings = _settings(options)
    model = earlier_model(saved, settings)

    files = [] if hasattr(source, "to_delayed") else find_files(source)
    named = (settings.themes, settings.aspects, settings.terms, saved)
    inputs = [*files, *(Path(path) for path in named if isinstance(path, str | os.PathLike))]
    out = Path(out).absolute()
    check_destination(out, tables, inputs)
    check_parts(out, inputs)
    # Nothing tells whether an input that is no file is still what it was.
    is_known = files and not isinstance(saved, Analysis | AnalysisModel)
    choices = reading, columns, replace(settings, n_jobs=1, progress=False)
    with workspace(out, inputs, choices if is_known else uuid.uuid4()) as folder:
        spool = Spool.of(read_tables(files or source, reading), folder / INPUT, settings.progress)
        name = Path(source).name if isinstance(source, str | os.PathLike) else ""
        sample, total, positions = _run(spool, name, columns, model, settings, folder)
        opening = totals.describe(total)
        contents = replace(sample.contents, name=name)
        if len(positions) < len(spool):
            notice = (
                f"This page counts a random sample of {len(positions):,} rows. The tables beside "
                f"it count them all. {' '.join(opening)}"
            )
            contents = replace(contents, warnings=[notice, *sample.warnings], positions=positions)
        whole = totals.whole_tables(total, sample)
        with staged_folder(out) as scratch:
            write_report(contents, scratch, report_language)
            write_tables(whole.items(), scratch, tables)
            publish_parts(folder, out, len(spool.pieces))
    return Summary(out / REPORT, whole, sample.model, sample.notes, sample.warnings + opening)


def _pop(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: options.pop(name, None) for name in names}


def _settings(options: dict[str, Any]) -> Settings:
    settings = Settings(
        **_pop(options, LEARNING_OPTIONS),
        language=options.pop("language", "auto"),
        seed=check_seed(options.pop("random_state", 0)),
        n_jobs=options.pop("n_jobs", -1),
        progress=options.pop("progress", False),
    )
    if options:
        raise InputError(f"analyze has no option {next(iter(options))!r}")
    return settings


def _run(
    spool: Spool,
    name: str,
    columns: dict[str, Any],
    model: AnalysisModel | None,
    settings: Settings,
    folder: Path,
) -> tuple[Analysis, Tallies, list[int]]:
    """The sample's analysis, the sums of every piece, and the rows that the sample is of."""
    chosen, cells = spool.sample(settings.seed)
    table = table_of(cells, name or "the table")
    table.notes = spool.notes
    reviews = read_reviews(table, **columns)
    layout = Layout(table.name, spool.schema, reviews.choices, reviews.scale, reviews.date_order)
    corpus = Corpus(reviews)

    repeats = Repeats.find(spool, layout, corpus, settings.progress)
    job, places = (
        Job(_are_duplicates, repeats),
        zip(spool.firsts, spool.pieces, chosen, strict=True),
    )
    tasks = [job.on(first, piece.n_rows, rows) for first, piece, rows in places if len(rows)]
    corpus.is_duplicate = np.concatenate(finish(tasks))

    if (folder / MODEL).exists():
        model = AnalysisModel.load(folder / MODEL)
    sample = analyze_corpus(corpus, model, settings)
    sample.model.save(folder / MODEL)

    # The model has the user's files built in, and the workers may not see them.
    alone = _settings({"n_jobs": 1})
    job = Job(
        Labeller(sample.model, alone, layout, repeats, folder, morphemes.is_available()).label
    )
    tasks = [
        job.on(number, *own)
        for number, own in enumerate(zip(spool.pieces, spool.firsts, strict=True))
    ]
    total: Tallies = {}
    for _, sums in finish_each(tasks, "Labelling every row", settings.progress):
        totals.add_tally(total, sums)
    positions = np.concatenate(
        [rows + first for rows, first in zip(chosen, spool.firsts, strict=True)]
    )
    return sample, total, positions.tolist()


def _are_duplicates(repeats: Repeats, first: int, n_rows: int, rows: NDArray[np.intp]) -> Mask:
    return repeats.among(first, n_rows)[rows]
