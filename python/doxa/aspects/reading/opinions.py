"""The opinions in a text: the lexicon's, and those that only make sense beside a thing.

"Small", "no wifi" and "won't pair" are in no lexicon, yet they are most of what people complain of.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Floats, Mask
from doxa.aspects.reading import builtin
from doxa.aspects.reading.builtin import Found, Role
from doxa.aspects.reading.positions import NONE, overlapping
from doxa.aspects.reading.tagged_words import TaggedWords
from doxa.sentiment.evidence import Evidence, Rule
from doxa.text.grammar import function_words
from doxa.text.tags import ADVERBS, NOUNS, VERBS, Tag

#: The score of a listed word that the lexicon lacks. Anything weaker is faint.
CLEAR = 2.0
FAINT = 1.0


class Opinions(NamedTuple):
    """Opinion ``i`` covers the tokens ``firsts[i]:stops[i]``. They are sorted and disjoint."""

    firsts: Bounds
    stops: Bounds
    values: Floats
    roles: NDArray[np.int16]
    #: The concept that it implies or, for a measure, its end of a scale.
    meanings: NDArray[np.int16]
    #: Whether it may be no opinion at all, unless something else bears it out.
    is_faint: Mask
    #: Whether the lexicon's rules reversed it, as they do with a wish.
    is_turned: Mask
    #: Whether a negator or a word of degree touches it, and whether that word is one like "too".
    is_graded: Mask
    is_excessive: Mask

    def where(self, chosen: Mask | Bounds) -> Opinions:
        numbers = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        return Opinions._make(field.take(numbers) for field in self)


def find_opinions(words: TaggedWords, evidence: Evidence) -> Opinions:
    found = builtin.judgements().find(words.tokens)
    listed, scored = _in_context(words, found), _from_evidence(words, evidence)
    twins = overlapping(listed.firsts, listed.stops, scored.firsts, scored.stops)
    is_cue = listed.roles >= Role.LACK
    is_own = twins == NONE
    # "Difficult to fold" says more than the lexicon's "difficult", which gives way to it.
    is_longer = np.append(scored.stops, 0)[twins] < listed.stops
    is_longer &= words.among(builtin.listed("efforts"), listed.firsts)
    is_open = is_cue & (is_own | (is_longer & (np.append(scored.values, 0)[twins] < 0)))
    cues = _complete(words, listed.where(is_open), found.entries.trailing[is_open])

    # Where both know a word, the lexicon's rules give its value and the list gives its meaning.
    shared = np.flatnonzero(~is_own & ~is_cue)
    ours, theirs = listed.where(shared), scored.where(twins[shared])
    is_measure = ours.roles == Role.MEASURE
    # A measure's value depends on what is measured, which a lexicon knows only in its phrases.
    is_ours = is_measure & ((theirs.stops - theirs.firsts == 1) | ours.is_excessive)
    is_ours = is_ours & (theirs.values != 0)
    is_within = (ours.firsts <= theirs.firsts) & (theirs.stops <= ours.stops)
    is_idiom = found.entries.sign[shared] == 0
    is_ours |= is_idiom & is_within
    # A listed phrase has its negator inside: "not cheap".
    is_ours |= (ours.firsts < theirs.firsts) & (ours.values * theirs.values < 0) & ~is_measure
    # "No leaks" is mild praise, but not of leaks.
    is_denied = ~is_measure & (found.entries.sign[shared] < 0) & (theirs.values > 0) & ~is_ours
    joined = ours._replace(
        firsts=np.minimum(ours.firsts, theirs.firsts),
        stops=np.maximum(ours.stops, theirs.stops),
        values=np.where(is_ours, ours.values, theirs.values),
        is_turned=theirs.is_turned & ~is_ours,
        meanings=np.where(is_denied, NONE, ours.meanings),
        is_faint=np.where(is_measure, theirs.is_faint | is_ours, ours.is_faint & theirs.is_faint)
        | (~is_measure & (ours.values * theirs.values < 0) & ~is_ours),
    )
    is_unshared = np.ones(len(scored.firsts), dtype=np.bool_)
    is_unshared[twins[shared]] = False
    efforts = cues.firsts[words.among(builtin.listed("efforts"), cues.firsts)]
    is_unshared &= ~np.isin(scored.firsts, efforts)
    plain = _merge(joined, scored.where(is_unshared), listed.where(is_own & ~is_cue))
    # Before an opinion, a cue is only a negator: "no bad smell".
    is_negator = overlapping(cues.firsts, cues.stops, plain.firsts, plain.stops) != NONE
    return _merge(plain.where(plain.values != 0), cues.where(~is_negator))


def _merge(*parts: Opinions) -> Opinions:
    """In reading order, without those that start inside an earlier one."""
    merged = Opinions._make(map(np.concatenate, zip(*parts, strict=True)))
    order = np.argsort(merged.firsts, kind="stable")
    reached = np.append(0, np.maximum.accumulate(merged.stops[order]))[:-1]
    return merged.where(order[merged.firsts[order] >= reached])


def _from_evidence(words: TaggedWords, evidence: Evidence) -> Opinions:
    firsts, stops = evidence.firsts, evidence.stops
    is_faint = np.abs(evidence.priors) < CLEAR
    is_faint |= evidence.rules & (Rule.EXCESS | Rule.WISH) != 0
    # A distant negator often has other work: "I can't imagine better food".
    negated = np.flatnonzero(evidence.rules & Rule.NEGATED)
    is_faint[negated] |= ~_is_negated(words, firsts[negated], stops[negated])
    roles, meanings = (np.full(len(firsts), n, dtype=np.int16) for n in (Role.OPINION, NONE))
    is_turned = evidence.priors * evidence.contributions < 0
    never = np.zeros(len(firsts), dtype=np.bool_)
    return Opinions(
        firsts, stops, evidence.contributions, roles, meanings, is_faint, is_turned, never, never
    )


def with_negators(words: TaggedWords, firsts: Bounds, stops: Bounds) -> tuple[Bounds, Bounds]:
    """Spans stretched over a negator that touches them, or touches their word of degree."""
    before = firsts - 1 - words.beside(builtin.degrees(), firsts - 1, firsts)
    after = words.skip(stops, 1, [Tag.X], 2)
    return (
        np.where(words.beside(function_words("negators"), before, firsts), before, firsts),
        np.where(
            words.beside(function_words("trailing_negators"), after, firsts), after + 1, stops
        ),
    )


def _is_negated(words: TaggedWords, firsts: Bounds, stops: Bounds) -> Mask:
    lefts, rights = with_negators(words, firsts, stops)
    return (lefts < firsts) | (rights > stops) | words.among(words.glued["negator"], firsts)


def _in_context(words: TaggedWords, found: Found) -> Opinions:
    """Listed judgements, as changed by the words that touch them."""
    firsts, stops, (roles, meanings, signs, _) = found
    is_negated = _is_negated(words, firsts, stops) & (roles < Role.LACK)
    is_excessive = (
        words.beside(builtin.listed("excess"), firsts - 1, firsts)
        | words.beside(
            builtin.listed("trailing_excess"), stops + words.among(["了"], stops), firsts
        )
        | words.among(words.glued["excess"], firsts)
    )
    is_graded = is_negated | is_excessive | words.among(words.glued["degree"], firsts)
    is_graded |= words.beside(builtin.degrees(), firsts - 1, firsts)
    is_faint = (roles != Role.OPINION) | (meanings == NONE)
    values = np.where(is_negated, -signs, signs) * np.where(is_faint, FAINT, CLEAR)
    values[is_negated & (signs < 0)] = 0
    is_turned = np.zeros(len(firsts), dtype=np.bool_)
    meanings = meanings ^ (is_negated & (roles == Role.MEASURE))
    return Opinions(
        firsts,
        stops,
        values,
        roles,
        meanings,
        is_faint,
        is_turned,
        is_graded,
        is_excessive & ~is_negated,
    )


def _complete(words: TaggedWords, cues: Opinions, trailing: Mask) -> Opinions:
    """Stretch each cue to the noun that is lacking or the verb that fails, if there is one."""
    is_lack = cues.roles == Role.LACK
    ahead = words.skip(cues.stops, 1, [*ADVERBS, Tag.DT], 1)
    behind = words.skip(cues.firsts - 1, -1, [Tag.X, *ADVERBS], 2)
    objects = np.where(trailing, behind, ahead)
    is_verb = words.tagged([*VERBS, Tag.NN], objects)
    is_verb &= ~words.among(builtin.listed("empty_verbs"), objects)
    is_noun = words.tagged(NOUNS, objects)
    is_noun &= ~words.among(builtin.listed("empty_nouns"), objects)
    is_complete = np.where(is_lack, is_noun, is_verb) & words.together(objects, cues.firsts)
    # "Stopped" and "trouble" need a verb in -ing.
    needs_gerund = words.among(builtin.listed("fails_before_ing"), cues.firsts)
    is_complete &= ~needs_gerund | words.tagged([Tag.VBG], objects)
    is_complete &= ~words.beside(function_words("negators", "en"), cues.firsts - 1, cues.firsts)
    has_particle = ~is_lack & words.beside(("on", "off", "up"), objects + 1, objects)
    return cues._replace(
        firsts=np.minimum(cues.firsts, objects),
        stops=np.maximum(cues.stops, objects + 1 + has_particle),
        meanings=np.where(is_lack, NONE, _failed_concepts(words, objects)),
    ).where(is_complete)


def _failed_concepts(words: TaggedWords, verbs: Bounds) -> NDArray[np.int16]:
    """What it implies that each of these verbs fails, as "won't charge" implies charging."""
    meanings = np.full(len(verbs), NONE, dtype=np.int16)
    for number, table in enumerate(builtin.concepts().values()):
        if "fails" in table:
            meanings[words.among(table["fails"].split(), verbs)] = number
    return meanings
