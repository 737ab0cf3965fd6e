"""A JSON document: choosing among the lists in it, and joining those of one shape."""

import json
from collections.abc import Iterator
from typing import Any

from doxa._base.errors import InputError
from doxa._base.messages import listing
from doxa.tables.json_lists import Found, find_lists, suggests_text
from doxa.tables.pieces import Piece
from doxa.tables.records import DECODER, PIECE_ROWS, RecordPacker, as_record

#: Lists of bare texts belong together if their usual lengths are within this factor.
_LIKE_LENGTHS = 10
#: A list's size counts this much more if it holds texts, and again if it is named for them.
_TEXT_WEIGHT = 10


def read_json(text: str, name: str, notes: list[str]) -> Iterator[Piece]:
    """Read the likeliest list of records, wherever it is, with any others of the same shape."""
    found = [part for part in find_lists(_parse(text, name)) if part.records] or [Found((), [], {})]
    best = max(found, key=_promise)
    taken = [part for part in found if part is best or _is_alike(part, best)]
    names = dict.fromkeys(part.name for part in taken)
    if others := dict.fromkeys(part.name for part in found if part.name not in names):
        notes.append(f"Read the records under {listing(names)}, and not {listing(others)}.")
    elif best.path:
        notes.append(f"Read the records under {listing(names)}.")
    records = best.records if len(taken) == 1 else _joined(taken, with_key=len(names) > 1)
    packer = RecordPacker(name)
    return (packer.pack(records[at : at + PIECE_ROWS]) for at in range(0, len(records), PIECE_ROWS))


def _parse(text: str, name: str) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except ValueError:
        raise InputError(f"{name} holds a number of thousands of digits") from None


def _promise(part: Found) -> float:
    weight = (_TEXT_WEIGHT if part.has_texts else 1) * (_TEXT_WEIGHT if part.is_named else 1)
    return weight * len(part.records) * part.record_size


def _is_alike(part: Found, best: Found) -> bool:
    """Whether a list is more of the same, as where each product or page has its own."""
    if len(part.path) != len(best.path):
        return False
    if part.path == best.path:
        return True
    # Beside "reviews", another name is another thing. Beside a product's id, it is another product.
    is_sibling = part.path[-1] == best.path[-1] or not suggests_text(best.path[-1])
    own, usual = part.keys, best.keys
    if own or usual:
        is_close = own <= usual or usual <= own or (is_sibling and 2 * len(own & usual) > len(own))
        return is_close and not own.isdisjoint(set(filter(suggests_text, usual)) or usual)
    return is_sibling and 1 / _LIKE_LENGTHS < part.record_size / best.record_size < _LIKE_LENGTHS


def _joined(parts: list[Found], *, with_key: bool) -> list[dict[str, Any]]:
    """The records of several lists, each with where it was and the fields beside its list."""
    rows = []
    for part in parts:
        parent = {"key": part.name} | part.parent if with_key else part.parent
        rows += [as_record(record) | {"parent": parent} for record in part.records]
    return rows
