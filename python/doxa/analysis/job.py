"""The steps of an analysis, in order."""

from collections.abc import Iterable, Mapping

from doxa._base.checks import Seed, check_seed
from doxa._base.files import PathLike
from doxa._base.run import running
from doxa.analysis.batches import BatchReader
from doxa.analysis.corpus import Corpus
from doxa.analysis.gather import gather
from doxa.analysis.model import AnalysisModel
from doxa.analysis.result import Analysis
from doxa.analysis.settings import Settings
from doxa.tables import as_table, read_reviews
from doxa.tables.read import TableLike
from doxa.tables.reviews import Wanted
from doxa.text.tokenizer import Tokenizer
from doxa.text.user_terms import WordList


def analyze(
    source: TableLike,
    text: Wanted = None,
    rating: Wanted = None,
    date: Wanted = None,
    group: Wanted = None,
    language: str = "auto",
    n_jobs: int | None = -1,
    random_state: Seed = 0,
    *,
    title: Wanted = None,
    scale: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
    themes: PathLike | None = None,
    aspects: Mapping[str, Iterable[str]] | WordList | None = None,
    terms: WordList | None = None,
    n_topics: int | None = None,
    n_clusters: int | None = None,
    model: Analysis | AnalysisModel | PathLike | None = None,
    progress: bool = False,
) -> Analysis:
    """Find what reviews complain about and praise, how they feel, and the words that show it.

    Parameters
    ----------
    source : path, pandas or polars frame, or list of str
    text, rating, date, group, title : column name, optional
        Picked automatically by default. False goes without.
    language : {"auto", "en", "zh", "ko"}, default="auto"
        "auto" picks a language for each review.
    n_jobs : int, default=-1
        Threads. The result does not depend on them.
    random_state : int, default=0
    scale : str, optional
        The ratings' worst and best, such as ``"1-10"``.
    date_order : {"dmy", "mdy", "ymd"}, optional
    encoding, delimiter, sheet, header
        As for :func:`doxa.read_table`.
    themes : path, optional
        A TOML file that renames, merges, pins, hides or adds themes.
    aspects : list, dict or path, optional
        Your own aspects, as for :class:`doxa.AspectMiner`.
    terms : list of str or path, optional
        Terms to keep whole, such as product names.
    n_topics, n_clusters : int, optional
        By default they grow with the number of reviews, up to 20.
    model : Analysis, its ``model``, or path, optional
        An earlier result, or the file it was saved to. Nothing is learned anew, so the themes and
        topics stay the same.
    progress : bool, default=False
        Show progress bars on standard error.

    Examples
    --------
    >>> result = analyze(["Love the bright screen", "", "The battery is terrible"])
    >>> result.rows[["status", "sentiment"]].to_numpy().tolist()
    [['ok', 'pos'], ['blank', 'neu'], ['ok', 'neg']]
    """
    settings = Settings(
        language=language,
        themes=themes,
        aspects=aspects,
        terms=terms,
        n_topics=n_topics,
        n_clusters=n_clusters,
        seed=check_seed(random_state),
        n_jobs=n_jobs,
        progress=progress,
    )
    earlier = earlier_model(model, settings)
    table = as_table(source, encoding=encoding, delimiter=delimiter, sheet=sheet, header=header)
    roles = {"text": text, "title": title, "rating": rating, "date": date, "group": group}
    corpus = Corpus(read_reviews(table, **roles, scale=scale, date_order=date_order))
    return analyze_corpus(corpus, earlier, settings)


def earlier_model(
    given: Analysis | AnalysisModel | PathLike | None, settings: Settings
) -> AnalysisModel | None:
    """The model that the option ``model`` names, if any. It rules out options for learning."""
    if given is None:
        return None
    settings.refuse_learning_options()
    if isinstance(given, Analysis):
        return given.model
    return given if isinstance(given, AnalysisModel) else AnalysisModel.load(given)


def analyze_corpus(corpus: Corpus, model: AnalysisModel | None, settings: Settings) -> Analysis:
    """Label every row, with a model that is learned first unless it is given."""
    tokenizer = model.tokenizer if model else Tokenizer(settings.language, terms=settings.terms)
    reader = BatchReader(corpus, tokenizer, settings)
    labels = []
    if model is None:
        model, first = AnalysisModel.learn(reader.sample(), tokenizer, corpus.products, settings)
        labels.append(first)
    # Often only duplicates are left, which are not worth a bar.
    step = "Labelling the rest" if labels else "Labelling reviews"
    with running(step, progress=settings.progress and reader.share_read < 0.7) as run:
        for batch in reader.rest():
            if len(batch.rows) or not labels:
                labels.append(model.label(batch, settings.n_jobs))
            run.report(reader.share_read)
    return Analysis(corpus, gather(corpus, reader, model, labels), model)
