"""Packs an analysis as the JSON that scripts/data.js unpacks."""

from typing import Any

import numpy as np
import pandas as pd

from doxa.report import rates, texts, topic_map
from doxa.report.contents import COUNTED, KINDS, SENTIMENTS, VERDICTS, Contents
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
        "notes": list(contents.notes),
        "columns": contents.columns,
        "settings": contents.settings,
        "countedStatuses": COUNTED,
        "smallGroup": rates.SMALL_GROUP,
        "fewestInGroup": rates.FEWEST_IN_GROUP,
        "bubbleSize": topic_map.BUBBLE,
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
    examples = [
        *facets.examples(_EXAMPLES),
        *contents.topics["typical"],
        *contents.clusters["typical"],
        *(np.asarray(rows)[:_EXAMPLES] for rows in by_status),
    ]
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
    themes = [
        theme | {"facet": facets.of_spans(mentions[mentions["theme"] == number])}
        for number, theme in enumerate(
            contents.themes[["kind", "name", "pinned"]].to_dict("records")
        )
    ]
    kinds = {}
    for kind in KINDS:
        own = mentions[mentions["kind"] == kind]
        unthemed = np.setdiff1d(own["row"], own["row"][own["theme"] >= 0])
        kinds[kind] = {
            "any": facets.of_rows(own["row"]),
            "other": facets.of_spans(own[own["theme"] < 0], counted=unthemed),
        }
    return {"themes": themes, "kinds": kinds}


def _evidence(contents: Contents, facets: Facets) -> Json:
    evidence, title_ends = contents.evidence, contents.reviews["title_end"].to_numpy()
    titled = np.flatnonzero(title_ends)
    spans = {
        "pos": evidence[evidence["weight"] > 0],
        "neg": evidence[evidence["weight"] < 0],
        "title": pd.DataFrame({"row": titled, "start": 0, "end": title_ends[titled]}),
    }
    return {name: facets.of_spans(own, counted=[]) for name, own in spans.items()}


def _aspects(mentions: pd.DataFrame, facets: Facets) -> list[Json]:
    aspects = []
    for name in mentions["aspect"].value_counts().index[:MOST_ASPECTS]:
        own = mentions[mentions["aspect"] == name]
        sides = {label: facets.of_spans(own[own["polarity"] == label]) for label in SENTIMENTS}
        aspects.append({"name": name, "facets": sides})
    return aspects


def _lexicon(contents: Contents, facets: Facets) -> list[Json]:
    mentions = contents.word_mentions
    return [
        {
            "word": word,
            "label": "pos" if score > 0 else "neg",
            "facet": facets.of_spans(mentions[mentions["word"] == number]),
        }
        for number, (word, score) in enumerate(contents.words[["word", "score"]].to_numpy())
    ]
