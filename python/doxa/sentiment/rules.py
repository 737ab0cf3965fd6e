"""Valence shifters: how context changes the score of an opinion word (Taboada et al. 2011).

Each rule works on all the hits of a corpus at once, so the time is linear and no loop is Python's.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from doxa._base.arrays import Floats, Mask
from doxa.sentiment.cues import Role
from doxa.sentiment.evidence import Evidence, Rule
from doxa.sentiment.matching import EXCESS_SCORE, Hits, flip
from doxa.sentiment.scopes import Scopes, Spans
from doxa.text.terms import Kind

NEGATION_SHIFT = 4
CONCESSION_FACTOR = 0.5
#: What someone wishes for is what they missed.
WISHED_FACTOR = -0.5
#: However many degree words pile up.
MAX_INTENSITY = 3
#: Praise this faint turns into a complaint after "too".
FAINT = 1


class Settings(NamedTuple):
    """The parts of the rules that users may choose."""

    shifts: bool = False
    contrast: float = 1.5
    negative_weight: float = 1.0


class Reading:
    """The rules applied to some tokens. Each step changes ``values``, one for each hit."""

    def __init__(self, scopes: Scopes, settings: Settings) -> None:
        self.scopes, self.tokens = scopes, scopes.tokens
        self.hits = scopes.hits._replace(
            scores=scopes.hits.scores.copy(), stops=scopes.hits.stops.copy()
        )
        self.values = self.hits.scores.copy()
        self.rules = np.zeros(len(self.values), dtype=np.uint16)
        self.negations = scopes.negation(self.cues(Role.NEGATORS))
        self._apply_degrees()
        self._silence_busy_negators()

        is_opinion = self.hits.scores != 0
        self.opinions = self.hits.where(is_opinion)
        self.values, self.rules = self.values[is_opinion], self.rules[is_opinion]
        self._resolve_conflicts()
        self._negate(settings.shifts)
        self._weigh_clauses(settings.contrast)
        self.values[self.values < 0] *= settings.negative_weight

    def cues(self, role: Role) -> Hits:
        return self.hits.where(np.flatnonzero(self.hits.roles == role))

    @cached_property
    def evidence(self) -> Evidence:
        firsts, stops, _, priors, *_ = self.opinions
        return Evidence(self.tokens, firsts, stops, priors, self.values, self.rules)

    @cached_property
    def negated(self) -> Mask:
        """Which tokens lie under an odd number of negators."""
        toggles = np.bincount(np.concatenate(self.negations), minlength=len(self.tokens.ids) + 1)
        return np.logical_xor.accumulate(toggles[:-1] & 1)

    def _change(self, rule: Rule, chosen: Mask, values: Floats) -> None:
        self.values = np.where(chosen, values, self.values)
        self.rules[chosen] |= np.uint16(rule)

    def _apply_degrees(self) -> None:
        """Degree words scale the opinion they lead to, and then have no score of their own."""
        hits, scopes = self.hits, self.scopes
        is_excess = hits.roles == Role.EXCESS
        is_degree = (hits.roles == Role.INTENSIFIERS) | is_excess
        touches_next = np.append(scopes.adjacent(hits.stops[:-1], hits.firsts[1:]), False)
        passes_on = (is_degree | (hits.roles == Role.NEGATORS)) & ~hits.trailing & touches_next
        chain_ends = np.flatnonzero(~passes_on)

        degrees = np.flatnonzero(is_degree)
        targets = chain_ends[np.searchsorted(chain_ends, degrees)]
        follows = hits.trailing[degrees] & touches_next[degrees - 1]
        targets = np.where(follows, degrees - 1, targets)
        is_bound = (targets != degrees) & (hits.scores[targets] != 0)
        degrees, targets = degrees[is_bound], targets[is_bound]
        gains = np.bincount(targets, np.log1p(hits.amounts[degrees]), len(hits.scores))
        factors = np.exp(np.minimum(gains, np.log(MAX_INTENSITY)))
        self._change(Rule.INTENSIFIED, gains != 0, self.values * factors)

        is_overdone = np.zeros_like(is_excess)
        is_overdone[targets[is_excess[degrees]]] = True
        is_overdone &= (hits.scores > 0) & (hits.scores <= FAINT)
        # Before a word that has no score, "too" is itself the opinion.
        alone = np.flatnonzero(is_excess & ~touches_next)
        nexts = hits.stops[alone]
        alone = alone[scopes.adjacent(nexts, nexts) & scopes.is_content.take(nexts, mode="clip")]
        hits.stops[alone] += 1
        hits.scores[alone] = EXCESS_SCORE
        is_overdone[alone] = True
        self._change(Rule.EXCESS, is_overdone, np.full(len(is_overdone), EXCESS_SCORE))
        hits.scores[degrees] = 0

    def _silence_busy_negators(self) -> None:
        """By itself "lacks" is a complaint, but in "lacks charm" it only negates."""
        hits = self.hits
        scored = np.flatnonzero((hits.roles == Role.NEGATORS) & (hits.scores != 0))
        firsts, stops = self.scopes.reach(hits.where(scored))
        opinions = np.sort(hits.firsts[hits.scores != 0], kind="stable")
        is_busy = np.searchsorted(opinions, stops) > np.searchsorted(opinions, firsts)
        hits.scores[scored[is_busy]] = 0

    def _resolve_conflicts(self) -> None:
        """In "a perfect disaster" and "a terrible beauty", the positive word does not count."""
        pairs = np.array(self.scopes.attributes(self.opinions))
        signs = np.sign(self.values[pairs])
        is_word = self._is_word[pairs].all(axis=0)
        is_overruled = np.zeros(len(self.values), dtype=np.bool_)
        is_overruled[pairs[(signs > 0) & (signs[::-1] < 0) & is_word]] = True
        self._change(Rule.CONFLICT, is_overruled, np.zeros_like(self.values))

    def _negate(self, shifts: bool) -> None:
        is_negated = (self.negations.depth(self.opinions.firsts) % 2 == 1) & self._is_word
        shifted = self.values - NEGATION_SHIFT * np.sign(self.values)
        self._change(Rule.NEGATED, is_negated, shifted if shifts else flip(self.values))

    def _weigh_clauses(self, contrast: float) -> None:
        def within(spans: Spans) -> Mask:
            return spans.depth(self.opinions.firsts) > 0

        scopes, is_word = self.scopes, self._is_word
        is_wished = within(scopes.clause(self.cues(Role.WISH))) & is_word
        self._change(Rule.WISH, is_wished, np.maximum(self.values, 0) * WISHED_FACTOR)
        is_supposed = within(scopes.clause(self.cues(Role.HYPOTHETICAL))) & is_word & ~is_wished
        self._change(Rule.HYPOTHETICAL, is_supposed, np.zeros_like(self.values))
        is_conceded = within(scopes.clause(self.cues(Role.CONCESSION)))
        self._change(Rule.CONCESSION, is_conceded, self.values * CONCESSION_FACTOR)
        is_stressed = within(scopes.adversative(self.cues(Role.CONTRAST)))
        self._change(Rule.CONTRAST, is_stressed, self.values * contrast)

    @cached_property
    def _is_word(self) -> Mask:
        """Emoji stand outside the grammar of their sentence."""
        return ~self.tokens.of_kind(Kind.EMOJI)[self.tokens.ids[self.opinions.firsts]]
