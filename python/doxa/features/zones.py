"""Documents in several text columns, such as a title and a body, each with its weight."""

from collections.abc import Mapping
from functools import reduce
from operator import add
from typing import Any

from doxa._base.arrays import Matrix
from doxa._base.checks import check_texts
from doxa._base.errors import InputError


def zone_texts(table: Any, zones: Mapping[str, float]) -> list[str]:
    """The texts of a frame or a dict of columns, with the zones of a document together."""
    names = getattr(table, "columns", table if isinstance(table, Mapping) else ())
    if missing := [zone for zone in zones if zone not in names]:
        raise InputError(f"zones needs a frame or a dict with the column {missing[0]!r}")
    columns = [check_texts(table[zone]) for zone in zones]
    if len(set(map(len, columns))) > 1:
        raise InputError("every zone needs one text for each document")
    return [text for document in zip(*columns, strict=True) for text in document]


def merge_zones(counts: Matrix, zones: Mapping[str, float], *, largest: bool) -> Matrix:
    """A row for each document, from a row for each text: the weighted sum, or the largest."""
    weighted = [
        counts[zone :: len(zones)] * float(weight) for zone, weight in enumerate(zones.values())
    ]
    merged: Matrix = reduce((lambda a, b: a.maximum(b)) if largest else add, weighted)
    return merged
