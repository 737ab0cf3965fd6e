"""Terms that no lexicon lists, but that are respellings or compounds of its entries."""

import re
from collections.abc import Mapping

from doxa.sentiment.cues import Cue, Role
from doxa.sentiment.rules import Settings

#: A score, and the fields of a cue.
Entry = tuple[float, int, bool, float]

_IS_HAN = re.compile(r"[\u4e00-\u9fff]{2,6}").fullmatch
_STRETCHED = re.compile(r"([a-z])\1\1+")
_LONGEST = 40
_AFFIX_ROLES = (Role.NEGATORS, Role.INTENSIFIERS, Role.EXCESS)


class Variants:
    """Reads "goooood" and 干干净净 as their plain forms, and 不太好 as cues and an opinion."""

    def __init__(self, scores: Mapping[str, float], cues: Mapping[str, Cue], settings: Settings):
        self.entries: dict[str, Entry] = {term: (score, *Cue()) for term, score in scores.items()}
        self.entries |= {term: (scores.get(term, 0), *cue) for term, cue in cues.items()}
        self._scores, self._settings = scores, settings
        affixes = {term: cue for term, cue in cues.items() if cue.role in _AFFIX_ROLES}
        self._prefixes = {term: cue for term, cue in affixes.items() if not cue.trailing}
        self._suffixes = {term: cue for term, cue in affixes.items() if cue.trailing}
        self._heads = {term[0] for term in self._prefixes}
        self._tails = {term[-1] for term in self._suffixes}

    def entry(self, term: str) -> Entry | None:
        """What a term is a variant of, if anything."""
        if term.isascii():
            may_be_variant: object = "-" in term or _STRETCHED.search(term)
        else:
            may_be_compound = term[0] in self._heads or term[-1] in self._tails or len(term) == 4
            may_be_variant = "-" in term or (may_be_compound and _IS_HAN(term))
        return self._look_up(term) if may_be_variant and len(term) <= _LONGEST else None

    def _look_up(self, term: str) -> Entry | None:
        # Korean endings are entries as they stand, but phrase matching steps over them.
        spellings = [term]
        if term.isascii():
            spellings.append(term.replace("-", " "))
            if _STRETCHED.search(term):
                spellings += [_STRETCHED.sub(r"\1\1", term), _STRETCHED.sub(r"\1", term)]
        elif len(term) == 4 and term[::2] == term[1::2]:
            spellings.append(term[::2])
        for spelling in spellings:
            if spelling in self.entries:
                return self.entries[spelling]
        score = self._compound_score(term)
        return (score, *Cue()) if score else None

    def _compound_score(self, term: str) -> float:
        if term in self._scores:
            return self._scores[term]
        is_hyphenated = term.isascii()
        cut = len(term)
        while (cut := term.rfind("-", 0, cut) if is_hyphenated else cut - 1) > 0:
            head, tail = term[:cut], term[cut + is_hyphenated :]
            if (cue := self._prefixes.get(head)) and (score := self._compound_score(tail)):
                return self._shift(score, cue)
            if (cue := self._suffixes.get(tail)) and (score := self._compound_score(head)):
                return self._shift(score, cue)
        return 0

    def _shift(self, score: float, cue: Cue) -> float:
        if cue.role != Role.NEGATORS:
            return score * (1 + cue.amount)
        return score * (
            self._settings.negated_praise if score > 0 else self._settings.negated_blame
        )
