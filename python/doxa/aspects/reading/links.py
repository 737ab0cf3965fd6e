"""Which thing each opinion is about, from word order within the clause."""

import numpy as np

from doxa._base.arrays import Bounds, Mask
from doxa.aspects.reading import builtin
from doxa.aspects.reading.named_things import Things
from doxa.aspects.reading.opinions import Opinions
from doxa.aspects.reading.positions import NONE, overlapping
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.text.scripts import Script
from doxa.text.tags import ADJECTIVES, ADVERBS, VERBS, Tag

# Tokens that may lie between an opinion and its subject, and between it and its object.
_REACH_BACK = 6
_REACH_AHEAD = 3
_DETERMINERS = (Tag.DT, Tag.PRPS)
# What makes a Chinese or Korean predicate describe the noun after it.
_ATTRIBUTIVE = ("的", "-ᆫ", "-은", "-는", "-던")
_COORDINATORS = ("and", "&", "和", "与", "及", "跟", "、", "-과", "-와", "-랑", "-이랑")
_PREPOSITIONS = ("with", "about", "by", "in", "of")
_PRONOUNS, _COPULAS = ("it", "this", "these", "them"), ("is", "are", "was", "were", "isn't")
# After a pronoun or a preposition, an opinion is no longer about the subject.
_WITHIN_PREDICATE = set(Tag) - {Tag.PRP, Tag.IN, Tag.TO, Tag.PUNCT}


def find_targets(words: TaggedWords, things: Things, opinions: Opinions) -> Bounds:
    """For each opinion, the number of its thing, or ``NONE``."""
    if len(things.firsts) == 0:
        return np.full(len(opinions.firsts), NONE)
    firsts, stops = opinions.firsts, opinions.stops
    nexts = np.searchsorted(things.firsts, stops).clip(max=len(things.firsts) - 1)
    starts = things.firsts[nexts]
    has_next = (starts >= stops) & (starts - stops <= _REACH_AHEAD) & words.together(firsts, starts)

    previous = (np.searchsorted(things.stops, firsts, side="right") - 1).clip(min=0)
    ends = things.stops[previous]
    has_previous = (ends <= firsts) & (firsts - ends <= _REACH_BACK)
    has_colon = words.among([":"], ends)
    has_previous &= words.together(firsts, np.where(has_colon, ends + 1, ends - 1))
    has_previous &= words.together(ends - 1, ends) | ~has_colon
    # In "the sound on these is poor", the predicate starts two tokens later.
    has_pronoun = words.tagged([Tag.IN], ends) & words.among(_PRONOUNS, ends + 1)
    has_pronoun &= words.among(_COPULAS, ends + 2)
    start = words.skip(firsts - 1, -1, _WITHIN_PREDICATE, _REACH_BACK)
    has_previous &= start < ends + 2 * has_pronoun + has_colon

    is_english = words.is_english(firsts)
    is_verb = words.tagged(VERBS, stops - 1)
    modifies = np.where(
        is_english,
        words.skip(stops, 1, [*ADJECTIVES, Tag.VBN], 2) >= starts,
        words.among(_ATTRIBUTIVE, starts - 1) & (words.skip(stops, 1, [Tag.X], 3) >= starts - 1),
    ) & ~(is_english & words.tagged(ADVERBS, firsts))
    objects = words.skip(stops + words.among(_PREPOSITIONS, stops), 1, [*_DETERMINERS], 1)
    governs = words.skip(objects, 1, ADJECTIVES, 1) >= starts
    governs &= words.scripts(firsts) != Script.HANGUL
    is_infinitive = words.tagged([Tag.TO], stops) & (stops + 1 == starts)
    is_infinitive &= things.concepts[nexts] != NONE
    choices = {
        "inside": overlapping(firsts, stops, things.firsts, things.stops),
        "modified": np.where(has_next & (modifies | is_infinitive), nexts, NONE),
        "object": np.where(has_next & governs & is_verb & is_english, nexts, NONE),
        "subject": np.where(has_previous, _owners(words, things, previous), NONE),
        "complement": np.where(has_next & governs, nexts, NONE),
    }.values()
    return np.select([choice != NONE for choice in choices], list(choices), NONE)


def find_partners(
    words: TaggedWords, things: Things, opinions: Opinions, targets: Bounds
) -> Bounds:
    """The other thing that an opinion is about in "food and service were poor", or ``NONE``."""
    partners = np.full(len(targets), NONE)
    linked = np.flatnonzero(targets > 0)
    linked = linked[things.stops[targets[linked]] <= opinions.firsts[linked]]
    seconds = targets[linked]
    ends = things.stops[seconds - 1]
    is_joined = words.among(_COORDINATORS, ends)
    is_joined &= words.skip(ends + 1, 1, _DETERMINERS, 1) == things.firsts[seconds]
    is_joined &= words.together(ends - 1, things.firsts[seconds])
    # In "great food and the service was poor", the first has an opinion of its own.
    is_joined &= ~_is_target(things, targets)[seconds - 1]
    partners[linked[is_joined]] = seconds[is_joined] - 1
    return partners


def _is_target(things: Things, targets: Bounds) -> Mask:
    return np.bincount(targets[targets != NONE], minlength=len(things.firsts)) > 0


def _owners(words: TaggedWords, things: Things, numbers: Bounds) -> Bounds:
    """In "the sound on this speaker is thin", the subject is not the nearest thing."""
    earlier = (numbers - 1).clip(min=0)
    ends = things.stops[earlier]
    is_attached = words.tagged([Tag.IN], ends) & words.together(ends - 1, things.firsts[numbers])
    is_attached &= (
        words.skip(ends + 1, 1, [*_DETERMINERS, *ADJECTIVES], 2) == things.firsts[numbers]
    )
    ranks = builtin.ranks()[things.concepts]
    # But "the quality of the food" is about food.
    yields = words.among(["of"], ends) & (ranks[earlier] < ranks[numbers])
    # And 早餐的种类少 is about breakfast.
    is_part = ~words.is_english(ends) & words.together(ends - 1, things.firsts[numbers])
    is_part &= ends + words.among(("的", "-의"), ends) == things.firsts[numbers]
    is_attribute = words.among(builtin.listed("attributes"), things.firsts[numbers])
    is_part &= (ranks[earlier] > 0) & ((ranks[numbers] <= 0) | is_attribute)
    return np.where((is_attached & things.is_aspect[earlier] & ~yields) | is_part, earlier, numbers)
