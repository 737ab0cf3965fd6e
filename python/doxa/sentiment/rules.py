"""The constants of the valence shifters, and what comes of applying them.

The loop itself is the kernel in ``rust/count/src/valence``.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Bounds, Floats, Mask
from doxa.sentiment.cues import Role
from doxa.sentiment.evidence import Evidence
from doxa.text.tokens import Tokens

#: How far ``negation="shift"`` moves a score (Taboada et al. 2011).
NEGATION_SHIFT = 4


class Settings(NamedTuple):
    """What each rule does to a score. Users may choose the first three."""

    #: If not zero, negation moves a score this far instead of scaling it.
    shift: float = 0
    #: Enough for a mild word after "but" to outweigh a clear one before it.
    contrast: float = 1.6
    negative_weight: float = 1
    #: "Not good" says more than "not bad".
    negated_praise: float = -0.8
    negated_blame: float = -0.3
    concession: float = 0.5
    #: What someone wishes for is what they missed.
    wish: float = -0.5
    #: The score of a neutral quality that there is too much of.
    excess: float = -1.5
    #: Praise this faint turns into a complaint after "too".
    faint: float = 1
    #: However many degree words pile up.
    most_intensity: float = 3


class Hits(NamedTuple):
    """Entries found in tokens, in order. Those with a prior are opinions, and the rest cues."""

    firsts: Bounds
    stops: Bounds
    priors: Floats
    values: Floats
    rules: NDArray[np.uint16]
    roles: NDArray[np.uint8]
    trailing: Mask

    def where(self, chosen: NDArray[Any]) -> Hits:
        rows = np.flatnonzero(chosen)
        return Hits._make(column[rows] for column in self)


class Reading:
    """The rules applied to some tokens. ``negated`` marks the content words under a negator."""

    def __init__(self, tokens: Tokens, hits: Hits, negated: Mask) -> None:
        self.tokens, self.hits, self.negated = tokens, hits, negated
        self.evidence = Evidence(tokens, *hits.where(hits.priors != 0)[:5])

    def take(self, rows: Bounds) -> Reading:
        """The reading of some of the texts, whose rows must be in order."""
        tokens = self.tokens
        if len(rows) == len(tokens):
            return self
        part, is_chosen = tokens.take(rows), np.zeros(len(tokens), dtype=np.bool_)
        is_chosen[rows] = True
        is_kept = np.repeat(is_chosen, np.diff(tokens.bounds))
        hits = self.hits.where(is_kept[self.hits.firsts])
        places = np.searchsorted(tokens.bounds[rows], hits.firsts, "right") - 1
        shifts = (tokens.bounds[rows] - part.bounds[:-1])[places]
        hits = hits._replace(firsts=hits.firsts - shifts, stops=hits.stops - shifts)
        return Reading(part, hits, self.negated[is_kept])

    def cues(self, role: Role) -> Hits:
        return self.hits.where(self.hits.roles == role)
