"""Counts of each piece that add up, and the tables of the whole input that follow from them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from doxa.analysis import Analysis
from doxa.analysis.brief import totals, with_themes
from doxa.analysis.model import AnalysisModel
from doxa.analysis.summaries import (
    group_columns,
    largest_first,
    only_counted,
    rank_groups,
    rank_themes,
    rating_columns,
)
from doxa.report.contents import COUNTED, SENTIMENTS
from doxa.report.rates import rate

#: By table, the sums for each line and measure.
Tallies = dict[str, Counter[Any]]

_SIZES = ["count", *SENTIMENTS]
_RATINGS = ["rated", "stars"]


@dataclass(frozen=True, repr=False)
class Summary:
    """What comes back from the cluster.

    ``tables`` are the themes, aspects, groups, topics, clusters and lexicon, as in
    :class:`doxa.Analysis` but without lists of rows. They count every row of the input.
    """

    report: Path
    tables: dict[str, pd.DataFrame]
    model: AnalysisModel
    notes: list[str]
    opening: list[str]

    def __repr__(self) -> str:
        groups = sorted(self.tables["groups"]["name"])
        return with_themes(self.opening, self.tables["themes"], groups)


def tally(part: Analysis) -> Tallies:
    """The sums of one piece."""
    reviews = part.contents.reviews
    counts = reviews[reviews["status"].isin(COUNTED)].reindex(
        columns=["sentiment", "group", "rating"]
    )
    counts = counts.assign(
        count=1, rated=counts["rating"].notna(), stars=counts["rating"].fillna(0)
    )
    raised = part.contents.themes["rows"].explode().dropna()
    themed = counts.loc[raised.to_numpy(np.intp)].assign(theme=raised.index)
    groups = counts.groupby("group", observed=True)[["count", *_RATINGS]].sum()
    tables = {
        "statuses": reviews["status"].value_counts().to_frame(),
        "sentiments": counts.groupby("sentiment")[["count", *_RATINGS]].sum(),
        "themes": themed.groupby("theme")[["count", *_RATINGS]].sum(),
        "groups": groups.assign(complaints=part.groups.set_index("name")["complaints"]),
        "aspects": _aspects(only_counted(part.contents.aspect_mentions, counts)),
        "topics": part.topics[_SIZES],
        "clusters": part.clusters[_SIZES],
    }
    tallies: Tallies = {name: Counter(table.stack().to_dict()) for name, table in tables.items()}
    places = themed.groupby(["theme", "group"], observed=True).size()
    return tallies | {"places": Counter(places.to_dict())}


def _aspects(mentions: pd.DataFrame) -> pd.DataFrame:
    by_polarity = mentions.groupby(["aspect", "polarity"], observed=True)["row"].nunique()
    sizes = mentions.groupby("aspect", observed=True)["row"].nunique()
    return by_polarity.unstack(fill_value=0).rename(columns=str).assign(count=sizes)


def add_tally(total: Tallies, other: Tallies) -> None:
    """Add one piece's sums."""
    for name, sums in other.items():
        total.setdefault(name, Counter()).update(sums)


def describe(total: Tallies) -> list[str]:
    """Sentences on all the rows."""
    statuses, sentiments = (
        _frame(total, name, ["count"])["count"] for name in ("statuses", "sentiments")
    )
    return list(totals(statuses.sort_values(ascending=False), sentiments))


def whole_tables(total: Tallies, sample: Analysis) -> dict[str, pd.DataFrame]:
    """The sample's names and quotes, with the counts of all the rows."""
    overall = _frame(total, "sentiments", ["count", *_RATINGS]).sum()

    def sized(name: str, lines: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
        sums = _frame(total, name, measures).reindex(lines.index, fill_value=0)
        shares = rate(sums["count"], overall["count"])._asdict()
        return lines.drop(columns="rows").assign(
            **{name: sums[name] for name in measures}, **shares
        )

    names = sample.contents.aspect_mentions["aspect"].cat.categories
    aspects = pd.DataFrame(index=names, columns=sample.aspects.columns).assign(name=names)
    aspects = largest_first(sized("aspects", aspects, _SIZES))
    themes = _with_places(
        _with_ratings(sized("themes", sample.contents.themes, ["count", *_RATINGS]), overall), total
    )
    return {
        "themes": rank_themes(themes),
        "aspects": aspects[aspects["count"] > 0].reset_index(drop=True),
        "groups": _groups(total)[sample.groups.columns],
        "topics": sized("topics", sample.topics, _SIZES),
        "clusters": sized("clusters", sample.clusters, _SIZES),
        "lexicon": sample.table("lexicon"),
    }


def _frame(total: Tallies, name: str, measures: list[str]) -> pd.DataFrame:
    sums = total[name]
    lines = sorted({line for line, _ in sums})
    columns = {
        measure: np.array(
            [sums[line, measure] for line in lines], float if measure == "stars" else int
        )
        for measure in measures
    }
    return pd.DataFrame(columns, index=pd.Index(lines, dtype=object))


def _with_ratings(themes: pd.DataFrame, overall: pd.Series) -> pd.DataFrame:
    rated, stars = themes.pop("rated"), themes.pop("stars")
    if "rating" not in themes:
        return themes
    own = stars.to_numpy(), rated.to_numpy()
    return themes.assign(**rating_columns(*own, overall["stars"], overall["rated"]))


def _with_places(themes: pd.DataFrame, total: Tallies) -> pd.DataFrame:
    if "group" not in themes:
        return themes
    sizes = _frame(total, "groups", ["count"])["count"]
    tallies = (np.array([total["places"][t, group] for group in sizes.index]) for t in themes.index)
    return themes.assign(**group_columns(sizes.index, tallies, sizes.to_numpy()))


def _groups(total: Tallies) -> pd.DataFrame:
    sums = _frame(total, "groups", ["count", "complaints", *_RATINGS])
    return rank_groups(sums.assign(rating=sums["stars"] / sums["rated"]))
