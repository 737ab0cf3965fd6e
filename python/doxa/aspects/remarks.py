"""Remarks: what is said of what, in labels that mean the same in any corpus.

A remark's subject is a concept, such as "#price", or else the head of a noun phrase. Its quality is
an end of a scale, such as "#size.less", or else its opinion's words. Either may be empty.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects import concepts
from doxa.aspects.belief import is_borne_out
from doxa.aspects.concepts import NONE, Role, pick
from doxa.aspects.leanings import Leanings
from doxa.aspects.opinions import Opinions, with_negators
from doxa.aspects.reading import Reading
from doxa.text.grammar import function_words
from doxa.text.tags import ADVERBS, VERBS, Tag

LACK = "#lack"
#: Before a verb, the quality of failing to do it.
FAILS = "#fails "
#: The quality of a thing whose clause goes wrong in no words of ours: "the waiter didn't come".
TROUBLE = "#trouble"
_EMPTY = 0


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
        meanings = pick(self._things.concepts, numbers)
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
    is_kept = is_borne_out(reading, leanings, reading.opinions.where(numbers), targets)
    numbers, targets = numbers[is_kept], targets[is_kept]
    opinions, named = reading.opinions.where(numbers), labels.of_things(targets)
    firsts, stops, meanings = (pick(field, targets) for field in reading.things[:3])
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
