"""A theme of complaint or praise, as plain data."""

from dataclasses import dataclass, field

KINDS = ("complaint", "praise")
#: In a cue, any subject or any quality.
ANY = "*"
NO_THEME = -1
#: The share of a theme's remarks that a name must be true of.
NEARLY_ALL = 0.75


@dataclass
class Theme:
    """One thing that reviews complain of, or praise."""

    #: The same from run to run and in any language, such as ``"price"`` or ``"room/size.less"``.
    key: str
    name: str
    kind: str
    #: The pairs of subject and quality whose remarks belong here.
    cues: list[tuple[str, str]] = field(default_factory=list)
    #: Its commonest wordings, as they were typed.
    phrases: list[str] = field(default_factory=list)
    #: The share of its remarks that has each of its commonest things and qualities.
    usual: dict[str, float] = field(default_factory=dict)
    #: The user's own words for it.
    words: list[str] = field(default_factory=list)
    pinned: bool = False
