"""Labels for things and opinions, which mean the same in any corpus.

A thing's label is its concept, such as "#price", or else its last word. An opinion's, its quality,
is an end of a scale, such as "#size.less", or else its words.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from doxa._base.arrays import Bounds
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.opinions import Opinions
from doxa.aspects.reading.positions import NONE, pick
from doxa.aspects.reading.reader import Reading
from doxa.text.tags import VERBS

LACK = "#lack"
#: Before a verb, the quality of failing to do it.
FAILS = "#fails "
#: The quality of a thing whose clause goes wrong in no words of ours: "the waiter didn't come".
TROUBLE = "#trouble"
NO_LABEL = 0


def subjects_of_things(reading: Reading) -> pd.DataFrame:
    """The row and the subject of each thing that can be an aspect."""
    labels, numbers = LabelCodes(reading), np.flatnonzero(reading.things.is_aspect)
    rows = reading.words.typed.rows[reading.things.firsts[numbers]]
    table = pd.DataFrame({"row": rows, "subject": labels.of_things(numbers), "thing": numbers})
    return labels.spelled(table, ["subject"])


def count_reviews(table: pd.DataFrame, column: str) -> pd.Series:
    """How many reviews have each label in a column, commonest first and then by label."""
    labels, codes = table[column].cat.categories, table[column].cat.codes.to_numpy()
    pairs = pd.unique((table["row"].to_numpy(np.intp) * len(labels) + codes)[codes != NO_LABEL])
    counts = np.bincount(pairs % len(labels))
    used = np.flatnonzero(counts)
    used = used[np.argsort(-counts[used], kind="stable")]
    return pd.Series(counts[used], labels[used])


class LabelCodes:
    """Numbers for labels: 0 for none, then terms, concepts, ends of scales, and phrases."""

    def __init__(self, reading: Reading) -> None:
        self._words, self._things = reading.words, reading.things
        self._names = ["", *reading.words.tokens.terms]
        self.concepts = self._add(list(builtin.concepts()))
        self._ends = self._add([end.key for end in builtin.ends()])
        self._lack, self.trouble = self._add([LACK]), self._add([TROUBLE])

    def _add(self, names: Sequence[str]) -> np.intp:
        self._names += names
        return np.intp(len(self._names) - len(names))

    def of_things(self, numbers: Bounds) -> Bounds:
        meanings = pick(self._things.concepts, numbers)
        return np.where(meanings != NONE, self.concepts + meanings, self.of_heads(numbers))

    def of_heads(self, numbers: Bounds) -> Bounds:
        labels = np.full(len(numbers), NO_LABEL)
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
        is_failure[phrases] &= ~self._words.among(builtin.listed("empty_verbs"), stops[phrases] - 1)
        failures = np.flatnonzero(is_failure)
        spellings, numbers = self._words.spell(firsts[failures], stops[failures])
        verbs = map(_failed_verb, spellings)
        labels[failures] = self._add([FAILS + verb for verb in verbs]) + numbers
        labels[roles == Role.LACK] = self._lack
        return np.where(roles == Role.MEASURE, self._ends + opinions.meanings, labels)

    def spelled(self, table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        """The table with these columns as categories, the same for all."""
        is_used = np.zeros(len(self._names), dtype=np.bool_)
        is_used[NO_LABEL] = is_used[table[columns].to_numpy()] = True
        used = np.array(self._names, dtype=object)[is_used]
        codes = np.zeros(len(self._names), dtype=np.intp)
        codes[is_used], names = pd.factorize(used, sort=True)
        categories = pd.CategoricalDtype(pd.Index(names, dtype=object))
        for column in columns:
            table[column] = pd.Categorical.from_codes(codes[table[column]], dtype=categories)
        return table


def _failed_verb(phrase: str) -> str:
    return builtin.failure_words().sub("", phrase).strip()
