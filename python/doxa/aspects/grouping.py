"""Groups remarks into themes: by subject, and by quality where that is the point."""

import math
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects import concepts
from doxa.aspects.leanings import Leanings
from doxa.aspects.reading import Reading
from doxa.aspects.remarks import FAILS, subjects_of_things
from doxa.aspects.theme import ANY, NO_THEME, Theme
from doxa.text.tags import lemmatize

#: A noun in more than this share of the reviews is the product itself.
_UBIQUITOUS = 0.03
#: The share of a word's uses that must be remarks of one kind, for it to be a subject.
_JUDGED = 0.1
#: The share of a subject's reviews that makes a quality its own theme, and the only one.
_LEADING, _SOLE = 0.3, 0.7
#: The share of a subject's remarks that must go to another theme, for the rest to follow them.
_MOST = 0.6
#: How many times the usual odds of a low review a subject must carry to be a complaint by itself.
_LOADED_ODDS, _LOADED_ODDS_IF_LISTED = 4, 2.5
#: The share of listed subjects that are parts of a story, in reviews of films and novels.
_STORIES = 0.25


def assign(remarks: pd.DataFrame, themes: list[Theme]) -> Bounds:
    """The number of each remark's theme. The most particular cue wins."""
    cues = [(*cue, number) for number, theme in enumerate(themes) for cue in theme.cues]
    # Slot 0 of the table is for the labels that no cue names.
    labels = pd.Index([ANY, *sorted({label for cue in cues for label in cue[:2]} - {ANY})])
    table = np.full((2, len(labels), len(labels)), NO_THEME, dtype=np.int16)
    for *cue, number in sorted(cues, key=lambda cue: (cue[0] != ANY, cue[1] != ANY)):
        places = (slice(None) if label == ANY else labels.get_loc(label) for label in cue)
        table[int(themes[number].kind == "complaint"), *places] = number
    slots = labels.get_indexer(remarks["subject"].cat.categories).clip(min=0)
    subjects, qualities = (slots[remarks[column].cat.codes] for column in ("subject", "quality"))
    return np.asarray(
        table[remarks["is_complaint"].to_numpy(np.intp), subjects, qualities], dtype=np.intp
    )


def count_reviews(table: pd.DataFrame, column: str) -> pd.Series:
    """How many reviews have each label in a column, commonest first."""
    labels = table[column].cat
    pairs = pd.unique(
        table["row"].to_numpy(np.intp) * len(labels.categories) + labels.codes.to_numpy()
    )
    counts = pd.Series(
        np.bincount(pairs % len(labels.categories), minlength=len(labels.categories)),
        labels.categories,
    )
    return counts[(counts > 0) & (counts.index != "")].sort_values(ascending=False, kind="stable")


class Subjects:
    """What a corpus shows about the things that it names."""

    def __init__(self, reading: Reading, leanings: Leanings, ignored: Collection[str]) -> None:
        things, tokens = subjects_of_things(reading), reading.words.tokens
        self._tokens, self._leanings = tokens, leanings
        self._uses = np.bincount(tokens.ids, minlength=len(tokens.terms))
        self._reviews = count_reviews(things, "subject")
        self._low = count_reviews(things[leanings.is_low[things["row"]]], "subject")
        self._as_noun = things["subject"].value_counts(sort=False)
        listed = self._reviews[self._reviews.index.isin(concepts.concepts())]
        is_story = listed.index.isin(concepts.listed_concepts("story_concepts"))
        #: Where reviews retell stories, "broken" and "dirty" say nothing of what is reviewed.
        self.are_stories = bool(listed[is_story].sum() > _STORIES * listed.sum())
        # Among few reviews, a noun that several share is likelier to be an aspect.
        common = self._reviews[
            self._reviews > _UBIQUITOUS * len(reading) + 2 * math.sqrt(len(reading))
        ]
        self.products = sorted({*common.index, *ignored} - concepts.concepts().keys())

    def can_be_theme(self, subject: str, remarks: int) -> bool:
        if subject in concepts.concepts():
            return not (
                self.are_stories and subject in concepts.listed_concepts("literal_concepts")
            )
        uses = self._uses[self._tokens.index[subject]]
        is_noun = 2 * self._as_noun[subject] > uses
        return bool(is_noun and remarks >= _JUDGED * uses and subject not in self.products)

    def loaded(self, remarks: pd.DataFrame, least: int) -> list[str]:
        """Subjects, such as refunds, that hardly come up unless something went wrong."""
        low = self._low[self._low >= least]
        other = self._reviews[low.index] - low + 1
        is_low = self._leanings.is_low
        usual = (is_low.sum() + 1) / ((~is_low).sum() + 1)
        # The lower end of a 95% interval of the odds.
        odds = low / other * np.exp(-1.96 * np.sqrt(1 / low + 1 / other))
        # A thing that is called rotten, bland and overpriced is one of the products, not a fault.
        judged = remarks[remarks["is_complaint"] & (remarks["opinion"] != concepts.NONE)]
        stays = (
            (judged["named"] == judged["subject"]).groupby(judged["named"], observed=True).mean()
        )
        is_fault = stays.rename(index=str).reindex(low.index, fill_value=1) >= _MOST
        is_listed = low.index.isin(concepts.concepts())
        bars = np.where(is_listed, _LOADED_ODDS_IF_LISTED, np.where(is_fault, _LOADED_ODDS, np.inf))
        loaded = low.index[odds > bars * usual]
        return [subject for subject in loaded if self.can_be_theme(subject, low[subject])]


def discover(remarks: pd.DataFrame, kind: str, subjects: Subjects, least: int) -> list[Theme]:
    """Unnamed themes among the remarks of one kind, each raised by at least so many reviews."""
    counts, uses = count_reviews(remarks, "subject"), remarks["subject"].value_counts(sort=False)
    frequent = [s for s in counts.index[counts >= least] if subjects.can_be_theme(s, uses[s])]
    is_placed = remarks["subject"].isin(frequent)
    homes = _homes(remarks, frequent, least)
    themes = [
        theme
        for subject, own in remarks[is_placed].groupby("subject", observed=True)
        if subject not in homes
        for theme in _split(str(subject), own, kind, least)
    ]
    for theme in themes:
        theme.cues += [
            (subject, ANY) for subject, home in homes.items() if (home, ANY) in theme.cues
        ]
    if kind == "complaint":
        _settle_shared(remarks, themes, subjects.products)
    remarks = remarks.assign(theme=assign(remarks, themes))
    by_quality = _by_quality(remarks[remarks["theme"] == NO_THEME], kind, subjects, least)
    return themes + [theme for theme in by_quality if not _join(theme, remarks, themes)]


def _join(theme: Theme, remarks: pd.DataFrame, themes: list[Theme]) -> bool:
    """Give a word to the theme that it is mostly said of: a bare "cheesy" may mean the dialogue."""
    qualities = [quality for subject, quality in theme.cues if subject == ANY]
    uses = remarks["theme"][remarks["quality"].isin(qualities)].to_numpy()
    counts = np.bincount(uses[uses != NO_THEME], minlength=1)
    joins = bool(counts.max() > max(_MOST * counts.sum(), _LEADING * len(uses)))
    if joins:
        themes[counts.argmax()].cues += theme.cues
    return joins


def _settle_shared(remarks: pd.DataFrame, themes: list[Theme], products: list[str]) -> None:
    """ "Too small" is a matter of fit for trousers but not for apples, and 坏了 may mean rotten."""
    shares = {
        key: table["shares"].split()
        for key, table in concepts.concepts().items()
        if "shares" in table
    }
    is_shared = remarks["quality"].isin(
        [quality for listed in shares.values() for quality in listed]
    )
    counts, shared = count_reviews(remarks[~is_shared], "subject"), remarks[is_shared]
    owners = {theme.cues[0][0]: theme for theme in themes if theme.cues[0][1] == ANY}
    taken = set()
    for subject in counts.index[counts.index.isin(shares.keys() & owners.keys())]:
        for quality in shares[subject]:
            entry = concepts.judgements().entries.get(quality)
            senses = (
                ["", *products] if entry is None else [list(concepts.concepts())[entry.meaning]]
            )
            uses = shared[(shared["quality"] == quality) & shared["subject"].isin(senses)]
            rival = _LEADING * uses["row"].nunique() if entry is None else counts.get(senses[0], 0)
            if quality not in taken and counts[subject] > rival:
                owners[subject].cues += [(sense, quality) for sense in senses]
                taken.add(quality)


def _homes(remarks: pd.DataFrame, frequent: list[str], least: int) -> dict[str, str]:
    """Where most complaints of the facilities are that they are old, the rest are no new theme."""
    remarks = remarks[remarks["named"].isin([*frequent, *concepts.concepts()])]
    uses = remarks["named"].value_counts(sort=False)
    moved = remarks[(remarks["named"] != remarks["subject"]) & remarks["subject"].isin(frequent)]
    pairs = moved.groupby(["named", "subject"], observed=True).size()
    homes = {
        named: subject
        for (named, subject), count in zip(pairs.index, pairs, strict=True)
        if count >= max(least, _MOST * uses[named])
    }
    return {subject: home for subject, home in homes.items() if home not in homes}


def _split(subject: str, remarks: pd.DataFrame, kind: str, least: int) -> list[Theme]:
    """A subject's theme, with a leading quality set apart: small rooms are not just bad rooms."""
    whole, concept = (
        Theme(_key(subject), "", kind, [(subject, ANY)]),
        concepts.concepts().get(subject, {}),
    )
    if kind in concept:
        return [whole]
    counts = count_reviews(remarks[remarks["quality"].isin(concepts.end_keys())], "quality")
    n_reviews = remarks["row"].nunique()
    if counts.empty or counts.iloc[0] < max(
        least, n_reviews * (_LEADING if concept.get("rank") == 0 else _SOLE)
    ):
        return [whole]
    part = Theme(f"{whole.key}/{_key(counts.index[0])}", "", kind, [(subject, counts.index[0])])
    if counts.iloc[0] < _SOLE * n_reviews:
        return [part, whole]
    part.cues += whole.cues
    return [part]


def _by_quality(remarks: pd.DataFrame, kind: str, subjects: Subjects, least: int) -> list[Theme]:
    """Themes of qualities that need no subject: "too small", "won't turn off", "gets stuck"."""
    remarks, products = remarks[~remarks["subject"].isin(concepts.concepts())], subjects.products
    telling = concepts.telling_words(subjects.are_stories)
    # Small things of all sorts are not one complaint, so a measure must be of the product.
    is_measure = remarks["quality"].isin(concepts.end_keys())
    remarks = remarks[~is_measure | remarks["subject"].isin(["", *products])]
    themes: dict[str, Theme] = {}
    sizes: Counter[str] = Counter()
    counts = count_reviews(remarks, "quality")
    for quality, count in zip(counts.index, counts, strict=True):
        if quality in concepts.end_keys():
            senses = ["", *products] if kind == "complaint" else []
        else:
            fails = quality.startswith(FAILS) and not subjects.are_stories
            senses = [ANY] if fails or telling.get(quality) == kind else []
        if senses:
            key = _key(" ".join(lemmatize(quality.split())))
            theme = themes.setdefault(key, Theme(key, "", kind))
            theme.cues += [(subject, quality) for subject in senses]
            sizes[key] += count
    return [theme for key, theme in themes.items() if sizes[key] >= least]


def _key(label: str) -> str:
    return label.removeprefix("#")
