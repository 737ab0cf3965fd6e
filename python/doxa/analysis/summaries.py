"""A line for each theme, aspect, group, topic and cluster.

``counts`` is the table of the reviews that totals count, indexed by row.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from doxa.analysis.spans import excerpts
from doxa.aspects import Theme
from doxa.report.contents import SENTIMENTS, Contents
from doxa.report.rates import SMALL_GROUP, concentration, rate


def summarize_themes(
    themes: Sequence[Theme], mentions: pd.DataFrame, counts: pd.DataFrame, texts: Sequence[str]
) -> pd.DataFrame:
    """Each theme's reviews, their share and ratings, where it concentrates, and a quote."""
    mentions = only_counted(mentions, counts)
    rows = _split_rows(mentions, "theme", len(themes))
    table = pd.DataFrame({"kind": [t.kind for t in themes], "name": [t.name for t in themes]})
    table = table.join(_sizes(rows, counts))
    if "rating" in counts:
        ratings = counts["rating"]
        rated = [ratings[own].dropna() for own in rows]
        sums, sizes = pd.Series([own.sum() for own in rated], dtype=float), list(map(len, rated))
        table["rating"] = sums / sizes
        others = (ratings.sum() - sums) / (ratings.count() - np.array(sizes))
        table["rating_effect"] = (ratings.mean() - others).where(np.isfinite(others))
    if "group" in counts:
        places = [_concentration(counts["group"], own) for own in rows]
        table[["group", "group_share"]] = pd.DataFrame(places, columns=["group", "group_share"])
    return table.assign(
        quote=_quotes(mentions, texts).reindex(table.index, fill_value=""),
        phrases=pd.Series([theme.phrases for theme in themes], dtype=object),
        pinned=[theme.pinned for theme in themes],
        rows=_lists(rows),
    )


def summarize_aspects(mentions: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """The reviews that name each aspect, and those that speak ill, neutrally and well of it."""
    names, mentions = mentions["aspect"].cat.categories, only_counted(mentions, counts)
    mentions = mentions[["row", "polarity"]].assign(aspect=mentions["aspect"].cat.codes)
    rows = _split_rows(mentions, "aspect", len(names))
    table = pd.DataFrame({"name": names}).join(_sizes(rows, counts))
    for label in SENTIMENTS:
        own = mentions[mentions["polarity"] == label]
        table[label] = list(map(len, _split_rows(own, "aspect", len(names))))
    return largest_first(table.assign(rows=_lists(rows))).query("count > 0").reset_index(drop=True)


def summarize_groups(contents: Contents, counts: pd.DataFrame) -> pd.DataFrame:
    """Each group's share of reviews with a complaint, highest first, but small groups last."""
    mentions = contents.theme_mentions
    reviews = counts.reindex(columns=["group", "rating"]).assign(
        complains=counts.index.isin(mentions["row"][mentions["kind"] == "complaint"])
    )
    table = reviews.groupby("group", observed=True).agg(
        count=("complains", "size"), rating=("rating", "mean"), complaints=("complains", "sum")
    )
    table = table.assign(**rate(table["complaints"], table["count"])._asdict())
    order = np.lexsort((-table["share"], table["count"] < SMALL_GROUP))
    table = table.iloc[order].reset_index(names="name")
    return table if "rating" in counts else table.drop(columns="rating")


def summarize_subjects(
    subjects: pd.DataFrame, label: str, counts: pd.DataFrame, texts: Sequence[str]
) -> pd.DataFrame:
    """Topics or clusters in the order of their numbers, with their sentiment and a quote."""
    members = [counts["sentiment"][counts[label] == number] for number in subjects.index]
    rows = [own.index.to_numpy() for own in members]
    table = pd.DataFrame({label: subjects.index, "name": subjects["name"]})
    return table.join(_sizes(rows, counts)).assign(
        **{name: [int((own == name).sum()) for own in members] for name in SENTIMENTS},
        terms=subjects["terms"],
        quote=pd.Series(
            [texts[own[0]] if own else "" for own in subjects["typical"]], dtype=object
        ),
        rows=_lists(rows),
    )


def only_counted(mentions: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """The mentions in the reviews that totals count."""
    return mentions[mentions["row"].isin(counts.index)]


def _split_rows(mentions: pd.DataFrame, column: str, n_codes: int) -> list[np.ndarray]:
    """For each code of a column from 0, the distinct rows that mention it, in order."""
    places, rows = mentions.groupby(column).indices, mentions["row"].to_numpy()
    return [pd.unique(rows[places.get(code, [])]) for code in range(n_codes)]


def largest_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("count", ascending=False, kind="stable")


def _sizes(rows: Sequence[Any], counts: pd.DataFrame) -> pd.DataFrame:
    sizes = np.array(list(map(len, rows)), dtype=np.int64)
    return pd.DataFrame({"count": sizes, **rate(sizes, len(counts))._asdict()})


def _lists(rows: Iterable[Any]) -> pd.Series:
    return pd.Series([own.tolist() for own in rows], dtype=object)


def _concentration(groups: pd.Series, rows: Any) -> tuple[str | None, float]:
    """The group where some rows concentrate, and their share of it."""
    totals, own = (cells.value_counts(sort=False) for cells in (groups, groups[rows]))
    best = concentration(own.to_numpy(), totals.to_numpy())
    return (None, np.nan) if best is None else (own.index[best], own.iloc[best] / totals.iloc[best])


def _quotes(mentions: pd.DataFrame, texts: Sequence[str]) -> pd.Series:
    """The most typical passage of each theme that has any."""
    best = mentions.groupby("theme")["typicality"].idxmax()
    return excerpts(mentions.loc[best, ["row", "start", "end"]], texts).set_axis(best.index)
