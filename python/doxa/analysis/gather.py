"""Joins the labels of every batch into the tables that the result and the report are made from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from doxa._base.messages import counted, listing
from doxa.analysis.batches import BatchReader
from doxa.analysis.corpus import Corpus
from doxa.analysis.model import AnalysisModel, Labels
from doxa.analysis.subjects import Subjects
from doxa.analysis.summaries import summarize_themes
from doxa.report import Contents
from doxa.report.contents import COUNTED
from doxa.report.facets import Rows, rows_by_code
from doxa.report.topic_map import place_topics
from doxa.text.grammar import LANGUAGES
from doxa.text.ko.morphemes import INSTALL_HINT

_WORDS_IN_A_NAME = 3
_QUOTES = 10
# Sizes in UTF-8. A shorter review says too little to stand for others, and a longer is not read.
_QUOTABLE = 45, 260


def gather(
    corpus: Corpus, reader: BatchReader, model: AnalysisModel, batches: Sequence[Labels]
) -> Contents:
    """The contents of the report, once every row has been read."""
    labels = Labels(*map(_in_row_order, zip(*batches, strict=True)))
    reviews = _every_row(corpus, reader, labels.reviews)
    counts = reviews[reviews["status"].isin(COUNTED)]
    language = max(LANGUAGES, key=lambda name: (counts["language"] == name).sum())
    # Whoever reads the report may know only the language of most reviews, so quotes favour it.
    is_foreign = (reviews["language"] != language).to_numpy()
    passages = labels.themes
    if len(passages):
        passages["typicality"] -= (np.ptp(passages["typicality"]) + 1) * is_foreign[passages["row"]]
    is_quotable = pd.Series(corpus.sizes).between(*_QUOTABLE) & ~is_foreign
    counts = counts.assign(is_quotable=is_quotable[counts.index])
    table, subjects = corpus.reviews.table, model.subjects
    lexicon = model.sentiment.lexicon_
    return Contents(
        name=table.path.name if table.path else "",
        language=language,
        warnings=_warnings(reader, model, reviews),
        notes=corpus.reviews.notes,
        settings={
            "language": model.tokenizer.language,
            "learned": f"{model.n_learned:,}",
            "seed": str(model.seed),
        },
        columns=corpus.columns,
        scale=corpus.reviews.scale,
        texts=corpus.texts,
        reviews=reviews,
        evidence=labels.evidence,
        themes=summarize_themes(model.themes.themes_, passages, counts, corpus.texts),
        theme_mentions=passages,
        aspect_mentions=labels.aspects,
        words=pd.DataFrame({"word": model.words, "score": [lexicon[word] for word in model.words]}),
        word_mentions=labels.words,
        topics=_topics(subjects, counts),
        clusters=_named(subjects.cluster_terms if subjects else [], "cluster", counts),
        tree=subjects.tree() if subjects else (),
    )


def _in_row_order(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    if len(tables) == 1:
        return tables[0]
    return pd.concat(tables).sort_values("row", kind="stable", ignore_index=True)


def _every_row(corpus: Corpus, reader: BatchReader, labelled: pd.DataFrame) -> pd.DataFrame:
    """A row that was not analyzed is neutral, and has no topic or cluster."""
    blank = {"sentiment": "neu", "score": 0.0, "topic": -1, "cluster": -1}
    columns = [*blank, "topic_fit", "cluster_fit"]
    reviews = labelled.set_index("row").reindex(corpus.facts.index, columns=columns).fillna(blank)
    return (
        reviews.astype({"topic": np.int32, "cluster": np.int32})
        .assign(status=reader.statuses(), language=reader.languages, title_end=corpus.text_starts)
        .join(corpus.facts)
    )


def _warnings(reader: BatchReader, model: AnalysisModel, reviews: pd.DataFrame) -> list[str]:
    warnings = []
    if not reader.reads_korean and (korean := int((reviews["language"] == "ko").sum())):
        warnings.append(f"Left out {counted(korean, 'row')}. {INSTALL_HINT}")
    readable = reviews[reviews["status"] == "ok"]
    if model.subjects and (readable["topic"] < 0).mean() > 0.5:
        warnings.append("Most reviews share no word with those that the analysis learned from.")
    if model.themes.unmatched_:
        warnings.append(
            f"The themes file names {listing(model.themes.unmatched_)}, not found here."
        )
    return warnings


def _topics(subjects: Subjects | None, counts: pd.DataFrame) -> pd.DataFrame:
    topics = _named(subjects.topic_terms() if subjects else [], "topic", counts)
    if subjects is None:
        return topics
    sizes = counts["topic"].value_counts().reindex(topics.index, fill_value=0).to_numpy()
    x, y = place_topics(subjects.topics.components_, sizes).round(4).T
    return topics.assign(x=x, y=y, ranked=pd.Series(subjects.ranked_terms()))


def _named(terms: list[list[str]], label: str, counts: pd.DataFrame) -> pd.DataFrame:
    """Topics or clusters, with their names and the rows that best stand for them."""
    places = rows_by_code(np.arange(len(counts)), counts[label], len(terms))
    sentiments = pd.factorize(counts["sentiment"])[0]
    rows, fits = counts.index.to_numpy(), counts[f"{label}_fit"].to_numpy()
    is_quotable = counts["is_quotable"].to_numpy()

    def typical(own: Rows) -> list[int]:
        # A quote should feel as most of its topic's reviews do.
        agreeing = np.bincount(sentiments[own])[sentiments[own]]
        merits = fits[own] * agreeing / agreeing.max(initial=1) + is_quotable[own]
        return list(rows[own[np.argsort(-merits, kind="stable")[:_QUOTES]]].tolist())

    names = [", ".join(own[:_WORDS_IN_A_NAME]) for own in terms]
    return pd.DataFrame({"name": names, "terms": terms, "typical": list(map(typical, places))})
