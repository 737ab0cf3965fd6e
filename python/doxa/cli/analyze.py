"""``doxa analyze``."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from doxa._base.errors import InputError
from doxa.cli._options import AUTOMATIC, File, Jobs, Language, Reading, Seed
from doxa.cli._output import print_note, print_text

if TYPE_CHECKING:
    from doxa.analysis import Analysis
    from doxa.analysis.model import AnalysisModel

ReportLanguage = Annotated[
    Language, Parameter(help="The language of the report; auto takes that of most reviews.")
]


@Parameter(name="*", group="Columns")
@dataclass(frozen=True, kw_only=True)
class Columns:
    """The columns beside the text.

    Parameters
    ----------
    title
        The column of review titles, or none. Picked by default.
    rating
        The column of ratings, or none. Picked by default.
    date
        The column of dates, or none. Picked by default.
    group
        The column to compare by, such as the product, or none. Picked by default.
    scale
        The worst and best rating, such as 1-10. Found by default.
    date_order
        How to read a date such as 01/02/2025. Found by default.
    """

    title: str | None = None
    rating: str | None = None
    date: str | None = None
    group: str | None = None
    scale: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None


@Parameter(name="*", group="Learning")
@dataclass(frozen=True, kw_only=True)
class Learning:
    """What to learn from the reviews.

    Parameters
    ----------
    themes
        A TOML file that renames, merges, pins, hides or adds themes.
    aspects
        A file of your own aspects, one a line.
    terms
        A file of terms to keep whole, such as product names, one a line.
    n_topics
        The number of topics. By default it grows with the file, up to 20.
    n_clusters
        The number of clusters. By default it grows with the file, up to 20.
    model
        Learn nothing, and use the themes and topics that --save-model saved.
    """

    language: Language = "auto"
    themes: Path | None = None
    aspects: Path | None = None
    terms: Path | None = None
    n_topics: Annotated[int | None, Parameter(name="--topics")] = None
    n_clusters: Annotated[int | None, Parameter(name="--clusters")] = None
    model: Path | None = None


@Parameter(name="*", group="Dask")
@dataclass(frozen=True, kw_only=True)
class Dask:
    """Where to analyze an input that is larger than memory.

    Parameters
    ----------
    scheduler
        The address of a Dask scheduler. FILE may then be a quoted pattern, such as '*.parquet'.
    workers
        Start so many Dask workers on this machine instead.
    """

    scheduler: str | None = None
    workers: int | None = None


_PICKED, _LEARNED, _ONE_MACHINE = Columns(), Learning(), Dask()


def analyze(
    file: File,
    /,
    *,
    out: Path = Path("doxa-report"),
    tables: Literal["csv", "xlsx", "json"] = "csv",
    report_language: ReportLanguage = "auto",
    save_model: Path | None = None,
    reading: Reading = AUTOMATIC,
    columns: Columns = _PICKED,
    learning: Learning = _LEARNED,
    dask: Dask = _ONE_MACHINE,
    jobs: Jobs = -1,
    seed: Seed = 0,
) -> None:
    """Report what the reviews in a file complain about and praise.

    Parameters
    ----------
    out
        The folder for report.html and the tables.
    tables
        The format of the tables.
    save_model
        Save what was learned to this file, to use on later reviews with --model.
    """
    import doxa  # The rest of doxa is slow to import, and --help needs none of it.
    from doxa.analysis.output import check_destination
    from doxa.tables import check_output

    inputs = [file, learning.themes, learning.aspects, learning.terms, learning.model]
    check_destination(out, tables, inputs)
    if save_model is not None:
        check_output(save_model, inputs)
    options = asdict(reading) | asdict(columns) | asdict(learning)
    options |= {"n_jobs": jobs, "random_state": seed, "progress": True}
    if dask != _ONE_MACHINE:
        options |= {"tables": tables, "report_language": report_language}
        model = _on_dask(dask, file, out, save_model, options)
    elif "*" in str(file) and not file.exists():
        raise InputError(f"to analyze all the files that match {file}, add --workers 2 or more")
    else:
        result = doxa.analyze(file, **options)
        deliver(result, out, tables=tables, language=report_language)
        model = result.model
    if save_model is not None:
        model.save(save_model)
        print_text(f"Model: {save_model}")


def _on_dask(
    dask: Dask, pattern: Path, out: Path, save_model: Path | None, options: dict[str, Any]
) -> AnalysisModel:
    from doxa import distributed
    from doxa.distributed.sources import find_files
    from doxa.tables import check_output

    files = find_files(pattern)
    if save_model is not None:
        check_output(save_model, files)
    with distributed.connect(dask.scheduler, workers=dask.workers):
        summary = distributed.analyze(pattern, out, **options)
    for note in summary.notes:
        print_note(note)
    print_text(f"\n{summary!r}\n\nRows: {out / 'rows'}\nReport: {summary.report}")
    return summary.model


def deliver(result: Analysis, out: Path, **options: str) -> None:
    """Write a result, and print its summary."""
    from doxa._base.run import running

    with running("Writing", progress=True):
        report = result.write(out, **options)
    for note in result.notes:
        print_note(note)
    print_text(f"\n{result!r}\n\nReport: {report}")
