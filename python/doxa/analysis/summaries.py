"""A line for each theme, aspect, group, topic and cluster.

``counts`` is the table of the reviews that totals count, indexed by row.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from doxa._base.arrays import Floats
from doxa.analysis.spans import excerpts
from doxa.aspects import Theme
from doxa.report.contents import SENTIMENTS, Contents
from doxa.report.facets import Rows, rows_by_code
from doxa.report.rates import SMALL_GROUP, concentration, rate

Columns = dict[str, Any]


def summarize_themes(
    themes: Sequence[Theme], mentions: pd.DataFrame, counts: pd.DataFrame, texts: Sequence[str]
) -> pd.DataFrame:
    """Each theme's reviews, their share and ratings, where it concentrates, and a quote."""
    mentions = only_counted(mentions, counts)
    rows = rows_by_code(mentions["row"], mentions["theme"], len(themes))
    table: Columns = {"kind": [t.kind for t in themes], "name": [t.name for t in themes]}
    table |= _sizes(rows, counts)
    places = [np.searchsorted(counts.index, own) for own in rows]
    if "rating" in counts:
        ratings, is_rated = (
            counts["rating"].fillna(0).to_numpy(),
            counts["rating"].notna().to_numpy(),
        )
        sums, sizes = (
            np.array([part[own].sum() for own in places]) for part in (ratings, is_rated)
        )
        table |= rating_columns(sums, sizes, ratings.sum(), is_rated.sum())
    if "group" in counts:
        # Code 0 is for no group.
        names, codes = (
            counts["group"].cat.categories,
            counts["group"].cat.codes.to_numpy(np.intp) + 1,
        )
        tallies = [np.bincount(codes[own], minlength=len(names) + 1)[1:] for own in places]
        table |= group_columns(names, tallies, np.bincount(codes, minlength=len(names) + 1)[1:])
    return pd.DataFrame(
        table
        | {
            "quote": _quotes(mentions, texts).reindex(range(len(themes)), fill_value=""),
            "phrases": pd.Series([theme.phrases for theme in themes], dtype=object),
            "pinned": [theme.pinned for theme in themes],
            "rows": _lists(rows),
        }
    )


def summarize_aspects(mentions: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """The reviews that name each aspect, and those that speak ill, neutrally and well of it."""
    names = mentions["aspect"].cat.categories
    mentions = only_counted(mentions[["row", "aspect", "polarity"]], counts)
    all_rows, codes = mentions["row"].to_numpy(), mentions["aspect"].cat.codes.to_numpy()
    rows = rows_by_code(all_rows, codes, len(names))
    table: Columns = {"name": names, **_sizes(rows, counts)}
    for label in SENTIMENTS:
        is_own = (mentions["polarity"] == label).to_numpy()
        table[label] = list(map(len, rows_by_code(all_rows[is_own], codes[is_own], len(names))))
    aspects = pd.DataFrame(table | {"rows": _lists(rows)})
    return largest_first(aspects[aspects["count"] > 0]).reset_index(drop=True)


def summarize_groups(contents: Contents, counts: pd.DataFrame) -> pd.DataFrame:
    """Each group's share of reviews with a complaint, highest first, but small groups last."""
    mentions = contents.theme_mentions
    reviews = counts.reindex(columns=["group", "rating"]).assign(
        complains=counts.index.isin(mentions["row"][mentions["kind"] == "complaint"])
    )
    table = reviews.groupby("group", observed=True).agg(
        count=("complains", "size"), rating=("rating", "mean"), complaints=("complains", "sum")
    )
    table = rank_groups(table)
    return table if "rating" in counts else table.drop(columns="rating")


def summarize_subjects(
    subjects: pd.DataFrame, label: str, counts: pd.DataFrame, texts: Sequence[str]
) -> pd.DataFrame:
    """Topics or clusters in the order of their numbers, with their sentiment and a quote."""
    numbers, n_subjects = counts[label].to_numpy(), len(subjects)
    rows = rows_by_code(counts.index, numbers, n_subjects)
    table: Columns = {label: subjects.index, "name": subjects["name"], **_sizes(rows, counts)}
    for sentiment in SENTIMENTS:
        own = numbers[(counts["sentiment"] == sentiment).to_numpy() & (numbers >= 0)]
        table[sentiment] = np.bincount(own, minlength=n_subjects)
    quotes = pd.Series([texts[own[0]] if own else "" for own in subjects["typical"]], dtype=object)
    return pd.DataFrame(table | {"terms": subjects["terms"], "quote": quotes, "rows": _lists(rows)})


def only_counted(mentions: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """The mentions in the reviews that totals count."""
    return mentions[np.isin(mentions["row"], counts.index, kind="table")]


def largest_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("count", ascending=False, kind="stable")


def rank_themes(themes: pd.DataFrame) -> pd.DataFrame:
    """Complaints and then praises, each largest first."""
    return largest_first(themes).sort_values("kind", kind="stable", ignore_index=True)


def rank_groups(groups: pd.DataFrame) -> pd.DataFrame:
    """Groups with their shares of ``complaints``, highest first, but small groups last."""
    groups = groups.assign(**rate(groups["complaints"], groups["count"])._asdict())
    order = np.lexsort((-groups["share"], groups["count"] < SMALL_GROUP))
    return groups.iloc[order].reset_index(names="name")


def rating_columns(sums: Floats, sizes: Rows, total: float, n_rated: int) -> Columns:
    """Each theme's mean rating and how far it moves that of all, from sums and counts."""
    with np.errstate(divide="ignore", invalid="ignore"):
        effects = np.divide(total, n_rated) - (total - sums) / (n_rated - sizes)
        return {"rating": sums / sizes, "rating_effect": np.where(sizes < n_rated, effects, np.nan)}


def group_columns(names: pd.Index, tallies: Iterable[Rows], totals: Rows) -> Columns:
    """Where each theme concentrates and its share there, from its reviews in each group."""
    found = [(concentration(own, totals), own) for own in tallies]
    return {
        "group": [None if at is None else names[at] for at, _ in found],
        "group_share": [np.nan if at is None else own[at] / totals[at] for at, own in found],
    }


def _sizes(rows: Sequence[Rows], counts: pd.DataFrame) -> Columns:
    sizes = np.array(list(map(len, rows)), dtype=np.int64)
    return {"count": sizes, **rate(sizes, len(counts))._asdict()}


def _lists(rows: Iterable[Rows]) -> pd.Series:
    return pd.Series([own.tolist() for own in rows], dtype=object)


def _quotes(mentions: pd.DataFrame, texts: Sequence[str]) -> pd.Series:
    """The most typical passage of each theme that has any."""
    best = mentions.groupby("theme")["typicality"].idxmax()
    return excerpts(mentions.loc[best, ["row", "start", "end"]], texts).set_axis(best.index)
