"""Characters as the units that get counted."""

from collections.abc import Sequence

import numpy as np

from doxa._base.arrays import Indices, Ragged, bounds_of
from doxa.features.units import Units
from doxa.text.patterns import blank_markup
from doxa.text.scripts import code_points, from_code_points
from doxa.text.terms import Numbering, normalize_all
from doxa.text.zh.words import simplify


def character_units(texts: Sequence[str]) -> Units:
    """Normalized characters, with each run of white space inside a text as one space."""
    texts = [" ".join(blank_markup(text).split()) for text in texts]
    codes = code_points("".join(texts))
    is_used = np.zeros(codes.max(initial=0) + 1, dtype=np.bool_)
    is_used[codes] = True
    [used] = is_used.nonzero()
    terms = normalize_all(list(simplify(from_code_points(used))))
    numbering, ids = Numbering(), np.empty(len(is_used), dtype=np.int32)
    ids[used] = numbering.numbers([term or " " for term in terms])
    return Units(Ragged(bounds_of(list(map(len, texts))), ids[codes]), numbering.terms)


def character_offsets(texts: Sequence[str]) -> Indices:
    """Where each of those units is in its text."""
    # The space after each text keeps it apart from the next.
    spaced = [blank_markup(text).rstrip() + " " for text in texts]
    is_letter = ~np.char.isspace(code_points("".join(spaced)).view("<U1"))
    is_unit = is_letter | np.roll(is_letter, 1)
    bounds = bounds_of(list(map(len, spaced)))
    is_unit[bounds[1:] - 1] = False
    [places] = is_unit.nonzero()
    return (places - bounds[np.searchsorted(bounds, places, "right") - 1]).astype(np.int32)
