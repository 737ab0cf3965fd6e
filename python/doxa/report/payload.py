"""Packs an analysis as the JSON that scripts/data.js unpacks."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from doxa.report import rates, texts, topic_map
from doxa.report.contents import COUNTED, KINDS, RELEVANCE, SENTIMENTS, VERDICTS, Contents
from doxa.report.facets import Facets
from doxa.report.names import shorten

Json = dict[str, Any]

MOST_ASPECTS = 40
# A page that lists a sample holds at least this many texts behind each theme, aspect and word.
_EXAMPLES = 12


def pack(contents: Contents) -> Json:
    """Every row's labels, and as many texts as fit."""
    reviews, facets = contents.reviews, Facets()
    payload = {
        "size": len(reviews),
        "positions": contents.positions,
        "columns": contents.columns,
        "settings": contents.settings,
        "countedStatuses": COUNTED,
        "smallGroup": rates.SMALL_GROUP,
        "fewestInGroup": rates.FEWEST_IN_GROUP,
        "bubbleSize": topic_map.BUBBLE,
        "relevance": RELEVANCE,
        **_columns(contents),
        **_themes(contents, facets),
        "evidence": _evidence(contents, facets),
        "aspects": _aspects(contents.aspect_mentions, facets),
        "lexicon": _lexicon(contents, facets),
        "topics": contents.topics.to_dict("records"),
        "clusters": contents.clusters.to_dict("records"),
        "tree": contents.tree,
    }
    by_status = reviews.groupby("status", observed=True).indices.values()
    examples = chain(
        facets.examples(_EXAMPLES),
        contents.topics["typical"],
        contents.clusters["typical"],
        (np.asarray(rows)[:_EXAMPLES] for rows in by_status),
    )
    is_held = texts.choose_held(contents.texts, examples)
    held = texts.pack_reviews(contents.texts, reviews["language"], is_held, facets.marks(is_held))
    return payload | {"facets": facets.gaps(), "reviews": held}


def _column(cells: pd.Series, values: Any = None) -> Json:
    """Distinct values, sorted unless given, and each row's place among them, or -1."""
    if values is None:
        values = sorted(cells.dropna().unique().tolist())
    return {"values": list(values), "codes": pd.Index(values).get_indexer(cells).tolist()}


def _columns(contents: Contents) -> Json:
    reviews = contents.reviews
    columns: Json = {
        "status": _column(reviews["status"]),
        "sentiment": _column(reviews["sentiment"], SENTIMENTS),
        "topic": _column(reviews["topic"], range(len(contents.topics))),
        "cluster": _column(reviews["cluster"], range(len(contents.clusters))),
    }
    if "group" in reviews:
        group = _column(reviews["group"])
        columns["group"] = group | {
            "name": contents.columns["group"],
            "short": shorten(group["values"]),
        }
        columns["groupZ"] = rates.group_z(len(group["values"]))
    if "date" in reviews:
        columns["day"] = _column((reviews["date"] - pd.Timestamp(0).as_unit("s")).dt.days)
    if "rating" in reviews:
        low, high = map(float, contents.scale)
        columns["rating"] = _column(reviews["rating"]) | {"low": low, "high": high}
        columns["verdict"] = _column(reviews["verdict"], VERDICTS)
    return columns


def _themes(contents: Contents, facets: Facets) -> Json:
    mentions = contents.theme_mentions
    rows, numbers = mentions["row"].to_numpy(), mentions["theme"].to_numpy()
    themes = contents.themes[["kind", "name", "pinned"]]
    themes = themes.assign(facet=facets.of_spans(mentions, numbers, len(themes)))
    kinds = {}
    for kind in KINDS:
        is_own = (mentions["kind"] == kind).to_numpy()
        is_other = is_own & (numbers < 0)
        unthemed = np.setdiff1d(rows[is_other], rows[is_own & ~is_other])
        kinds[kind] = {
            "any": facets.of_rows(rows[is_own]),
            "other": facets.of_spans(mentions, np.where(is_other, 0, -1), 1, counted=unthemed)[0],
        }
    return {"themes": themes.to_dict("records"), "kinds": kinds}


def _evidence(contents: Contents, facets: Facets) -> Json:
    evidence, title_ends = contents.evidence, contents.reviews["title_end"].to_numpy()
    titled, no_rows = np.flatnonzero(title_ends), np.arange(0)
    titles = pd.DataFrame({"row": titled, "start": 0, "end": title_ends[titled]})
    pos, neg = facets.of_spans(evidence, evidence["weight"] < 0, 2, counted=no_rows)
    [title] = facets.of_spans(titles, np.zeros(len(titles)), 1, counted=no_rows)
    return {"pos": pos, "neg": neg, "title": title}


def _aspects(mentions: pd.DataFrame, facets: Facets) -> list[Json]:
    """The commonest aspects, each with a facet for each sentiment."""
    aspects, n_sides = mentions["aspect"], len(SENTIMENTS)
    names = aspects.value_counts().index[:MOST_ASPECTS].tolist()
    ranks = aspects.cat.set_categories(names).cat.codes.to_numpy(np.intp)
    sides = mentions["polarity"].cat.set_categories(SENTIMENTS).cat.codes.to_numpy()
    codes = np.where(ranks < 0, -1, ranks * n_sides + sides)
    numbers = np.reshape(facets.of_spans(mentions, codes, len(names) * n_sides), (-1, n_sides))
    return [
        {"name": name, "facets": dict(zip(SENTIMENTS, own, strict=True))}
        for name, own in zip(names, numbers.tolist(), strict=True)
    ]


def _lexicon(contents: Contents, facets: Facets) -> list[Json]:
    words, mentions = contents.words, contents.word_mentions
    numbers = facets.of_spans(mentions, mentions["word"], len(words))
    return [
        {"word": word, "label": "pos" if score > 0 else "neg", "facet": facet}
        for word, score, facet in zip(words["word"], words["score"], numbers, strict=True)
    ]
