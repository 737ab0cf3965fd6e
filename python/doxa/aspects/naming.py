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
    # An unlisted noun may be a fault itself, and "Poor dandruff" would not do.
    "unlisted complaint": ["{} problems", "{}问题", "{} 문제"],
    "unlisted praise": ["Good {}", "{}好", "{} 만족"],
    "other complaint": ["Other {} complaints", "{}的其他问题", "기타 {} 불만"],
    "other praise": ["Other {} praise", "{}的其他好评", "기타 {} 칭찬"],
}
_SCRIPTS = (Script.LATIN, Script.HAN, Script.HANGUL)
#: The share of a theme's things that one must have, to enter its name.
_MAIN = 0.4
_SAMPLE = 300
_N_PHRASES, _N_USUAL = 5, 20
_LONGEST_PHRASE = 5


def describe(theme: Theme, remarks: pd.DataFrame, reading: Reading) -> None:
    """Fill in a theme's commonest wordings and labels."""
    sample = _sample(remarks)
    counts = Counter(filter(None, [*sample["named"].to_numpy(), *sample["quality"].to_numpy()]))
    theme.usual = {label: count / len(sample) for label, count in counts.most_common(_N_USUAL)}
    short = _sample(remarks[remarks["stop"] - remarks["first"] <= _LONGEST_PHRASE])
    wordings = _wordings(reading, short["first"].to_numpy(), short["stop"].to_numpy())
    theme.phrases = [wording for wording, _ in wordings.most_common(_N_PHRASES)]


class Namer:
    """Names themes in one language. A Chinese or Korean noun of no concept keeps its own."""

    def __init__(self, reading: Reading, language: str, products: list[str]) -> None:
        self._reading, self._language, self._products = reading, LANGUAGES.index(language), products

    def name_all(self, found: list[tuple[Theme, pd.DataFrame]]) -> list[Theme]:
        """Name themes from their remarks. Those that get the same name become one."""
        self._parted = {(t.kind, t.cues[0][0]) for t, _ in found if t.cues[0][1] != ANY}
        named: dict[tuple[str, str], Theme] = {}
        for theme, remarks in found:
            theme.name = self._name(theme, remarks)
            if (namesake := named.setdefault((theme.kind, theme.name), theme)) is not theme:
                namesake.cues += theme.cues
        return list(named.values())

    def _name(self, theme: Theme, remarks: pd.DataFrame) -> str:
        subject, quality = theme.cues[0]
        if subject == ANY:
            return self._name_quality(quality, remarks)
        language = self._language
        if curated := concepts.concepts().get(subject, {}).get(theme.kind):
            plain, _, particular = curated[language].partition(" | ")
            remarks = remarks[~remarks["named"].isin(["", *self._products])]
            label, noun = self._main_noun(remarks, language)
            if not (particular and noun and (remarks["named"] == label).mean() >= _MAIN):
                return str(plain)
            # After "Dated facilities", the rest are "Other facilities complaints".
            self._parted.add((theme.kind, label))
            return _fill(particular, noun)
        ends = {end.key: end.names for end in concepts.ends()}
        if not subject:
            return ends[quality][language].partition(" | ")[2]
        style = "other " if (theme.kind, subject) in self._parted else ""
        if subject not in concepts.concepts():
            style = style or "unlisted "
            # Latin words, such as "mp3", are at home in Chinese and Korean.
            language = _language_of(subject) or language
        own = language if subject in concepts.concepts() else _language_of(subject)
        _, noun = self._main_noun(remarks[remarks["named"] == subject], own)
        templates = ends.get(quality) or _TEMPLATES[style + theme.kind]
        return _fill(
            templates[language].partition(" | ")[0], noun or _listed_noun(subject, language)
        )

    def _name_quality(self, quality: str, remarks: pd.DataFrame) -> str:
        # One Chinese or Korean word reads best in its dictionary form.
        if not quality.isascii() and " " not in quality:
            return quality
        opinions = self._reading.opinions.where(_sample(remarks)["opinion"].to_numpy())
        wordings = _wordings(self._reading, opinions.firsts, opinions.stops)
        return _fill("{}", wordings.most_common(1)[0][0])

    def _main_noun(self, remarks: pd.DataFrame, language: int) -> tuple[str, str]:
        """The label of the commonest thing, and its commonest wording in one language."""
        remarks = _sample(remarks)
        if remarks.empty:
            return "", ""
        codes, things = remarks["named"].cat.codes.to_numpy(), self._reading.things
        remarks = remarks[codes == np.bincount(codes).argmax()]
        numbers = remarks["thing"].to_numpy()
        wordings = _typed(self._reading, things.firsts[numbers], things.stops[numbers])
        counts = Counter(sorted(wordings, key=len)).most_common()
        noun = next((noun for noun, _ in counts if _language_of(noun) == language), "")
        return remarks["named"].iloc[0], noun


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


def _sample(remarks: pd.DataFrame) -> pd.DataFrame:
    return remarks.iloc[np.arange(0, len(remarks), len(remarks) // _SAMPLE + 1)]


def _wordings(reading: Reading, firsts: Bounds, stops: Bounds) -> Counter[str]:
    """How often spans were typed in each way, with the endings of a Korean word that ends them."""
    words, tokens = reading.words, reading.words.typed
    ends = np.minimum(words.skip(stops, 1, [Tag.X], 3), tokens.bounds[tokens.rows[firsts] + 1])
    is_korean = words.scripts(stops - 1) == Script.HANGUL
    return Counter(_typed(reading, firsts, np.where(is_korean, ends, stops)))


def _typed(reading: Reading, firsts: Bounds, stops: Bounds) -> list[str]:
    tokens = reading.words.typed
    places = (tokens.rows[firsts], tokens.starts[firsts], tokens.ends[stops - 1])
    spans = zip(*(values.tolist() for values in places), strict=True)
    return [" ".join(tokens.texts[row][start:end].lower().split()) for row, start, end in spans]
