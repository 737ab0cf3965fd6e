"""Lexicon files: doxa's own table, and the published formats of other lexicons."""

import csv
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from doxa._base.decoding import decode
from doxa._base.errors import InputError
from doxa._base.formulas import defuse

MAX_SCORE = 5
COLUMNS = ("term", "score", "salience", "seed", "neighbours")

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_ENTRY = re.compile(rf"(?P<gap>[\t;,]|\s)\s*\"?[−]?{_NUMBER.pattern}\"?\s*(?:(?P=gap)|$)")
_COMMENT = re.compile(r'"?(#(\s|$)|sep=)')
_GAPS = "\t;, "
_NOT_SEED = ("", "no", "false", "0")
_UNGRADED = 3
_MPQA_STRENGTHS = {"weaksubj": 2, "strongsubj": 4}
_MPQA_SIGNS = {"positive": 1, "negative": -1, "weakneg": -1, "strongneg": -1}
_VADER_RANGE = 4


class Entry(NamedTuple):
    """A line of doxa's table."""

    term: str
    score: float
    salience: float | None = None
    is_seed: bool = False
    neighbours: Mapping[str, float] = {}


def write_entries(entries: list[Entry], path: Path) -> None:
    """Write a table that spreadsheets open as text, with commas if its name ends in .csv."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter="," if path.suffix.lower() == ".csv" else "\t")
        table.writerow(COLUMNS)
        for term, score, salience, is_seed, neighbours in entries:
            links = " | ".join(f"{word} {share:g}" for word, share in neighbours.items())
            weight = "" if salience is None else f"{salience:.6g}"
            table.writerow([defuse(term), f"{score:.6g}", weight, "yes" * is_seed, defuse(links)])


def read_entries(path: Path) -> Iterator[Entry]:
    """The lines of a table of terms and scores. A header and ``#`` comments are optional."""
    lines = [(at, line) for at, line in _lines(path) if not _COMMENT.match(line)]
    gap, names, first = _layout([line for _, line in lines])
    for at, line in lines[first:]:
        if any(cells := _cells(line, gap)):
            try:
                yield _entry(dict(zip(names, cells, strict=False)))
            except ValueError as expected:
                hint = "; a header must name the columns term and score" * (at == lines[0][0])
                problem = f"{path.name}, line {at}: expected {expected}, got {line[:60]!r}{hint}"
                raise InputError(problem) from None


def _layout(lines: list[str]) -> tuple[str, Sequence[str], int]:
    """The delimiter, the columns, and the line after the header, if there is one."""
    for number, line in enumerate(map(str.lower, lines)):
        for gap in _GAPS if "score" in line else ():
            names = ["term" if cell == "word" else cell for cell in _cells(line, gap)]
            # A title may stand above a header, but entries there must not be lost.
            seconds = (cell for above in lines[:number] for cell in _cells(above, gap)[1:2])
            if {"term", "score"} <= {*names} and not any(map(_NUMBER.fullmatch, seconds)):
                return gap, names, number + 1
    # Without a header, the delimiter is whatever stands before the first score.
    first = next(filter(None, map(_ENTRY.search, lines)), None)
    gap = "\t" if first is None or "\t" in first.string else first["gap"].strip() or " "
    return gap, COLUMNS[:2], 0


def _cells(line: str, gap: str) -> list[str]:
    cells = line.rsplit(None, 1) if gap == " " else next(csv.reader([line], delimiter=gap))
    return [cell.strip() for cell in cells]


def _entry(cells: dict[str, str]) -> Entry:
    """A ``ValueError`` says what was expected."""
    term, score = _restore(cells.get("term", "")), math.inf
    with suppress(ValueError):
        score = _number(cells.get("score", ""))
    if not term or abs(score) > MAX_SCORE:
        raise ValueError(f"a term and a score from -{MAX_SCORE} to {MAX_SCORE}")
    links = filter(None, " ".join(_restore(cells.get("neighbours", "")).split()).split(" | "))
    try:
        salience = _number(cells["salience"]) if cells.get("salience") else None
        shares = {word: _number(share) for word, share in (link.rsplit(" ", 1) for link in links)}
    except ValueError:
        raise ValueError(
            "a number for salience, and neighbours like 'good 0.5 | nice 0.2'"
        ) from None
    return Entry(term, score, salience, cells.get("seed", "").lower() not in _NOT_SEED, shares)


def _number(cell: str) -> float:
    if not _NUMBER.fullmatch(cell := unicodedata.normalize("NFKC", cell).replace("−", "-")):
        raise ValueError(cell)
    return float(cell.replace(",", "."))


def _restore(cell: str) -> str:
    """Undo ``defuse``."""
    return cell[1:] if defuse(cell[1:]) == cell else cell


def _lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    lines = re.split(r"\r\n?|\n", decode(path.read_bytes(), path.name))
    return [(at, line) for at, line in enumerate(lines, 1) if line.strip()]


#: A term, one of its scores, and how much that score counts among the term's others.
_Senses = Iterator[tuple[str, float, float]]


def _hu_liu(line: str, file: str) -> _Senses:
    if ("positive" in file) == ("negative" in file):
        raise InputError(f"{file} must have either positive or negative in its name")
    if not line.startswith(";"):
        yield line.strip(), _UNGRADED if "positive" in file else -_UNGRADED, 1


def _mpqa(line: str, file: str) -> _Senses:
    fields = dict(field.split("=", 1) for field in line.split() if "=" in field)
    sign = _MPQA_SIGNS.get(fields["priorpolarity"], 0)
    yield fields["word1"], sign * _MPQA_STRENGTHS[fields["type"]], 1


def _vader(line: str, file: str) -> _Senses:
    term, mean, *_ = line.split("\t")
    yield term, _number(mean) * MAX_SCORE / _VADER_RANGE, 1


def _sentiwordnet(line: str, file: str) -> _Senses:
    if not line.lstrip().startswith("#"):
        _, _, positive, negative, senses, *_ = line.split("\t")
        for term, rank in (sense.rsplit("#", 1) for sense in senses.split()):
            score = MAX_SCORE * (_number(positive) - _number(negative))
            yield term.replace("_", " "), score, 1 / max(int(rank), 1)


FOREIGN_FORMATS: dict[str, Callable[[str, str], _Senses]] = {
    "hu-liu": _hu_liu,
    "mpqa": _mpqa,
    "vader": _vader,
    "sentiwordnet": _sentiwordnet,
}


def read_foreign(path: Path, format: str) -> dict[str, float]:
    """The non-zero scores of a published lexicon. A word's senses are averaged."""
    files = sorted(path.glob("*tive-words*")) if format == "hu-liu" and path.is_dir() else [path]
    totals: dict[str, float] = defaultdict(float)
    weights: dict[str, float] = defaultdict(float)
    for file in files:
        for at, line in _lines(file):
            try:
                senses = list(FOREIGN_FORMATS[format](line, file.name.lower()))
            except InputError:
                raise
            except (KeyError, ValueError):
                problem = f"{file.name}, line {at}: {line[:60]!r} is not in the {format} format"
                raise InputError(problem) from None
            for term, score, weight in senses:
                totals[term] += score * weight
                weights[term] += weight
    return {term: round(total / weights[term], 6) for term, total in totals.items() if total}
