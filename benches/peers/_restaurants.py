"""Scores on SemEval-2014's restaurant sentences, for the benchmarks and the tests alike."""

from collections.abc import Iterable
from typing import Any

from benches.corpora import column
from benches.peers._assembled import Mention

CATCH_ALL = "anecdotes/miscellaneous"


def field(name: str, split: str) -> list[Any]:
    rows = zip(column("en-restaurants", name), column("en-restaurants", "split"), strict=True)
    return [value for value, where in rows if where == split]


def rows_of_category(category: str, polarity: str, split: str) -> set[int]:
    """The sentences that judge a category in this way, or in both ways."""
    return {
        row
        for row, labels in enumerate(field("aspect_categories", split))
        for label in labels
        if label["category"] == category and label["polarity"] in (polarity, "conflict")
    }


def score_terms(mentions: Iterable[Mention], split: str) -> tuple[float, float]:
    """F1 of exact spans, and balanced accuracy on the matched pos and neg terms. "neu" is wrong."""
    gold = {
        (row, term["start"], term["end"]): term["polarity"]
        for row, terms in enumerate(field("aspects", split))
        for term in terms
    }
    found = {(row, start, end): polarity for row, start, end, polarity in mentions}
    matched = found.keys() & gold.keys()
    verdicts = [
        [found[span] == sign for span in matched if gold[span] == sign] for sign in ("pos", "neg")
    ]
    recalls = [sum(verdict) / len(verdict) for verdict in verdicts]
    return 2 * len(matched) / (len(found) + len(gold)), sum(recalls) / 2


def score_classes(predictions: Iterable[Iterable[str]], split: str) -> float:
    """Micro-averaged F1 over the five classes. "other" counts as the catch-all class."""
    gold = {(row, name) for row, names in enumerate(field("labels", split)) for name in names}
    found = {
        (row, CATCH_ALL if name == "other" else name)
        for row, names in enumerate(predictions)
        for name in names
    }
    return 2 * len(gold & found) / (len(gold) + len(found))
