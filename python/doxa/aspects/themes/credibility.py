"""Which opinions to believe. The less sure one is, the more its review must lean its way."""

import numpy as np

from doxa._base.arrays import Bounds, Mask
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Role
from doxa.aspects.reading.opinions import Opinions, with_negators
from doxa.aspects.reading.positions import NONE, pick
from doxa.aspects.reading.reader import Reading
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.aspects.themes.review_tones import ReviewTones
from doxa.text.grammar import function_words
from doxa.text.tags import ADJECTIVES, ADVERBS, NOUNS, Tag

#: Tokens between a thing and an opinion that is beyond doubt about it.
_CLOSE = 3
#: Tokens between a fault and a word that casts doubt on it.
_DOUBT_REACH = 12


def is_borne_out(reading: Reading, tones: ReviewTones, opinions: Opinions, targets: Bounds) -> Mask:
    """Whether each opinion of its target counts as a complaint or as praise."""
    words = reading.words
    rows, is_complaint = words.typed.rows[opinions.firsts], opinions.values < 0
    is_kept = tones.agree(rows, is_complaint)
    # "No small feat for good food" turns "good" from afar, and blames no food.
    is_before = pick(reading.things.firsts, targets) >= opinions.stops
    is_stray = opinions.is_turned & opinions.is_faint & is_before
    is_kept &= ~(is_stray & is_complaint) | tones.is_rated[rows]

    others = np.flatnonzero(~is_kept)
    is_kept[others] = _is_sure(reading, tones, opinions.where(others), targets[others])
    doubted = others[is_kept[others] & is_complaint[others]]
    is_kept[doubted] = ~_is_doubtful(words, opinions.where(doubted))
    return is_kept


def _is_sure(reading: Reading, tones: ReviewTones, opinions: Opinions, targets: Bounds) -> Mask:
    """Whether each opinion stands even though its review leans the other way."""
    words, things = reading.words, reading.things
    rows, is_complaint = words.typed.rows[opinions.firsts], opinions.values < 0
    firsts, stops, meanings = (pick(field, targets) for field in things[:3])
    gaps = np.maximum(firsts - opinions.stops, opinions.firsts - stops)
    is_listed = (meanings != NONE) & (gaps <= _CLOSE)
    is_measure, is_failure = opinions.roles == Role.MEASURE, opinions.roles == Role.FAILURE
    is_implied = ~is_measure & (opinions.meanings != NONE)
    is_english = words.is_english(opinions.firsts)

    # Unlike "the screen is poor", "a story of greed" may be no judgement.
    describes = words.tagged([*ADJECTIVES, *ADVERBS, Tag.VBN], opinions.stops - 1)
    describes |= ~is_english | (opinions.stops - opinions.firsts > 1)
    describes |= ~np.append(things.is_noun, True)[targets]
    # Happy customers mention faults, but what sounds like praise in a hostile review seldom is.
    is_sure = is_listed & (describes | is_implied)
    is_sure |= is_implied & (is_complaint | ~tones.is_hostile[rows])
    is_sure |= describes & is_complaint & ~tones.is_top[rows]
    is_sure &= ~opinions.is_faint

    is_worse_end = builtin.end_signs()[opinions.meanings * is_measure] < 0
    is_sure |= is_measure & is_worse_end & opinions.is_excessive
    # Whoever withholds a star means it when something "won't fold".
    is_sure |= is_failure & tones.is_rated[rows] & ~tones.is_top[rows]

    # With no rating to ask, a plain "so-so" or "small" of an aspect is taken at its word.
    is_plain = ~is_failure & ~opinions.is_turned & (gaps <= 1) & (is_worse_end | ~is_measure)
    # But "a small dessert for us" only describes.
    ends_clause = words.tagged([Tag.PUNCT], stops) | ~words.together(stops - 1, stops)
    is_plain &= ~is_english | (firsts < opinions.firsts) | ends_clause
    is_aspect = is_listed | (is_measure & np.append(things.is_aspect, False)[targets])
    is_sure |= is_plain & is_aspect & is_complaint & describes & ~tones.is_rated[rows]
    return np.asarray(is_sure, dtype=np.bool_)


def _is_doubtful(words: TaggedWords, opinions: Opinions) -> Mask:
    """Whether a fault may be hearsay, another product's, or denied from afar: 一点卡顿都没有."""
    lefts, rights = with_negators(words, opinions.firsts, opinions.stops)
    bounds, clauses = words.typed.clauses.bounds, words.clauses[lefts]
    starts = np.maximum(bounds[clauses], lefts - _DOUBT_REACH)
    ends = np.minimum(bounds[clauses + 1], rights + _DOUBT_REACH)
    negators = function_words("negators", "zh") | function_words("trailing_negators")
    doubts = builtin.listed("doubts") | negators
    is_doubtful = words.any_among(doubts, starts, lefts) | words.any_among(doubts, rights, ends)
    is_eased = words.any_among(builtin.listed("easings"), rights, np.minimum(rights + 3, ends))
    is_doubtful |= is_eased & (opinions.roles != Role.MEASURE)
    # 旧手机 names a thing, and judges none.
    is_doubtful |= ~words.is_english(rights) & words.tagged(NOUNS, rights) & (rights < ends)
    return is_doubtful
