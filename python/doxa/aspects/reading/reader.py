"""One reading of a corpus, which aspects and themes share: things, opinions and their links."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from doxa._base.arrays import Bounds
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.links import find_partners, find_targets
from doxa.aspects.reading.measures import is_idle_measure, settle_measures
from doxa.aspects.reading.named_things import Things, find_things
from doxa.aspects.reading.opinions import Opinions, find_opinions
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.sentiment.scorer import LexiconScorer
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """Opinion ``i`` is about the things ``targets[i]`` and ``partners[i]``, where not ``NONE``."""

    words: TaggedWords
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


def read(texts: Source, n_jobs: int | None = -1) -> Reading:
    """Find the things and opinions in texts. A ready reading passes through."""
    if isinstance(texts, Reading):
        return texts
    tokens = Tokenizer().tokenize(texts, n_jobs=n_jobs)
    words = TaggedWords(tokens)
    opinions = find_opinions(words, LexiconScorer(n_jobs=n_jobs).evidence(tokens))
    # The span of a lack, "no wifi", holds its noun, which must still be found as a thing.
    is_word = opinions.roles != Role.LACK
    judging = words.cover(opinions.firsts[is_word], opinions.stops[is_word])
    things = find_things(words, judging)
    targets = find_targets(words, things, opinions)
    is_cost = np.append(words.among(builtin.listed("costs"), things.stops - 1), False)[targets]
    is_opinion = ~is_idle_measure(words, things, opinions, targets, is_cost)
    is_opinion &= ~(is_cost & (opinions.roles == Role.LACK))
    opinions = settle_measures(words, opinions, is_cost).where(is_opinion)
    targets = targets[is_opinion]
    return Reading(
        words, things, opinions, targets, find_partners(words, things, opinions, targets)
    )
