"""Measures, such as "small" and "high", which are good, bad or neither by what they measure."""

import numpy as np

from doxa._base.arrays import Bounds, Mask
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.named_things import Things
from doxa.aspects.reading.opinions import FAINT, Opinions
from doxa.aspects.reading.positions import NONE, pick
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.text.scripts import Script
from doxa.text.tags import NOUNS, Tag


def is_idle_measure(
    words: TaggedWords, things: Things, opinions: Opinions, targets: Bounds, is_cost: Mask
) -> Mask:
    """A measure judges in "small portions" and "it is small", but not in "a small child"."""
    firsts, stops, meanings = (pick(field, targets) for field in things[:3])
    is_measure = (opinions.roles == Role.MEASURE) & opinions.is_faint
    is_listed = (meanings != NONE) | is_cost
    follows = (targets != NONE) & (stops <= opinions.firsts)
    # 사이즈가 생각보다 작아요 has words between, which in English would start another phrase.
    follows &= (opinions.firsts - stops <= 2) | (is_listed & ~words.is_english(firsts))
    precedes = firsts >= opinions.stops
    is_predicate = words.tagged([Tag.VBP], opinions.firsts - 1) & ~precedes
    # In 房间的小冰箱 it belongs to the noun after it, even one that was not found.
    is_prefix = words.tagged(NOUNS, opinions.stops) & words.together(
        opinions.stops, opinions.firsts
    )
    is_prefix &= stops != opinions.firsts
    is_worse_end = builtin.end_signs()[opinions.meanings * is_measure] < 0
    judges = is_predicate | (follows & ~is_prefix)
    judges |= opinions.is_graded & (follows | ~is_prefix | words.is_english(opinions.firsts))
    is_whole_clause = ~words.together(opinions.firsts - 1, opinions.firsts) & (
        ~words.together(stops, firsts) | words.tagged([Tag.PUNCT], stops)
    )
    judges |= (
        (is_listed | is_whole_clause)
        & precedes
        & (words.is_english(firsts) | (firsts > opinions.stops))
    )
    # In 有点小失望 it only softens the opinion after it.
    is_adverb = np.append(opinions.firsts[1:], NONE) == opinions.stops
    is_adverb &= (np.roll(opinions.roles, -1) == Role.OPINION) & (
        words.scripts(opinions.firsts) == Script.HAN
    )
    judges &= ~(is_adverb & ~follows & words.together(opinions.firsts, opinions.stops))
    judges &= is_worse_end | opinions.is_graded | is_listed
    return np.asarray(is_measure & ~judges, dtype=np.bool_)


def settle_measures(words: TaggedWords, opinions: Opinions, is_cost: Mask) -> Opinions:
    """A high price is bad though a high quality is good, and too much of anything is bad."""
    is_measure = (opinions.roles == Role.MEASURE) & opinions.is_faint
    of_costs = is_measure & is_cost
    values = opinions.values.copy()
    values[of_costs] = np.where(opinions.meanings[of_costs] % 2 == 1, -FAINT, FAINT)
    values[is_cost & words.among(builtin.listed("cheap"), opinions.stops - 1)] *= -1
    values[is_measure & opinions.is_excessive] = -FAINT
    return opinions._replace(values=values)
