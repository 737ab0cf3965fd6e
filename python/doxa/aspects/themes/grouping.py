"""Groups remarks into themes: by subject, and by quality where that is the point."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import Stemmer

from doxa._base.arrays import Bounds
from doxa.aspects.reading import builtin
from doxa.aspects.reading.labels import FAILS, LACK, count_reviews
from doxa.aspects.themes.subjects import SubjectCounts
from doxa.aspects.themes.theme import ANY, NEARLY_ALL, NO_THEME, Theme

#: The subjects, and the qualities, that are looked at for each kind of theme.
_CANDIDATES = 60
#: Shares of a subject's reviews or of a word's uses: a leading part, half, and most of them.
_LEADING, _HALF, _MOST = 0.3, 0.5, 0.6
#: How many times commoner one thing is than another, if it is far commoner.
_FAR = 10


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
    kinds = remarks["is_complaint"].to_numpy(np.intp)
    return np.asarray(table[kinds, subjects, qualities], dtype=np.intp)


def discover(remarks: pd.DataFrame, kind: str, subjects: SubjectCounts, least: int) -> list[Theme]:
    """Unnamed themes of one kind, each raised by at least so many reviews."""
    remarks = remarks[remarks["is_complaint"] == (kind == "complaint")]
    themes = _by_subject(remarks, kind, subjects, least)
    if kind == "complaint":
        _settle_shared(remarks, themes, subjects.products)
    remarks = remarks.assign(theme=assign(remarks, themes))
    by_quality = _by_quality(remarks[remarks["theme"] == NO_THEME], kind, subjects, least)
    remarks = remarks[remarks["quality"].isin([cue[1] for t in by_quality for cue in t.cues])]
    return themes + [theme for theme in by_quality if not _join(theme, remarks, themes)]


def _by_subject(
    remarks: pd.DataFrame, kind: str, subjects: SubjectCounts, least: int
) -> list[Theme]:
    counts, uses = count_reviews(remarks, "subject"), remarks["subject"].value_counts(sort=False)
    frequent = [s for s in counts.index[counts >= least] if subjects.can_be_theme(s, uses[s])]
    frequent = frequent[:_CANDIDATES]
    homes = _absorbed(remarks, frequent, least) | _of_another_sense(remarks, counts, frequent)
    homes = {subject: home for subject, home in homes.items() if home not in homes}
    qualities = remarks["quality"].cat.categories
    is_telling = qualities.isin(builtin.end_keys())
    if kind == "complaint":
        is_telling |= qualities.isin([LACK, *builtin.telling_words(subjects.are_stories)])
        is_telling |= qualities.str.startswith(FAILS)
    is_telling = is_telling[remarks["quality"].cat.codes] & (remarks["implied"] == "")
    is_telling &= remarks["subject"].isin(frequent)
    telling = remarks.loc[is_telling, ["row", "subject", "quality"]].drop_duplicates()
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for subject, quality in sorted(zip(telling["subject"], telling["quality"], strict=True)):
        said[subject][quality] += 1
    themes = []
    for subject in frequent:
        if subject not in homes:
            parts = _split(subject, kind, said[subject], counts[subject], least)
            parts[-1].cues += [(other, ANY) for other in homes if homes[other] == subject]
            themes += parts
    return themes


def _absorbed(remarks: pd.DataFrame, frequent: list[str], least: int) -> dict[str, str]:
    """Where most complaints of the facilities are that they are old, the rest are no new theme."""
    remarks = remarks[remarks["named"].isin([*frequent, *builtin.concepts()])]
    uses = remarks["named"].value_counts(sort=False)
    moved = remarks[(remarks["named"] != remarks["subject"]) & remarks["subject"].isin(frequent)]
    pairs = Counter(zip(moved["named"].to_numpy(), moved["subject"].to_numpy(), strict=True))
    homes = {
        named: subject
        for (named, subject), count in pairs.items()
        if count >= max(least, _MOST * uses[named])
    }
    homes |= {
        rarer: commoner
        for commoner, rarer in combinations(frequent, 2)
        if _are_variants(commoner, rarer)
    }
    return homes


def _of_another_sense(
    remarks: pd.DataFrame, counts: pd.Series, frequent: list[str]
) -> dict[str, str]:
    """Where nothing is ever laggy and many speak of delivery, "the speed" is that of delivery."""
    homes: dict[str, str] = {}
    implied = remarks["implied"].value_counts(sort=False)
    for taker in frequent:
        for subject in builtin.concepts().get(taker, {}).get("takes", "").split():
            if counts[taker] > max(counts.get(subject, 0), _FAR * implied.get(subject, 0)):
                homes.setdefault(subject, taker)
    return homes


def _are_variants(*nouns: str) -> bool:
    """Chinese and Korean shorten a compound by dropping syllables before its last: 游泳池, 泳池."""
    short, long = sorted(nouns, key=len)
    syllables = iter(long)
    is_inside = len(short) > 1 and short[-1] == long[-1] and all(s in syllables for s in short)
    return is_inside and not short.isascii()


def _split(subject: str, kind: str, said: Counter[str], n_reviews: int, least: int) -> list[Theme]:
    """A subject's theme, with a leading quality set apart: small rooms are not just bad rooms."""
    whole = Theme(_key(subject), "", kind, [(subject, ANY)])
    concept = builtin.concepts().get(subject, {})
    stems = {quality: _stem(quality) for quality, _ in said.most_common()}
    forms = [quality for quality in stems if stems[quality] == next(iter(stems.values()))]
    if kind in concept or (count := sum(said[form] for form in forms)) < least:
        return [whole]
    part = Theme(f"{whole.key}/{stems[forms[0]]}", "", kind, [(subject, form) for form in forms])
    if count >= NEARLY_ALL * n_reviews:
        part.cues += whole.cues
        return [part]
    is_leading = concept.get("rank") == 0 and count >= _LEADING * n_reviews
    is_leading |= kind == "complaint" and count >= _HALF * n_reviews
    return [part, whole] if is_leading else [whole]


def _settle_shared(remarks: pd.DataFrame, themes: list[Theme], products: list[str]) -> None:
    """For trousers "too small" is a matter of fit, and for apples 坏了 means rotten."""
    shares = {key: table.get("shares", "").split() for key, table in builtin.concepts().items()}
    open_qualities = {quality for listed in shares.values() for quality in listed}
    is_measure = remarks["quality"].isin(builtin.end_keys())
    is_shared = remarks["quality"].isin(open_qualities)
    is_shared &= ~is_measure | remarks["subject"].isin(["", *products])
    counts, shared = count_reviews(remarks[~is_shared], "subject"), remarks[is_shared]
    owners = {theme.cues[0][0]: theme for theme in themes if theme.cues[0][1] == ANY}
    for subject in counts.index[counts.index.isin(shares.keys() & owners.keys())]:
        for quality in sorted(open_qualities.intersection(shares[subject])):
            if quality in builtin.end_keys():
                senses = ["", *products]
                uses = shared[(shared["quality"] == quality) & shared["subject"].isin(senses)]
                rival = _LEADING * uses["row"].nunique()
            else:
                senses = [list(shares)[builtin.judgements().entries[quality].meaning]]
                rival = counts.get(senses[0], 0)
            if counts[subject] > rival:
                owners[subject].cues += [(sense, quality) for sense in senses]
                open_qualities.remove(quality)


def _by_quality(
    remarks: pd.DataFrame, kind: str, subjects: SubjectCounts, least: int
) -> list[Theme]:
    """Themes of qualities that need no subject: "too small", "won't turn off", "wobbles"."""
    wholes = ["", *subjects.products]
    remarks = remarks[~remarks["subject"].isin(builtin.concepts())]
    # Small things of all sorts are not one complaint, so a measure must be of the product.
    remarks = remarks[
        ~remarks["quality"].isin(builtin.end_keys()) | remarks["subject"].isin(wholes)
    ]
    counts = count_reviews(remarks, "quality")
    telling = builtin.telling_words(subjects.are_stories)
    of_wholes = {end.key for end in builtin.ends() if " | " in end.names[0]}
    cues: dict[str, list[tuple[str, str]]] = {}
    sizes: Counter[str] = Counter()
    for quality, count in zip(counts.index, counts, strict=True):
        fails = quality.startswith(FAILS) and not subjects.are_stories
        if kind == "complaint" and quality in of_wholes:
            senses = wholes
        elif fails or telling.get(quality) == kind:
            senses = [ANY]
        else:
            continue
        key = _stem(quality)
        cues.setdefault(key, []).extend((subject, quality) for subject in senses)
        sizes[key] += count
    largest = [key for key, size in sizes.most_common(_CANDIDATES) if size >= least]
    return [Theme(key, "", kind, cues[key]) for key in largest]


def _join(theme: Theme, remarks: pd.DataFrame, themes: list[Theme]) -> bool:
    """Give a word to the theme that it is mostly said of: "stilted" alone may mean the dialogue."""
    # "Doesn't recline" and "no recline" are one complaint.
    for other in themes:
        if _stem(other.key) == theme.key.removeprefix(f"{_stem(FAILS)} "):
            other.cues += theme.cues
            return True
    qualities = [quality for subject, quality in theme.cues if subject == ANY]
    uses = remarks["theme"][remarks["quality"].isin(qualities)].to_numpy()
    counts = np.bincount(uses[uses != NO_THEME], minlength=1)
    joins = bool(counts.max() > max(_MOST * counts.sum(), _LEADING * len(uses)))
    if joins:
        themes[counts.argmax()].cues += theme.cues
    return joins


def _stem(quality: str) -> str:
    """One key for "jams" and "jammed", and for "won't fold" and "won't fold up"."""
    if quality in builtin.end_keys():
        return _key(quality)
    return " ".join(
        Stemmer.Stemmer("english", 0).stemWords(_key(quality).removesuffix(" up").split())
    )


def _key(label: str) -> str:
    return label.removeprefix("#")
