"""The result of an analysis."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from doxa._base.checks import check_choice
from doxa._base.files import PathLike, staged_folder
from doxa.analysis import summaries
from doxa.analysis.brief import brief
from doxa.analysis.corpus import Corpus
from doxa.analysis.model import AnalysisModel
from doxa.analysis.output import REPORT, TABLES, check_destination, write_report, write_tables
from doxa.analysis.spans import in_batches, mention_table, passage_table
from doxa.report import Contents, render_notebook
from doxa.report.contents import COUNTED
from doxa.tables import check_output, with_results
from doxa.tables.write import Frames
from doxa.text.grammar import LANGUAGES
from doxa.text.lexicon import Lexicon


class Analysis:
    """What a file of reviews complains about and praises. Made by :func:`doxa.analyze`.

    Tables are pandas frames. ``row`` and ``rows`` are positions in :attr:`rows`, from 0. Counts
    are of reviews whose status is "ok" or "no-terms". ``low`` and ``high`` bound a 95% interval
    around ``share``.
    """

    def __init__(self, corpus: Corpus, contents: Contents, model: AnalysisModel) -> None:
        self._corpus = corpus
        #: The plain tables that the report is drawn from.
        self.contents = contents
        self._counts = contents.reviews[contents.reviews["status"].isin(COUNTED)]
        #: The fitted estimators, such as ``model.sentiment``, which can ``explain`` any text.
        self.model = model
        #: How the input was read, and which columns were taken.
        self.notes = contents.notes
        #: Sentences for the top of the report. Add your own before writing it.
        self.warnings = contents.warnings

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every input row, in order, with its own columns and then ours."""
        reviews = self.contents.reviews
        results = {
            "status": reviews["status"],
            "language": reviews["language"],
            "sentiment": reviews["sentiment"],
            "sentiment_score": reviews["score"],
            "complaints": self._theme_names("complaint"),
            "praises": self._theme_names("praise"),
            **{
                name: reviews[name].astype("Int64").mask(reviews[name] < 0)
                for name in ("topic", "cluster")
            },
        }
        return with_results(self._corpus.reviews.table.frame, results)

    @cached_property
    def themes(self) -> pd.DataFrame:
        """Complaints and then praises, each largest first."""
        return summaries.rank_themes(self.contents.themes)

    @property
    def complaints(self) -> pd.DataFrame:
        """The themes of complaint, largest first: name, count, share, quote, rows and more."""
        return self._themes_of("complaint")

    @property
    def praises(self) -> pd.DataFrame:
        """The themes of praise, as in :attr:`complaints`."""
        return self._themes_of("praise")

    @cached_property
    def passages(self) -> pd.DataFrame:
        """Each clause that complains or praises, with its theme if it fits one."""
        return self._passage_table(self.contents.theme_mentions)

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """Each mention of an aspect, with its polarity and the opinion word behind that."""
        return self._mention_table(self.contents.aspect_mentions)

    @cached_property
    def aspects(self) -> pd.DataFrame:
        """The things that reviews name, with how many speak ill (``neg``) and well (``pos``)."""
        return summaries.summarize_aspects(self.contents.aspect_mentions, self._counts)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Each group's share of reviews that hold a complaint, worst first."""
        return summaries.summarize_groups(self.contents, self._counts)

    @cached_property
    def topics(self) -> pd.DataFrame:
        """Line ``k`` is topic ``k``, as in :attr:`rows` and the report."""
        topics, texts = self.contents.topics, self._corpus.texts
        return summaries.summarize_subjects(topics, "topic", self._counts, texts)

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """Line ``k`` is cluster ``k``, as in :attr:`rows` and the report."""
        clusters, texts = self.contents.clusters, self._corpus.texts
        return summaries.summarize_subjects(clusters, "cluster", self._counts, texts)

    @property
    def lexicon(self) -> Lexicon:
        """The polarity of words in these reviews."""
        return self.model.sentiment.lexicon_

    def write(self, folder: PathLike, *, tables: str = "csv", language: str = "auto") -> Path:
        """Write report.html and the tables, all or none of them, and return the report's path.

        ``tables`` is "csv" or "json" for a file each, or "xlsx" for one workbook. ``language`` is
        that of the report: "en", "zh", "ko", or "auto" for that of most reviews.
        """
        check_destination(folder, tables, [self._corpus.reviews.table.path])
        check_choice("language", language, ("auto", *LANGUAGES))
        with staged_folder(folder) as scratch:
            write_report(self.contents, scratch, language)
            write_tables(((name, self._batches(name)) for name in TABLES), scratch, tables)
        return Path(folder) / REPORT

    def save(self, path: PathLike) -> None:
        """Save what was learned, for ``analyze(later_reviews, model=path)``. No review is saved."""
        check_output(path, [self._corpus.reviews.table.path])
        self.model.save(path)

    def __repr__(self) -> str:
        return brief(self.contents, self.themes)

    def _repr_html_(self) -> str:
        return render_notebook(self.contents)

    def _batches(self, name: str) -> Frames:
        if name == "passages":
            return map(self._passage_table, in_batches(self.contents.theme_mentions))
        if name == "mentions":
            return map(self._mention_table, in_batches(self.contents.aspect_mentions))
        return self.table(name)

    def table(self, name: str) -> pd.DataFrame:
        """A table as :meth:`write` writes it."""
        check_choice("name", name, TABLES)
        if name == "lexicon":
            return pd.DataFrame(self.lexicon.top(len(self.lexicon)), columns=["word", "score"])
        table: pd.DataFrame = getattr(self, name)
        # Lists of rows would overflow a spreadsheet's cell, and the longer tables hold the same.
        return table if name == "rows" else table.drop(columns="rows", errors="ignore")

    def _themes_of(self, kind: str) -> pd.DataFrame:
        themes = self.themes[self.themes["kind"] == kind]
        return themes.drop(columns="kind").reset_index(drop=True)

    def _theme_names(self, kind: str) -> pd.Series:
        mentions = self.contents.theme_mentions
        mentions = mentions[(mentions["kind"] == kind) & (mentions["theme"] >= 0)]
        pairs = mentions[["row", "theme"]].drop_duplicates()
        names = self.contents.themes["name"].tolist()
        lists: list[list[str]] = [[] for _ in range(len(self._corpus))]
        for row, theme in zip(pairs["row"].tolist(), pairs["theme"].tolist(), strict=True):
            lists[row].append(names[theme])
        return pd.Series(lists, dtype=object)

    def _passage_table(self, spans: pd.DataFrame) -> pd.DataFrame:
        counted = summaries.only_counted(spans, self._counts)
        return passage_table(counted, self._corpus, self.contents.themes["name"])

    def _mention_table(self, spans: pd.DataFrame) -> pd.DataFrame:
        return mention_table(summaries.only_counted(spans, self._counts), self._corpus)
