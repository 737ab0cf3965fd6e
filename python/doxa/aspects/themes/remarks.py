"""Remarks: a table of what is said of what, from which themes are grouped.

A remark's subject and quality are labels, and either may be empty.
"""

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.labels import NO_LABEL, LabelCodes
from doxa.aspects.reading.opinions import with_negators
from doxa.aspects.reading.positions import NONE, pick
from doxa.aspects.reading.reader import Reading
from doxa.aspects.reading.spelling import spell_all
from doxa.aspects.themes.credibility import is_borne_out
from doxa.aspects.themes.review_tones import ReviewTones
from doxa.aspects.themes.theme import NO_THEME, Theme
from doxa.text.grammar import function_words
from doxa.text.phrases import PhraseFinder
from doxa.text.tags import ADVERBS, VERBS, Tag


def find_remarks(reading: Reading, tones: ReviewTones) -> pd.DataFrame:
    """A line for each opinion and thing it is about, and for each thing named in a low review.

    ``first`` and ``stop`` are tokens. ``named`` is the label of the ``thing``, whose last word is
    ``head``. It is also the ``subject``, unless the concept ``implied`` by the opinion outranks it.
    Lines with no ``quality`` are mere mentions.
    """
    labels = LabelCodes(reading)
    parts = [_judgements(reading, tones, labels), _mentions(reading, tones, labels)]
    table = pd.concat(parts, ignore_index=True)
    table["row"] = reading.words.typed.rows[table["first"]]
    table["head"] = labels.of_heads(table["thing"].to_numpy())
    return labels.spelled(table, ["subject", "named", "head", "implied", "quality"])


def with_words(
    reading: Reading, tones: ReviewTones, remarks: pd.DataFrame, theme: Theme
) -> pd.DataFrame:
    """Uses of a theme's words, unless their clause or else their review says otherwise."""
    words, is_complaint = reading.words, theme.kind == "complaint"
    firsts, stops, _ = PhraseFinder(spell_all(theme.words)).find(words.tokens)
    clauses, judged = words.clauses[firsts], words.clauses[remarks["first"]]
    agrees = remarks["is_complaint"].to_numpy() == is_complaint
    opposes = tones.is_top if is_complaint else tones.is_low
    is_opposed = np.isin(clauses, judged[~agrees]) | opposes[words.typed.rows[firsts]]
    is_kept = np.isin(clauses, judged[agrees]) | ~is_opposed
    return _spans(reading, remarks, firsts[is_kept], stops[is_kept], is_complaint)


def unexplained(reading: Reading, tones: ReviewTones, remarks: pd.DataFrame) -> pd.DataFrame:
    """The first clause of each review with a low rating and no complaint found in its words."""
    tokens = reading.words.typed
    is_unexplained = (tones.ratings < 0) & (np.diff(tokens.bounds) > 0)
    is_unexplained[remarks["row"][remarks["is_complaint"]]] = False
    firsts = tokens.bounds[:-1][is_unexplained]
    stops = tokens.clauses.bounds[reading.words.clauses[firsts] + 1]
    return _spans(reading, remarks, firsts, stops, is_complaint=True)


def _judgements(reading: Reading, tones: ReviewTones, labels: LabelCodes) -> pd.DataFrame:
    paired = np.flatnonzero(reading.partners != NONE)
    numbers = np.concatenate([np.arange(len(reading.targets)), paired])
    targets = np.concatenate([reading.targets, reading.partners[paired]])
    is_kept = is_borne_out(reading, tones, reading.opinions.where(numbers), targets)
    numbers, targets = numbers[is_kept], targets[is_kept]
    opinions, named = reading.opinions.where(numbers), labels.of_things(targets)
    firsts, stops, meanings = (pick(field, targets) for field in reading.things[:3])
    implied = np.where(opinions.roles == Role.MEASURE, NONE, opinions.meanings)
    is_implied = builtin.ranks()[implied] > builtin.ranks()[meanings]
    is_named = named != NO_LABEL
    lefts, rights = with_negators(reading.words, opinions.firsts, opinions.stops)
    return pd.DataFrame(
        {
            "first": np.where(is_named, np.minimum(firsts, lefts), lefts),
            "stop": np.where(is_named, np.maximum(stops, rights), rights),
            "is_complaint": opinions.values < 0,
            "subject": np.where(is_implied, labels.concepts + implied, named),
            "named": named,
            "implied": np.where(implied != NONE, labels.concepts + implied, NO_LABEL),
            "quality": labels.of_qualities(opinions),
            "thing": targets,
            "opinion": numbers,
        }
    )


def _mentions(reading: Reading, tones: ReviewTones, labels: LabelCodes) -> pd.DataFrame:
    """The things that a low review names in a clause with no praise and no specific complaint."""
    words, things, opinions = reading.words, reading.things, reading.opinions
    is_bare = things.is_aspect & tones.is_low[words.typed.rows[things.firsts]]
    is_specific = np.append(things.is_aspect, False)[reading.targets] | (opinions.meanings != NONE)
    is_settled = np.zeros(len(words.typed.clauses.bounds), dtype=np.bool_)
    is_settled[words.clauses[opinions.firsts[is_specific | (opinions.values > 0)]]] = True
    bare = np.flatnonzero(is_bare & ~is_settled[words.clauses[things.firsts]])
    subjects, stops = labels.of_things(bare), things.stops[bare]
    ends = words.typed.clauses.bounds[words.clauses[stops - 1] + 1]
    predicates = np.minimum(words.skip(stops, 1, [*ADVERBS, Tag.X, Tag.VBP], 2) + 1, ends)
    negators = function_words("negators")
    is_troubled = words.any_among(negators | builtin.listed("troubles"), stops, predicates)
    # An unlisted noun must be the subject of a negated verb.
    is_denied = words.among(negators, stops) & words.tagged(VERBS, stops + 1) & (stops + 1 < ends)
    is_troubled &= (things.concepts[bare] != NONE) | is_denied
    return pd.DataFrame(
        {
            "first": things.firsts[bare],
            "stop": np.where(is_troubled, np.minimum(predicates + 1, ends), stops),
            "is_complaint": True,
            "subject": subjects,
            "named": subjects,
            "implied": NO_LABEL,
            "quality": np.where(is_troubled, labels.trouble, NO_LABEL),
            "thing": bare,
            "opinion": NONE,
        }
    )


def _spans(
    reading: Reading, like: pd.DataFrame, firsts: Bounds, stops: Bounds, is_complaint: bool
) -> pd.DataFrame:
    blank = pd.Series("", index=range(len(firsts)), dtype=like["named"].dtype)
    return pd.DataFrame(
        {
            "row": reading.words.typed.rows[firsts],
            "first": firsts,
            "stop": stops,
            "is_complaint": is_complaint,
            "named": blank,
            "quality": blank,
            "theme": NO_THEME,
        }
    )
