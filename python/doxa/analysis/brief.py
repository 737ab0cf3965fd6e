"""An analysis in a few lines of plain text."""

from collections.abc import Iterator

import pandas as pd

from doxa.report.contents import COUNTED, Contents
from doxa.report.names import shorten
from doxa.tables.table import counted

_THEMES_SHOWN = 5
_SENTIMENTS = {"pos": "positive", "neu": "neutral", "neg": "negative"}
_HEADINGS = {"complaint": "Top complaints", "praise": "Top praise"}


def brief(contents: Contents, themes: pd.DataFrame) -> str:
    """The totals, and the largest of ``themes``."""
    paragraphs = ["\n".join([*contents.warnings, *_totals(contents.reviews)])]
    if "group" in themes:
        names = contents.reviews["group"].cat.categories.tolist()
        themes = themes.assign(
            group=themes["group"].map(dict(zip(names, shorten(names), strict=True)))
        )
    for kind, heading in _HEADINGS.items():
        own = themes[(themes["kind"] == kind) & (themes["count"] > 0)].head(_THEMES_SHOWN)
        if len(own):
            paragraphs.append("\n".join([heading, *(_line(theme) for _, theme in own.iterrows())]))
    return "\n\n".join(paragraphs)


def _totals(reviews: pd.DataFrame) -> Iterator[str]:
    counts = reviews[reviews["status"].isin(COUNTED)]
    statuses = reviews["status"].value_counts()
    details = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    yield f"Counted {len(counts):,} of {counted(len(reviews), 'row')} ({details})."
    if len(counts):
        shares = counts["sentiment"].value_counts(normalize=True)
        parts = (f"{shares.get(label, 0):.0%} {word}" for label, word in _SENTIMENTS.items())
        yield f"Sentiment: {', '.join(parts)}."


def _line(theme: pd.Series) -> str:
    """Numbers come first, since names in wide characters would not line up."""
    asides = []
    if pd.notna(theme.get("rating")):
        asides.append(f"rated {theme['rating']:.1f}")
    if pd.notna(theme.get("group")):
        asides.append(f"stands out in {theme['group']}")
    aside = f" ({', '.join(asides)})" if asides else ""
    return f"{theme['count']:>8,} {theme['share']:>6.1%}  {theme['name']}{aside}"
