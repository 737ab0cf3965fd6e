"""The lists in a JSON document that may be its table: of records, of texts, by id or by column."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from doxa.tables.cells import cell_text
from doxa.tables.names import hint, is_name_of

_SAMPLE = 100


@dataclass(frozen=True)
class Found:
    """A list, the keys that lead to it, and the plain fields beside it."""

    path: tuple[str, ...]
    records: list[Any]
    parent: dict[str, Any]

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def is_named(self) -> bool:
        """Whether its key is one such as "reviews"."""
        key = self.path[-1].removesuffix("s") if self.path else ""
        return is_name_of("text", key) and suggests_text(key)

    @property
    def has_texts(self) -> bool:
        return self.is_named or _lists_reviews(self.records)

    @cached_property
    def record_size(self) -> float:
        sample = self.records[:_SAMPLE]
        return len(str(sample)) / max(len(sample), 1)

    @cached_property
    def keys(self) -> set[str]:
        return {key for record in self.records[:_SAMPLE] if type(record) is dict for key in record}


def find_lists(document: Any) -> list[Found]:
    """Every candidate. A document with none is a single record."""
    return list(_find(document, (), {})) or [Found((), [document], {})]


@lru_cache(maxsize=4096)
def suggests_text(key: str) -> bool:
    """Whether a key suggests a review's text. An API's "message" is its status."""
    is_other = key == "message" or any(hint(role, key) for role in ("code", "tally", "date"))
    return bool(hint("text", key)) and not is_other


def _find(value: Any, path: tuple[str, ...], parent: dict[str, Any]) -> Iterator[Found]:
    if isinstance(value, list):
        if _are_holders(list(filter(None, value[:_SAMPLE]))):
            for holder in value:
                yield from _find(holder, path, parent)
        else:
            yield Found(path, value, parent)
    elif isinstance(value, dict):
        if (rows := _from_columns(value, is_whole=not path) or _by_id(value)) is not None:
            yield Found(path, rows, parent)
            return
        beside = parent | {key: cell for key, cell in value.items() if not _is_nested(cell)}
        # A single review's tags and pictures are no table.
        is_review = _holds_text(value)
        for key, inner in value.items():
            yield from (
                p for p in _find(inner, (*path, key), beside) if p.has_texts or not is_review
            )


def _are_holders(values: list[Any]) -> bool:
    n_holders = sum(map(_is_holder, values))
    return 0 < len(values) <= 2 * n_holders and not _lists_reviews(values)


def _is_holder(value: Any) -> bool:
    """Whether a value is a page or a product that holds reviews, rather than a review itself."""
    if isinstance(value, list):
        return _lists_reviews(value)
    if not isinstance(value, dict) or _holds_text(value):
        return False
    # A record with prose of its own may be a review, and its "comments" the replies.
    has_prose = any(type(c) is str and (" " in c or not c.isascii()) for c in value.values())
    for key, cell in value.items():
        is_named = suggests_text(key) and "comment" not in key.lower()
        if isinstance(cell, list) and cell:
            if _lists_reviews(cell) and (is_named or not has_prose):
                return True
            # Under "text", a list is the words or the paragraphs of one review.
            if is_named and is_name_of("text", key) and (key.endswith("s") or not key.isascii()):
                return True
        elif not has_prose and _is_holder(cell):
            return True
    return False


def _by_id(mapping: dict[str, Any]) -> list[Any] | None:
    """Rows from ``{"r1": {"text": "a"}, "r2": {"text": "b"}}``."""
    if _holds_text(mapping) or any(isinstance(cell, list) for cell in mapping.values()):
        return None
    records = {key: cell for key, cell in mapping.items() if isinstance(cell, dict)}
    sample = list(islice(records.values(), _SAMPLE))
    if 2 * sum(map(_holds_text, sample)) <= len(sample):
        if len(mapping) < 2 or len(records) < len(mapping) or any(map(_is_wrapper, sample)):
            return None
        is_flat = not any(_is_nested(cell) for record in sample for cell in record.values())
        if not (is_flat or set(sample[0]).intersection(*sample)):
            return None
    return [{"key": key} | record for key, record in records.items()]


def _is_wrapper(record: dict[str, Any]) -> bool:
    cells = list(record.values())
    has_table = any(cell and _all_are(dict, cell) for cell in cells)
    return has_table or _is_holder(record) or (len(cells) > 1 and all(map(_holds_text, cells)))


def _from_columns(mapping: dict[str, Any], *, is_whole: bool) -> list[Any] | None:
    """Rows from ``{"text": ["a", "b"]}``, or from a frame as pandas writes it."""
    if isinstance(mapping.get("columns"), list) and _all_are(list, mapping.get("data")):
        names = list(map(cell_text, mapping["columns"]))
        return [dict(zip(names, row, strict=False)) for row in mapping["data"]]
    columns = {key: cells for key, cells in mapping.items() if _is_nested(cells)}
    values, is_named = list(columns.values()), any(map(suggests_text, columns))
    if len(columns) < len(mapping) and not (is_named and len(columns) > 1):
        return None
    if values and _all_are(dict, values):
        index = values[0].keys()
        is_numbered = all(map(str.isdigit, index))
        if any(cells.keys() != index for cells in values) or not (is_numbered or is_whole):
            return None
        if not is_numbered and (not is_named or any(map(suggests_text, index))):
            return None
        values = [[cells[key] for key in index] for cells in values]
        if not is_numbered:
            columns, values = {"key": index} | columns, [list(index), *values]
    if not _all_are(list, values) or len({len(cells) for cells in values}) != 1:
        return None
    if any(isinstance(cell, dict) for cells in values for cell in cells[:1]):
        return None
    if len(values) == 1 and not is_whole:  # A plain list, as under each of several products.
        return None
    return [dict(zip(columns, row, strict=False)) for row in zip(*values, strict=True)]


def _lists_reviews(values: list[Any]) -> bool:
    return any(map(_holds_text, values[:_SAMPLE]))


def _holds_text(record: Any) -> bool:
    return isinstance(record, dict) and any(
        isinstance(cell, str) and suggests_text(key) for key, cell in record.items()
    )


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict | list)


def _all_are(kind: type, values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)
