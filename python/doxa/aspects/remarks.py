"""Remarks: what is said of what, in labels that mean the same in any corpus.

A remark's subject is a concept, such as "#price", or else the head of a noun phrase. Its quality is
an end of a scale, such as "#size.less", or else its opinion's words. Either may be empty.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds, Mask
from doxa.aspects import concepts
from doxa.aspects.concepts import NONE, Role
from doxa.aspects.leanings import Leanings
from doxa.aspects.opinions import Opinions, with_negators
from doxa.aspects.reading import Reading
from doxa.aspects.words import Words
from doxa.text.grammar import function_words
from doxa.text.tags import ADJECTIVES, ADVERBS, NOUNS, VERBS, Tag

LACK = "#lack"
#: Before a verb, the quality of failing to do it.
FAILS = "#fails "
#: The quality of a thing whose clause goes wrong in no words of ours: "the waiter didn't come".
TROUBLE = "#trouble"
_EMPTY = 0
#: Tokens between a thing and an opinion that is beyond doubt about it.
_CLOSE = 3
#: Tokens between a fault and a word that casts doubt on it.
_DOUBT_REACH = 12


def find_remarks(reading: Reading, leanings: Leanings) -> pd.DataFrame:
    """A line for each opinion and thing it is about, and for each thing named in a low review.

    ``first`` and ``stop`` are tokens. ``named`` is the label of the ``thing``, whose last word is
    ``head``. It is also the ``subject``, unless the concept ``implied`` by the opinion outranks it.
    Lines with no ``quality`` are mere mentions.
    """
    labels = _Labels(reading)
    parts = [_judgements(reading, leanings, labels), _mentions(reading, leanings, labels)]
    table = pd.concat(parts, ignore_index=True)
    table["row"] = reading.words.typed.rows[table["first"]]
    table["head"] = labels.of_heads(table["thing"].to_numpy())
    return labels.spelled(table, ["subject", "named", "head", "implied", "quality"])


def subjects_of_things(reading: Reading) -> pd.DataFrame:
    """The row and the subject of each thing that can be an aspect."""
    labels, numbers = _Labels(reading), np.flatnonzero(reading.things.is_aspect)
    rows = reading.words.typed.rows[reading.things.firsts[numbers]]
    table = pd.DataFrame({"row": rows, "subject": labels.of_things(numbers), "thing": numbers})
    return labels.spelled(table, ["subject"])


def count_reviews(table: pd.DataFrame, column: str) -> pd.Series:
    """How many reviews have each label in a column, commonest first and then by label."""
    labels, codes = table[column].cat.categories, table[column].cat.codes.to_numpy()
    pairs = pd.unique((table["row"].to_numpy(np.intp) * len(labels) + codes)[codes != _EMPTY])
    counts = np.bincount(pairs % len(labels))
    used = np.flatnonzero(counts)
    used = used[np.argsort(-counts[used], kind="stable")]
    return pd.Series(counts[used], labels[used])


class _Labels:
    """Numbers for labels: 0 for none, then terms, concepts, ends of scales, and phrases."""

    def __init__(self, reading: Reading) -> None:
        self._words, self._things = reading.words, reading.things
        self._names = ["", *reading.words.tokens.terms]
        self.concepts = self._add(list(concepts.concepts()))
        self._ends = self._add([end.key for end in concepts.ends()])
        self._lack, self.trouble = self._add([LACK]), self._add([TROUBLE])

    def _add(self, names: Sequence[str]) -> np.intp:
        self._names += names
        return np.intp(len(self._names) - len(names))

    def of_things(self, numbers: Bounds) -> Bounds:
        meanings = np.append(self._things.concepts, NONE)[numbers]
        return np.where(meanings != NONE, self.concepts + meanings, self.of_heads(numbers))

    def of_heads(self, numbers: Bounds) -> Bounds:
        labels = np.full(len(numbers), _EMPTY)
        chosen = np.flatnonzero(np.append(self._things.is_aspect, False)[numbers])
        labels[chosen] = self._words.tokens.ids[self._things.stops[numbers[chosen]] - 1] + 1
        return labels

    def of_qualities(self, opinions: Opinions) -> Bounds:
        firsts, stops, roles = opinions.firsts, opinions.stops, opinions.roles
        labels = self._words.tokens.ids[firsts].astype(np.intp) + 1
        phrases = np.flatnonzero((stops - firsts > 1) & (roles == Role.OPINION))
        spellings, numbers = self._words.spell(firsts[phrases], stops[phrases])
        labels[phrases] = self._add(spellings) + numbers
        # The lexicon has some failures as phrases: "doesn't seal" is one with "won't seal".
        is_failure = roles == Role.FAILURE
        may_fail = np.array([_failed_verb(phrase) != phrase for phrase in spellings], np.bool_)
        is_failure[phrases] = may_fail[numbers] & (opinions.values[phrases] < 0)
        is_failure[phrases] &= self._words.tagged(VERBS, stops[phrases] - 1)
        is_failure[phrases] &= ~self._words.among(
            concepts.listed("empty_verbs"), stops[phrases] - 1
        )
        failures = np.flatnonzero(is_failure)
        spellings, numbers = self._words.spell(firsts[failures], stops[failures])
        verbs = map(_failed_verb, spellings)
        labels[failures] = self._add([FAILS + verb for verb in verbs]) + numbers
        labels[roles == Role.LACK] = self._lack
        return np.where(roles == Role.MEASURE, self._ends + opinions.meanings, labels)

    def spelled(self, table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        """The table with these columns as categories, the same for all."""
        is_used = np.zeros(len(self._names), dtype=np.bool_)
        is_used[_EMPTY] = is_used[table[columns].to_numpy()] = True
        used = np.array(self._names, dtype=object)[is_used]
        codes = np.zeros(len(self._names), dtype=np.intp)
        codes[is_used], names = pd.factorize(used, sort=True)
        categories = pd.CategoricalDtype(pd.Index(names, dtype=object))
        for column in columns:
            table[column] = pd.Categorical.from_codes(codes[table[column]], dtype=categories)
        return table


def _failed_verb(phrase: str) -> str:
    return concepts.failure_words().sub("", phrase).strip()


def _judgements(reading: Reading, leanings: Leanings, labels: _Labels) -> pd.DataFrame:
    paired = np.flatnonzero(reading.partners != NONE)
    numbers = np.concatenate([np.arange(len(reading.targets)), paired])
    targets = np.concatenate([reading.targets, reading.partners[paired]])
    is_kept = _is_borne_out(reading, leanings, reading.opinions.where(numbers), targets)
    numbers, targets = numbers[is_kept], targets[is_kept]
    opinions, named = reading.opinions.where(numbers), labels.of_things(targets)
    firsts, stops, meanings = (np.append(field, NONE)[targets] for field in reading.things[:3])
    implied = np.where(opinions.roles == Role.MEASURE, NONE, opinions.meanings)
    is_implied = concepts.ranks()[implied] > concepts.ranks()[meanings]
    is_named = named != _EMPTY
    lefts, rights = with_negators(reading.words, opinions.firsts, opinions.stops)
    return pd.DataFrame(
        {
            "first": np.where(is_named, np.minimum(firsts, lefts), lefts),
            "stop": np.where(is_named, np.maximum(stops, rights), rights),
            "is_complaint": opinions.values < 0,
            "subject": np.where(is_implied, labels.concepts + implied, named),
            "named": named,
            "implied": np.where(implied != NONE, labels.concepts + implied, _EMPTY),
            "quality": labels.of_qualities(opinions),
            "thing": targets,
            "opinion": numbers,
        }
    )


def _is_borne_out(
    reading: Reading, leanings: Leanings, opinions: Opinions, targets: Bounds
) -> Mask:
    """The less sure an opinion, the more the review as a whole must lean its way."""
    words = reading.words
    rows = words.typed.rows[opinions.firsts]
    is_complaint = opinions.values < 0
    agrees = leanings.agree(rows, is_complaint)
    firsts, stops, meanings = (np.append(field, NONE)[targets] for field in reading.things[:3])
    gaps = np.maximum(firsts - opinions.stops, opinions.firsts - stops)
    is_listed = (meanings != NONE) & (gaps <= _CLOSE)
    is_measure = opinions.roles == Role.MEASURE
    is_implied = ~is_measure & (opinions.meanings != NONE)

    # Unlike "the screen is poor", "a story of greed" may be no judgement.
    describes = words.tagged([*ADJECTIVES, *ADVERBS, Tag.VBN], opinions.stops - 1)
    describes |= ~words.is_english(opinions.firsts) | (opinions.stops - opinions.firsts > 1)
    describes |= ~np.append(reading.things.is_noun, True)[targets]
    # Happy customers mention faults, but what sounds like praise in a hostile review seldom is.
    is_sure = (is_listed & (describes | is_implied)) | (
        is_implied & (is_complaint | ~leanings.is_hostile[rows])
    )
    is_sure |= describes & is_complaint & ~leanings.is_top[rows]
    is_sure &= ~opinions.is_faint

    is_worse_end = concepts.end_signs()[opinions.meanings * is_measure] < 0
    is_sure |= is_measure & is_worse_end & opinions.is_excessive
    # With no rating to ask, a plain "so-so" or "small" of an aspect is taken at its word.
    is_plain = (opinions.roles != Role.FAILURE) & (gaps <= 1) & (is_worse_end | ~is_measure)
    is_plain &= ~opinions.is_turned
    is_aspect = is_listed | (is_measure & np.append(reading.things.is_aspect, False)[targets])
    is_sure |= is_plain & is_aspect & is_complaint & describes & ~leanings.is_rated[rows]
    # Whoever withholds a star means it when something "won't fold".
    is_sure |= (opinions.roles == Role.FAILURE) & leanings.is_rated[rows] & ~leanings.is_top[rows]
    doubted = np.flatnonzero(is_sure & is_complaint & ~agrees)
    is_sure[doubted] = ~_is_doubtful(words, opinions.where(doubted))
    return np.asarray(agrees | is_sure, dtype=np.bool_)


def _is_doubtful(words: Words, opinions: Opinions) -> Mask:
    """Whether a fault may be hearsay, another product's, or denied from afar: 一点卡顿都没有."""
    lefts, rights = with_negators(words, opinions.firsts, opinions.stops)
    bounds, clauses = words.typed.clauses.bounds, words.clauses[lefts]
    starts = np.maximum(bounds[clauses], lefts - _DOUBT_REACH)
    ends = np.minimum(bounds[clauses + 1], rights + _DOUBT_REACH)
    negators = function_words("negators", "zh") | function_words("trailing_negators")
    is_eased = words.any_among(concepts.listed("easings"), rights, np.minimum(rights + 3, ends))
    # 旧手机 names a thing, and judges none.
    is_prefix = ~words.is_english(rights) & words.tagged(NOUNS, rights) & (rights < ends)
    return (
        is_prefix
        | words.any_among(concepts.listed("doubts") | negators, starts, lefts)
        | words.any_among(concepts.listed("doubts") | negators, rights, ends)
        | (is_eased & (opinions.roles != Role.MEASURE))
    )


def _mentions(reading: Reading, leanings: Leanings, labels: _Labels) -> pd.DataFrame:
    """The things that a low review names in a clause with no praise and no specific complaint."""
    words, things, opinions = reading.words, reading.things, reading.opinions
    is_bare = things.is_aspect & leanings.is_low[words.typed.rows[things.firsts]]
    is_specific = np.append(things.is_aspect, False)[reading.targets] | (opinions.meanings != NONE)
    is_settled = np.zeros(len(words.typed.clauses.bounds), dtype=np.bool_)
    is_settled[words.clauses[opinions.firsts[is_specific | (opinions.values > 0)]]] = True
    bare = np.flatnonzero(is_bare & ~is_settled[words.clauses[things.firsts]])
    subjects, stops = labels.of_things(bare), things.stops[bare]
    ends = words.typed.clauses.bounds[words.clauses[stops - 1] + 1]
    predicates = np.minimum(words.skip(stops, 1, [*ADVERBS, Tag.X, Tag.VBP], 2) + 1, ends)
    negators = function_words("negators")
    is_troubled = words.any_among(negators | concepts.listed("troubles"), stops, predicates)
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
            "implied": _EMPTY,
            "quality": np.where(is_troubled, labels.trouble, _EMPTY),
            "thing": bare,
            "opinion": NONE,
        }
    )
