"""Names for themes, as a person would write them, and their commonest wordings."""

from collections import Counter

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects import concepts
from doxa.aspects.reading import Reading
from doxa.aspects.theme import ANY, Theme
from doxa.text.grammar import LANGUAGES
from doxa.text.scripts import Script, code_points, scripts_of
from doxa.text.tags import Tag

_TEMPLATES = {
    "complaint": ["Poor {}", "{}欠佳", "{} 불만"],
    "praise": ["Good {}", "{}好", "{} 만족"],
    "other complaint": ["Other {} complaints", "{}的其他问题", "기타 {} 불만"],
    "other praise": ["Other {} praise", "{}的其他好评", "기타 {} 칭찬"],
}
_SCRIPTS = (Script.LATIN, Script.HAN, Script.HANGUL)
#: The share of a theme's things that one must have, to enter its name.
_MAIN = 0.4
_SAMPLE = 500
_N_PHRASES, _N_USUAL = 5, 20
_LONGEST_PHRASE = 5


def describe(theme: Theme, remarks: pd.DataFrame, reading: Reading) -> None:
    """Fill in a theme's commonest wordings and labels."""
    sample = _sample(remarks)
    counts = Counter(filter(None, [*sample["named"].tolist(), *sample["quality"].tolist()]))
    theme.usual = {label: count / len(sample) for label, count in counts.most_common(_N_USUAL)}
    short = _sample(remarks[remarks["stop"] - remarks["first"] <= _LONGEST_PHRASE])
    wordings = _typed(
        reading, short["first"].to_numpy(), short["stop"].to_numpy(), whole_words=True
    )
    theme.phrases = [wording for wording, _ in Counter(wordings).most_common(_N_PHRASES)]


def name_of(
    theme: Theme,
    remarks: pd.DataFrame,
    reading: Reading,
    language: str,
    is_rest: bool,
    products: list[str],
) -> str:
    """``is_rest`` says that a quality of the same subject is a theme of its own."""
    subject, quality = theme.cues[0]
    wanted = LANGUAGES.index(language)
    if curated := concepts.concepts().get(subject, {}).get(theme.kind):
        plain, _, particular = curated[wanted].partition(" | ")
        noun, share = _main_noun(remarks[~remarks["named"].isin(products)], reading, wanted)
        return _fill(particular, noun) if particular and share >= _MAIN else str(plain)
    if subject == ANY and not quality.isascii() and " " not in quality:
        return quality
    if subject == ANY:
        numbers = _sample(remarks)["opinion"].to_numpy()
        wordings = _typed(
            reading,
            reading.opinions.firsts[numbers],
            reading.opinions.stops[numbers],
            whole_words=True,
        )
        return _fill("{}", Counter(wordings).most_common(1)[0][0])
    ends = {end.key: end.names for end in concepts.ends()}
    if not subject:
        return ends[quality][wanted].partition(" | ")[2]
    if subject not in concepts.concepts():
        wanted = _language_of(subject)
    noun, _ = _main_noun(remarks[remarks["named"] == subject], reading, wanted)
    noun = noun or _listed_noun(subject, wanted)
    if quality in ends:
        return _fill(ends[quality][wanted].partition(" | ")[0], noun)
    return _fill(_TEMPLATES["other " * is_rest + theme.kind][wanted], noun)


def _fill(template: str, noun: str) -> str:
    name = template.format(noun)
    return name[0].upper() + name[1:] if template.isascii() else name


def _language_of(word: str) -> int:
    script = scripts_of(code_points(word[0]))[0]
    return _SCRIPTS.index(script) if script in _SCRIPTS else 0


def _listed_noun(subject: str, language: int) -> str:
    nouns = " ".join(concepts.concepts().get(subject, {}).get("nouns", [])).split()
    fitting = [noun for noun in nouns if _language_of(noun) == language]
    return [*fitting, *nouns, subject][0].replace("_", " ")


def _main_noun(remarks: pd.DataFrame, reading: Reading, language: int) -> tuple[str, float]:
    """The commonest wording, in one language, of the commonest thing, and that thing's share."""
    remarks = _sample(remarks[remarks["named"] != ""])
    if remarks.empty:
        return "", 0
    [(main, count)] = Counter(remarks["named"].cat.codes).most_common(1)
    numbers = remarks["thing"][remarks["named"].cat.codes == main].to_numpy()
    wordings = _typed(reading, reading.things.firsts[numbers], reading.things.stops[numbers])
    counts = Counter(
        wording for wording in sorted(wordings, key=len) if _language_of(wording) == language
    )
    return (counts.most_common(1)[0][0], count / len(remarks)) if counts else ("", 0)


def _sample(remarks: pd.DataFrame) -> pd.DataFrame:
    return remarks.iloc[np.arange(0, len(remarks), len(remarks) // _SAMPLE + 1)]


def _typed(reading: Reading, firsts: Bounds, stops: Bounds, whole_words: bool = False) -> list[str]:
    """Spans as they were typed. ``whole_words`` takes in the endings of a Korean predicate."""
    tokens = reading.words.typed
    if whole_words:
        is_korean = reading.words.scripts(stops - 1) == Script.HANGUL
        ends = np.minimum(
            reading.words.skip(stops, 1, [Tag.X], 3), tokens.bounds[tokens.rows[firsts] + 1]
        )
        stops = np.where(is_korean, ends, stops)
    places = (tokens.rows[firsts], tokens.starts[firsts], tokens.ends[stops - 1])
    spans = zip(*(values.tolist() for values in places), strict=True)
    return [" ".join(tokens.texts[row][start:end].lower().split()) for row, start, end in spans]
