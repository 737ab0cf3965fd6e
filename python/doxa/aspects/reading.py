"""One reading of a corpus, which aspects and themes share: things, opinions and their links."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from doxa._base.arrays import Bounds, Mask
from doxa.aspects import concepts
from doxa.aspects.concepts import NONE, Role, pick
from doxa.aspects.links import find_partners, find_targets
from doxa.aspects.opinions import FAINT, Opinions, find_opinions
from doxa.aspects.things import Things, find_things
from doxa.aspects.words import Words
from doxa.sentiment.evidence import Evidence
from doxa.sentiment.scorer import LexiconScorer
from doxa.text.scripts import Script
from doxa.text.tags import NOUNS, Tag
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """Opinion ``i`` is about the things ``targets[i]`` and ``partners[i]``, where not ``NONE``."""

    words: Words
    things: Things
    opinions: Opinions
    targets: Bounds
    partners: Bounds

    def __len__(self) -> int:
        return len(self.words.tokens)


Source = Iterable[str] | Tokens | Reading


def least_support(n_texts: int) -> int:
    """How often an aspect or theme must come up: twice in 20 texts, 7 in 3,000, 24 in 50,000."""
    return 2 + math.isqrt(n_texts) // 10


def read(texts: Source, evidence: Evidence | None = None) -> Reading:
    """Find the things and opinions in texts. A ready reading passes through."""
    if isinstance(texts, Reading):
        return texts
    tokens = Tokenizer().tokenize(texts)
    words = Words(tokens)
    opinions = find_opinions(words, evidence or LexiconScorer().evidence(tokens))
    is_word = opinions.roles != Role.LACK
    judging = words.cover(opinions.firsts[is_word], opinions.stops[is_word])
    things = find_things(words, judging)
    targets = find_targets(words, things, opinions)
    is_cost = np.append(words.among(concepts.listed("costs"), things.stops - 1), False)[targets]
    is_opinion = ~_is_idle_measure(words, things, opinions, targets, is_cost)
    is_opinion &= ~(is_cost & (opinions.roles == Role.LACK))
    opinions = _settle_measures(words, opinions, is_cost).where(is_opinion)
    targets = targets[is_opinion]
    return Reading(
        words, things, opinions, targets, find_partners(words, things, opinions, targets)
    )


def _is_idle_measure(
    words: Words, things: Things, opinions: Opinions, targets: Bounds, is_cost: Mask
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
    is_worse_end = concepts.end_signs()[opinions.meanings * is_measure] < 0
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


def _settle_measures(words: Words, opinions: Opinions, is_cost: Mask) -> Opinions:
    """A high price is bad though a high quality is good, and too much of anything is bad."""
    is_measure = (opinions.roles == Role.MEASURE) & opinions.is_faint
    of_costs = is_measure & is_cost
    values = opinions.values.copy()
    values[of_costs] = np.where(opinions.meanings[of_costs] % 2 == 1, -FAINT, FAINT)
    values[is_cost & words.among(concepts.listed("cheap"), opinions.stops - 1)] *= -1
    values[is_measure & opinions.is_excessive] = -FAINT
    return opinions._replace(values=values)
