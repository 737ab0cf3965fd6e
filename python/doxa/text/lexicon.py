"""A word list with scores, which can say where each score came from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple, Self

from doxa._base.checks import check_choice, check_integer, check_number
from doxa._base.errors import InputError
from doxa._base.files import PathLike, staged_file
from doxa.text.grammar import LANGUAGES
from doxa.text.lexicon_files import (
    FOREIGN_FORMATS,
    MAX_SCORE,
    Entry,
    read_entries,
    read_foreign,
    write_entries,
)
from doxa.text.terms import normalize

__all__ = ["MAX_SCORE", "Lexicon", "Reason", "builtin_scores", "spell"]

_MOST_SEEDS_SHOWN = 5


class Reason(NamedTuple):
    """Why a word has its score.

    ``neighbours`` maps the words that pulled hardest to their share of the pull.
    ``seeds`` are the nearest seeds along such links; a seed starts with itself.
    """

    score: float
    seeds: list[str]
    neighbours: dict[str, float]


@dataclass(eq=False, repr=False)
class Lexicon(Mapping[str, float]):
    """A mapping from word or phrase to a score from -5 to 5.

    Parameters
    ----------
    scores : mapping
        Keys are respelled as the tokenizer would spell them.
    salience : mapping, optional
        How well each word would serve as an example of an opinion. It orders :meth:`top`, in
        place of the size of the score.
    neighbours, seeds : optional
        What :meth:`why` reports.

    Examples
    --------
    >>> lexicon = Lexicon({"Crisp": 3, "laggy": -2, "okay": 1})
    >>> lexicon.top(2)
    [('crisp', 3.0), ('laggy', -2.0)]
    """

    scores: dict[str, float]
    salience: dict[str, float] = field(default_factory=dict)
    neighbours: dict[str, dict[str, float]] = field(default_factory=dict)
    seeds: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.scores, Mapping):
            raise InputError(f"a lexicon maps words to scores, got a {type(self.scores).__name__}")
        limits = {"at_least": -MAX_SCORE, "at_most": MAX_SCORE}
        self.scores = {
            spell(term): check_number(f"the score of {term!r}", score, **limits)
            for term, score in self.scores.items()
        }

    @classmethod
    def builtin(cls, *languages: str) -> Self:
        """The bundled, model-labelled words of some languages, or of all, and the emoji."""
        for language in languages:
            check_choice("language", language, LANGUAGES)
        return cls(builtin_scores(*languages))

    @classmethod
    def load(cls, path: PathLike, format: str = "table") -> Self:
        """Read a table of terms and scores, or your own copy of a published lexicon.

        ``format`` is "table", "hu-liu" (its folder, or one of its two files), "mpqa", "vader" or
        "sentiwordnet". If a table lists a term twice, the later line counts.
        """
        check_choice("format", format, ("table", *FOREIGN_FORMATS))
        if format == "table":
            entries = {spell(entry.term): entry for entry in read_entries(Path(path))}
            lexicon = cls(
                {term: entry.score for term, entry in entries.items()},
                {term: e.salience for term, e in entries.items() if e.salience is not None},
                {term: dict(e.neighbours) for term, e in entries.items() if e.neighbours},
                [term for term, entry in entries.items() if entry.is_seed],
            )
        else:
            lexicon = cls(read_foreign(Path(path), format))
        if not lexicon:
            raise InputError(f"{Path(path).name} holds no entries")
        return lexicon

    def save(self, path: PathLike) -> None:
        """Write a table to edit in any editor or spreadsheet, the most telling words first."""
        seeds, links = set(self.seeds), self.neighbours
        entries = [
            Entry(term, self[term], self.salience.get(term), term in seeds, links.get(term, {}))
            for term in self._ranked()
        ]
        with staged_file(path) as scratch:
            write_entries(entries, scratch)

    def __getitem__(self, term: str) -> float:
        return self.scores[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        shown = ", ".join(f"{term} {score:+.1f}" for term, score in self.top(6))
        return f"<Lexicon of {len(self):,} entries: {shown}>"

    def __or__(self, changes: Mapping[str, float]) -> Lexicon:
        """A copy with entries added or replaced. A score of 0 silences a word."""
        new = Lexicon(dict(changes))
        return Lexicon(
            self.scores | new.scores,
            {term: value for term, value in self.salience.items() if term not in new},
            {term: links for term, links in self.neighbours.items() if term not in new},
            self.seeds,
        )

    def top(
        self, n: int = 30, polarity: Literal["pos", "neg"] | None = None
    ) -> list[tuple[str, float]]:
        """The ``n`` most telling words of one polarity, or of both by turns, with their scores."""
        check_integer("n", n, at_least=0)
        check_choice("polarity", polarity, ("pos", "neg", None))
        ranked = self._ranked()
        positive = [term for term in ranked if self[term] > 0 and polarity != "neg"]
        negative = [term for term in ranked if self[term] < 0 and polarity != "pos"]
        by_turns = sorted([*enumerate(positive), *enumerate(negative)], key=lambda pair: pair[0])
        return [(term, self[term]) for _, term in by_turns[:n]]

    def why(self, word: str) -> Reason:
        """The seeds and neighbours behind a word's score."""
        if (word := spell(word)) not in self:
            raise InputError(f"{word!r} is not in this lexicon")
        seeds, trail, seen = set(self.seeds), [word], {word}
        found: list[str] = []
        for step in trail:  # Breadth first: the trail grows as it is walked.
            if step in seeds:
                found.append(step)
            if len(found) == _MOST_SEEDS_SHOWN:
                break
            trail += [other for other in self.neighbours.get(step, {}) if other not in seen]
            seen.update(self.neighbours.get(step, {}))
        return Reason(self[word], found, dict(self.neighbours.get(word, {})))

    def _ranked(self) -> list[str]:
        return sorted(self, key=lambda term: -self.salience.get(term, abs(self[term])))


def spell(term: str) -> str:
    """A word or phrase as the tokenizer would spell it."""
    if not isinstance(term, str) or not (words := [*filter(None, map(normalize, term.split()))]):
        raise InputError(f"an entry must be a word or a phrase, got {term!r}")
    return " ".join(words)


@cache
def builtin_scores(*languages: str) -> dict[str, float]:
    """The bundled entries, whose files spell them as terms. Leave the shared result unchanged."""
    scores: dict[str, float] = {}
    for name in ["emoji.tsv", *(f"{language}/lexicon.tsv" for language in languages or LANGUAGES)]:
        lines = (files("doxa.text") / name).read_text("utf-8").splitlines()
        _header, *entries = (line.split("\t") for line in lines if not line.startswith("# "))
        scores = {term: float(score) for term, score in entries} | scores
    return scores
