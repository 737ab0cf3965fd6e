"""What a report is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

#: The statuses of the rows that totals count.
COUNTED = ("ok", "no-terms")
KINDS = ("complaint", "praise")
SENTIMENTS = ("neg", "neu", "pos")
#: What a rating says.
VERDICTS = ("low", "middle", "high")
#: The weight of frequency in ranking a topic's words. Sievert and Shirley (2014) found that people
#: read topics best at about this.
RELEVANCE = 0.6

#: A cluster's number, or a pair of branches.
Tree = int | tuple["Tree", ...]


@dataclass(frozen=True, kw_only=True)
class Contents:
    """An analysis as plain tables. ``row``, ``start`` and ``end`` are positions in ``texts``.

    Themes, words, topics and clusters are numbered by their place in their table, and -1 is none.
    """

    name: str
    #: That of most reviews.
    language: str
    #: Sentences for the top of the page, and sentences on how the input was read.
    warnings: list[str]
    notes: list[str]
    settings: dict[str, str]
    #: The input's column for each of text, title, rating, date and group that it has.
    columns: dict[str, str]
    scale: tuple[float, float]

    texts: Sequence[str]
    #: status, language, sentiment, topic, cluster and title_end, which is 0 without a title.
    #: Where the input has them: group; date; and rating, with its verdict.
    reviews: pd.DataFrame
    #: row, start, end, weight
    evidence: pd.DataFrame
    #: kind, name, pinned, count, share, quote
    themes: pd.DataFrame
    #: row, start, end, kind, theme, typicality
    theme_mentions: pd.DataFrame
    #: row, start, end, aspect, polarity
    aspect_mentions: pd.DataFrame
    #: word, score
    words: pd.DataFrame
    #: row, start, end, word
    word_mentions: pd.DataFrame
    #: name, terms, typical (rows), x, y, and ranked: words with the logs of their share and lift
    topics: pd.DataFrame
    #: name, terms, typical
    clusters: pd.DataFrame
    tree: Tree
    #: Each review's row in the input, if these are only a sample of it.
    positions: Sequence[int] = ()
