"""Names for themes, as a person would write them, and their commonest wordings."""

from collections import Counter

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects.reading import builtin
from doxa.aspects.reading.labels import LACK
from doxa.aspects.reading.reader import Reading
from doxa.aspects.themes.theme import ANY, NEARLY_ALL, Theme
from doxa.text.grammar import LANGUAGES
from doxa.text.scripts import Script, code_points, scripts_of
from doxa.text.tags import Tag, without_s

_TEMPLATES = {
    "complaint": ["Poor {}", "{}欠佳", "{} 불만"],
    "praise": ["Good {}", "{}好", "좋은 {}"],
    # An unlisted noun may be a fault itself, and "Poor dandruff" would not do.
    "unlisted": ["{} problems", "{}问题", "{} 문제"],
    "other": ["Other {} complaints", "{}的其他问题", "기타 {} 불만"],
    LACK: ["Missing {}", "没有{}", "{} 없음"],
}
_SCRIPTS = (Script.LATIN, Script.HAN, Script.HANGUL)
#: The share of a theme's things that a listed one must have to enter its name, since "facilities"
#: covers much else.
_MAIN = 0.4
#: The share of a theme's remarks that its name must not leave out.
_NOTABLE = 0.2
_SAMPLE = 300
_N_PHRASES, _N_USUAL = 5, 20
_LONGEST_PHRASE = 5


def describe(found: list[tuple[Theme, Bounds]], remarks: pd.DataFrame, reading: Reading) -> None:
    """Fill in each theme's commonest labels and wordings, from these lines of the remarks."""
    things, qualities, firsts, stops = (
        remarks[column].to_numpy() for column in ("named", "quality", "first", "stop")
    )
    for theme, lines in found:
        sample = _sample(lines)
        counts = Counter(filter(None, [*things[sample], *qualities[sample]]))
        theme.usual = {label: count / len(sample) for label, count in counts.most_common(_N_USUAL)}
        short = _sample(lines[stops[lines] - firsts[lines] <= _LONGEST_PHRASE])
        wordings = _wordings(reading, firsts[short], stops[short])
        theme.phrases = [wording for wording, _ in wordings.most_common(_N_PHRASES)]


class Namer:
    """Names themes in one language. A Chinese or Korean noun of no concept keeps its own."""

    def __init__(self, reading: Reading, language: str, products: list[str]) -> None:
        self._reading, self._language = reading, LANGUAGES.index(language)
        self._products = products
        #: The kinds and subjects of which a particular theme has been set apart.
        self._parted: set[tuple[str, str]] = set()

    def name_all(self, found: list[tuple[Theme, Bounds]], remarks: pd.DataFrame) -> list[Theme]:
        """Name themes from their lines of the remarks. Those that get the same name become one."""
        self._parted |= {(t.kind, t.cues[0][0]) for t, _ in found if t.cues[0][1] != ANY}
        named: dict[tuple[str, str], Theme] = {}
        qualities = remarks["quality"].to_numpy()
        for theme, lines in found:
            subject, quality = theme.cues[0]
            own = lines if ANY in (subject, quality) else lines[qualities[lines] == quality]
            theme.name = self._name(theme, remarks.take(_sample(own)))
            if (namesake := named.setdefault((theme.kind, theme.name), theme)) is not theme:
                namesake.cues += theme.cues
        return list(named.values())

    def _name(self, theme: Theme, remarks: pd.DataFrame) -> str:
        subject, quality = theme.cues[0]
        if subject == ANY:
            return self._name_quality(quality, remarks)
        if not subject:
            return _end_names(quality)[self._language].partition(" | ")[2]
        if theme.kind in builtin.concepts().get(subject, {}):
            return self._name_concept(subject, theme.kind, remarks)
        is_listed = subject in builtin.concepts()
        own = self._language if is_listed else _language_of(subject)
        _, noun = self._main_noun(remarks[remarks["named"] == subject], own)
        # Latin words, such as "mp3", are at home in Chinese and Korean.
        language = own or self._language
        template = self._template(theme, remarks, language)
        return _fill(template, noun or _listed_noun(subject, language))

    def _name_concept(self, concept: str, kind: str, remarks: pd.DataFrame) -> str:
        names = self._concept_names(concept, kind, remarks)
        plain, _, particular = names[self._language].partition(" | ")
        if not particular or concept in builtin.listed_concepts("part_concepts"):
            return plain
        is_named = ~remarks["named"].isin(["", *self._products])
        label, noun = self._main_noun(remarks[is_named], self._language)
        n_uses = (remarks["named"] == label).sum()
        needed = _MAIN if label in builtin.concepts() else NEARLY_ALL
        if not noun or n_uses < max(needed * is_named.sum(), _NOTABLE * len(remarks), 2):
            return plain
        # After "Dated facilities", the rest are "Other facilities complaints".
        self._parted.add((kind, label))
        return _fill(particular, noun)

    def _concept_names(self, concept: str, kind: str, remarks: pd.DataFrame) -> list[str]:
        """A concept's names, or those of the one facet that its complaints have."""
        table = builtin.concepts()[concept]
        facets = table.get("facets", []) if kind == "complaint" else []
        if facets:
            spans = (remarks[column].to_numpy() for column in ("first", "stop"))
            spellings, numbers = self._reading.words.spell(*spans)
            texts = [
                f"{spellings[n]} {q}" for n, q in zip(numbers, remarks["quality"], strict=True)
            ]
            shares = np.array([_share_with(facet[0].split(), texts) for facet in facets])
            if shares.max() >= NEARLY_ALL and np.count_nonzero(shares >= _NOTABLE) == 1:
                return list(facets[shares.argmax()][1:])
        return list(table[kind])

    def _template(self, theme: Theme, remarks: pd.DataFrame, language: int) -> str:
        """What to say of a noun: the thing that most say of it, if there is one."""
        subject, quality = theme.cues[0]
        if quality != ANY:
            return self._quality_template(quality, remarks, language)
        if theme.kind == "praise":
            return _TEMPLATES["praise"][language]
        if (theme.kind, subject) in self._parted:
            return _TEMPLATES["other"][language]
        if (concept := _dominant(remarks["implied"])) and concept != subject:
            own = remarks[remarks["implied"] == concept]
            names = self._concept_names(concept, theme.kind, own)
            if particular := names[language].partition(" | ")[2]:
                return particular
        return _TEMPLATES["complaint" if subject in builtin.concepts() else "unlisted"][language]

    def _quality_template(self, quality: str, remarks: pd.DataFrame, language: int) -> str:
        if quality == LACK:
            return _TEMPLATES[LACK][language]
        if quality in builtin.end_keys():
            return _end_names(quality)[language].partition(" | ")[0]
        opinion = self._name_quality(quality, remarks).replace("{", "{{").replace("}", "}}")
        last = self._reading.opinions.stops[remarks["opinion"].to_numpy()[:1]] - 1
        is_adjective = self._reading.words.tagged([Tag.JJ, Tag.VBN], last)[0]
        if is_adjective and quality.isascii() and " " not in quality:
            return opinion + " {}"
        return "{}" + " " * (_language_of(opinion) != LANGUAGES.index("zh")) + opinion.lower()

    def _name_quality(self, quality: str, remarks: pd.DataFrame) -> str:
        # One Chinese or Korean word reads best in its dictionary form, and a Korean root as a noun.
        if _language_of(quality) and " " not in quality:
            is_root = self._reading.words.typed.korean_tags.get(quality) == "XR"
            return quality + "함" * is_root
        return _fill("{}", self._opinion_wording(remarks))

    def _opinion_wording(self, remarks: pd.DataFrame) -> str:
        opinions, numbers = self._reading.opinions, remarks["opinion"].to_numpy()
        wordings = _wordings(self._reading, opinions.firsts[numbers], opinions.stops[numbers])
        return wordings.most_common(1)[0][0]

    def _main_noun(self, remarks: pd.DataFrame, language: int) -> tuple[str, str]:
        """The label of the commonest thing, and its commonest wording in one language."""
        if remarks.empty:
            return "", ""
        codes, things = remarks["named"].cat.codes.to_numpy(), self._reading.things
        remarks = remarks[codes == np.bincount(codes).argmax()]
        numbers = remarks["thing"].to_numpy()
        wordings = _typed(self._reading, things.firsts[numbers], things.stops[numbers])
        counts = Counter(sorted(wordings, key=len)).most_common()
        noun = next((noun for noun, _ in counts if _language_of(noun) == language), "")
        return remarks["named"].iloc[0], noun


def _dominant(labels: pd.Series) -> str:
    """The label that most remarks have, if any."""
    label, count = Counter(labels).most_common(1)[0]
    return str(label) if count >= NEARLY_ALL * len(labels) else ""


def _share_with(parts: list[str], texts: list[str]) -> float:
    return sum(any(part in text for part in parts) for text in texts) / len(texts)


def _end_names(key: str) -> list[str]:
    return builtin.ends()[builtin.end_keys().index(key)].names


def _fill(template: str, noun: str) -> str:
    is_modifier = template.endswith(("{} problems", "{} complaints"))
    name = template.format(" ".join(without_s(noun.split())) if is_modifier else noun)
    return name[0].upper() + name[1:] if template.isascii() else name


def _language_of(word: str) -> int:
    """A place in ``LANGUAGES``, by the first letter. 0 is English, and any other script."""
    script = scripts_of(code_points(word[0]))[0]
    return _SCRIPTS.index(script) if script in _SCRIPTS else 0


def _listed_noun(subject: str, language: int) -> str:
    nouns = " ".join(builtin.concepts().get(subject, {}).get("nouns", [])).split()
    fitting = [noun for noun in nouns if _language_of(noun) == language]
    return [*fitting, *nouns, subject][0].replace("_", " ")


def _sample(lines: Bounds) -> Bounds:
    return lines[:: len(lines) // _SAMPLE + 1]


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
    return [" ".join(map(_fold, tokens.texts[row][start:end].split())) for row, start, end in spans]


def _fold(word: str) -> str:
    """In lower case, unless it looks like "USB"."""
    return word if word.isupper() and 1 < len(word) <= 3 else word.lower()
