"""An analysis in a few lines of plain text."""

from collections.abc import Iterator

import pandas as pd

from doxa._base.messages import counted
from doxa.report.contents import COUNTED, Contents
from doxa.report.names import shorten

_THEMES_SHOWN = 5
# Rounds a tie up, as the report does in a browser.
_TIE = 1e-9
_SENTIMENTS = {"pos": "positive", "neu": "neutral", "neg": "negative"}
_HEADINGS = {"complaint": "Top complaints", "praise": "Top praise"}


def brief(contents: Contents, themes: pd.DataFrame) -> str:
    """The totals, and the largest of ``themes``."""
    reviews = contents.reviews
    sentiments = reviews["sentiment"][reviews["status"].isin(COUNTED)].value_counts()
    opening = [*contents.warnings, *totals(reviews["status"].value_counts(), sentiments)]
    groups = reviews["group"].cat.categories.tolist() if "group" in reviews else []
    return with_themes(opening, themes, groups)


def with_themes(opening: list[str], themes: pd.DataFrame, groups: list[str]) -> str:
    """Some lines, and then the largest themes."""
    paragraphs = ["\n".join(opening)]
    if "group" in themes:
        themes = themes.assign(
            group=themes["group"].map(dict(zip(groups, shorten(groups), strict=True)))
        )
    for kind, heading in _HEADINGS.items():
        own = themes[(themes["kind"] == kind) & (themes["count"] > 0)].head(_THEMES_SHOWN)
        if len(own):
            paragraphs.append("\n".join([heading, *(_line(theme) for _, theme in own.iterrows())]))
    return "\n\n".join(paragraphs)


def totals(statuses: pd.Series, sentiments: pd.Series) -> Iterator[str]:
    """Sentences on the rows of each status, and on the counted rows of each sentiment."""
    details = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    yield f"Counted {sentiments.sum():,} of {counted(statuses.sum(), 'row')} ({details})."
    if sentiments.any():
        shares = sentiments / sentiments.sum()
        parts = (f"{shares.get(label, 0) + _TIE:.0%} {word}" for label, word in _SENTIMENTS.items())
        yield f"Sentiment: {', '.join(parts)}."


def _line(theme: pd.Series) -> str:
    """Numbers come first, since names in wide characters would not line up."""
    asides = []
    if pd.notna(theme.get("rating")):
        asides.append(f"rated {theme['rating'] + _TIE:.1f}")
    if pd.notna(theme.get("group")):
        asides.append(f"stands out in {theme['group']}")
    aside = f" ({', '.join(asides)})" if asides else ""
    return f"{theme['count']:>8,} {theme['share'] + _TIE:>6.1%}  {theme['name']}{aside}"
