"""The things that a text names: runs of nouns (Hu and Liu 2004), and listed names."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Mask
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Found, Role
from doxa.aspects.reading.positions import NONE, overlapping
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.text.grammar import function_words
from doxa.text.scripts import Script
from doxa.text.tags import NOUNS, Tag, has_tag

LONGEST_RUN = 3


class Things(NamedTuple):
    """Thing ``i`` covers the tokens ``firsts[i]:stops[i]``. They are sorted and disjoint."""

    firsts: Bounds
    stops: Bounds
    concepts: NDArray[np.int16]
    #: False for the product as a whole, proper names, times, people and the like.
    is_aspect: Mask
    #: Whether it is a noun, as opposed to a verb such as "connect".
    is_noun: Mask


def find_things(words: TaggedWords, opinions: Mask) -> Things:
    """``opinions`` marks the tokens that judge."""
    tokens = words.tokens
    names = builtin.names().find(tokens)
    is_function_word = tokens.among(
        function_words("stop_words") | function_words("negators") | builtin.degrees()
    )
    is_empty = tokens.among(builtin.listed("empty_nouns"))
    # Chinese and Korean put such nouns between a subject and its predicate: 早餐感觉一般.
    is_skipped = is_function_word | (is_empty & (tokens.scripts != Script.LATIN))
    is_noun = has_tag(words.tags, NOUNS) & ~is_skipped[tokens.ids] & ~opinions
    is_noun |= words.cover(names.firsts, names.stops)
    firsts, stops = _runs(words, is_noun, names)

    # Of several names in a run, as in "food quality", the highest in rank counts, then the last.
    runs = overlapping(names.firsts, names.stops, firsts, stops)
    ranks = builtin.ranks()[names.entries.meaning]
    is_attribute = words.among(builtin.listed("attributes"), names.stops - 1)
    order = np.argsort(np.where(is_attribute, 0, ranks), kind="stable")
    order = order[runs[order] != NONE]
    meanings = np.full(len(firsts), NONE, dtype=np.int16)
    meanings[runs[order]] = names.entries.meaning[order]
    is_verb = np.zeros(len(firsts), dtype=np.bool_)
    is_verb[runs[order]] = names.entries.role[order] == Role.VERB

    heads = stops - 1
    # A lone letter or character is mostly a scrap of a word, but a Korean syllable is a whole one.
    is_short = np.fromiter(map(len, tokens.terms), dtype=np.intp) == 1
    is_vague = is_empty | (is_short & (tokens.scripts != Script.HANGUL))
    is_aspect = ~is_vague[tokens.ids[heads]] & ~_is_proper_name(words, heads)
    is_aspect[runs[(names.entries.role == Role.WHOLE) & (names.stops == stops[runs])]] = False
    return Things(firsts, stops, meanings, is_aspect | (meanings != NONE), ~is_verb)


def _runs(words: TaggedWords, is_noun: Mask, names: Found) -> tuple[Bounds, Bounds]:
    joins_previous = np.append(is_noun & np.roll(is_noun, 1), False)
    joins_previous[words.typed.clauses.bounds] = False
    # Only English compounds nouns freely; 位置服务 is a list of two.
    stands_alone = words.scripts(names.firsts) != Script.LATIN
    stands_alone |= names.entries.role == Role.VERB
    joins_previous[names.firsts[stands_alone]] = joins_previous[names.stops[stands_alone]] = False
    firsts = np.flatnonzero(is_noun & ~joins_previous[:-1])
    stops = np.flatnonzero(is_noun & ~joins_previous[1:]) + 1
    return np.maximum(firsts, stops - LONGEST_RUN), stops


def _is_proper_name(words: TaggedWords, heads: Bounds) -> Mask:
    # jieba's dictionary calls many everyday words names.
    return words.tagged([Tag.NNP], heads) & np.not_equal(words.scripts(heads), Script.HAN)
