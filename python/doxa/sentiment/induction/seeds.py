"""The words of known polarity that induction starts from."""

import warnings
from collections.abc import Iterable, Mapping

from doxa._base.errors import InputError
from doxa.sentiment.cues import listed
from doxa.sentiment.induction.words import Words
from doxa.text.lexicon import Lexicon, spell

Seeds = Iterable[str] | Mapping[str, float]

_SEED_SCORE = 4


def seed_words(words: Iterable[str]) -> list[str]:
    """A user's seeds, as the tokenizer would spell them."""
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise InputError(f"seeds must be a list of words, got {words!r}")
    return [spell(word) for word in words]


def check_seeds(positive: Seeds | None, negative: Seeds | None) -> dict[str, float]:
    """The signed seeds, if any were given."""
    if positive is None and negative is None:
        return {}
    poles = []
    for sign, words in ((1, positive), (-1, negative)):
        if not isinstance(words, Mapping):
            words = dict.fromkeys(seed_words([] if words is None else words), _SEED_SCORE)
        poles.append({term: sign * abs(score) for term, score in Lexicon(dict(words)).items()})
    if not all(poles):
        raise InputError("give both positive and negative seeds, or neither")
    if both := poles[0].keys() & poles[1].keys():
        raise InputError(f"{min(both)!r} cannot be both a positive and a negative seed")
    return poles[0] | poles[1]


def stock_seeds() -> dict[str, float]:
    """Ten plain words a pole, in each language."""
    return check_seeds(listed("seeds_positive"), listed("seeds_negative"))


def seeded_words(
    counts: Mapping[str, Mapping[str, int]], seeds: Mapping[str, float], are_given: bool
) -> dict[str, Words]:
    """The words of each language that holds a seed of each pole, the largest language first."""
    chosen, found = {}, set()
    for language in sorted(counts, key=lambda name: (-sum(counts[name].values()), name)):
        present = {term for term in counts[language].keys() & seeds if seeds[term]}
        found |= present
        if not seeds or len({seeds[term] > 0 for term in present}) == 2:
            chosen[language] = Words(counts[language], seeds)
    if not chosen and not seeds:
        raise InputError("there are no words to learn from")
    if not chosen:
        seen = ", ".join(sorted(found)[:5]) or "none"
        raise InputError(f"the texts must hold a positive and a negative seed word; found: {seen}")
    if are_given and (missing := [term for term in seeds if term not in found]):
        warnings.warn(f"these seeds are not words of the texts: {', '.join(missing)}", stacklevel=3)
    return chosen
