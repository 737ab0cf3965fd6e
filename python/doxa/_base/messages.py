"""Parts of the sentences that doxa tells its users."""

from collections.abc import Iterable

MAX_LISTED = 20


def listing(names: Iterable[object]) -> str:
    """Names for a message: quoted, and cut short where they are long or many."""
    shown = [repr(str(name)[:60]) for name in names]
    rest = f" and {len(shown) - MAX_LISTED:,} more" if len(shown) > MAX_LISTED else ""
    return ", ".join(shown[:MAX_LISTED]) + rest


def counted(count: int, noun: str) -> str:
    """A count with its noun: ``1 row``, ``2,000 rows``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
