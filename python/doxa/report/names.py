"""Short forms of long group names. A shop's product title can fill three lines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, takewhile
from unicodedata import east_asian_width

# In columns, of which a Chinese or Korean character takes two.
_WIDTH, _HEAD, _TAIL = 32, 20, 16


def shorten(names: Sequence[str]) -> list[str]:
    """Names cut to about one width, and still all different.

    >>> kettle = "Larkwick Stainless Steel Electric Kettle, 1.7 litres, "
    >>> shorten([kettle + "red", kettle + "blue", "Toaster"])
    ['Larkwick Stainless… red', 'Larkwick Stainless… blue', 'Toaster']
    """
    alike = defaultdict(list)
    for name in names:
        alike[_cut(name, _WIDTH)].append(name)
    short: dict[str, str] = {}
    for head, family in alike.items():
        short |= zip(family, [head] if len(family) == 1 else _told_apart(family), strict=True)
    return [short[name] for name in names] if len(set(short.values())) == len(names) else [*names]


def _told_apart(family: list[str]) -> list[str]:
    """Names that open alike, as their opening and the place where they part."""
    places = takewhile(lambda letters: len(set(letters)) == 1, zip(*family, strict=False))
    shared = family[0][: len(list(places))]
    parting = max(shared.rfind(" ") + 1, len(shared) - _TAIL // 4)
    forms = [f"{_cut(name, _HEAD)} {_cut(name[parting:], _TAIL)}".strip() for name in family]
    return forms if len(set(forms)) == len(family) else family


def _cut(name: str, width: int) -> str:
    ends = accumulate(2 if east_asian_width(letter) in "WF" else 1 for letter in name[: width + 1])
    head = name[: sum(end <= width for end in ends)]
    if head == name:
        return name
    words = head.rpartition(" ")[0]
    return (words if len(words) > len(head) / 2 else head).rstrip(" ,") + "…"
