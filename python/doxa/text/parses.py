"""Dependency trees, from CoNLL-U files or from spaCy."""

from __future__ import annotations

import gzip
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from doxa._base.decoding import decode
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.text.terms import normalize

ROOT = -1
#: The path of a CoNLL-U file, or spaCy documents, or what :func:`read_parses` returned.
Parses = PathLike | Iterable[Any]

_KOREAN_PREDICATES = ("VA", "VV", "VX", "paa", "pvg")


@dataclass(frozen=True)
class Parse:
    """The trees of one text. Word ``i`` starts at ``starts[i]`` and depends on ``heads[i]``.

    ``terms`` are spelled as the tokenizer would, ``tags`` are universal, and ``labels`` are
    relations without their subtypes.
    """

    text: str
    starts: list[int]
    terms: list[str]
    lemmas: list[str]
    tags: list[str]
    heads: list[int]
    labels: list[str]

    def __post_init__(self) -> None:
        if not all(ROOT <= head < len(self.heads) for head in self.heads):
            raise InputError(f"a word's head lies outside its sentence, in {self.text[:60]!r}")
        if len(self.top_down) < len(self.heads):
            raise InputError(f"the heads form a cycle, in {self.text[:60]!r}")

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The dependents of each word, and of ``ROOT``."""
        children: dict[int, list[int]] = {word: [] for word in range(ROOT, len(self.heads))}
        for word, head in enumerate(self.heads):
            children[head].append(word)
        return children

    @cached_property
    def top_down(self) -> list[int]:
        """The words, each after its head."""
        order = list(self.children[ROOT])
        for word in order:
            order += self.children[word]
        return order


def are_parses(texts: object) -> bool:
    """Whether something is a list of parses or of spaCy documents, rather than of texts."""
    first = texts[0] if isinstance(texts, list | tuple) and texts else None
    return isinstance(first, Parse) or hasattr(first, "has_annotation")


def read_parses(source: Parses) -> list[Parse]:
    """A parse for each sentence of a CoNLL-U file, which may be gzipped, or each spaCy document."""
    if isinstance(source, str | os.PathLike):
        return _read_conllu(Path(source))
    return [parse if isinstance(parse, Parse) else _of_document(parse) for parse in source]


def _of_document(document: Any) -> Parse:
    if not hasattr(document, "has_annotation"):
        raise InputError(f"a parse must be a spaCy document, got a {type(document).__name__}")
    if not document.has_annotation("DEP"):
        raise InputError("the spaCy documents have no dependency trees: use a model with a parser")
    return Parse(
        document.text,
        [word.idx for word in document],
        [normalize(word.text) for word in document],
        [(word.lemma_ or word.text).lower() for word in document],
        [word.pos_ for word in document],
        [ROOT if word.head.i == word.i else word.head.i for word in document],
        [word.dep_.partition(":")[0] for word in document],
    )


def _read_conllu(path: Path) -> list[Parse]:
    import conllu
    from conllu.exceptions import ParseException

    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        sentences = conllu.parse(re.sub(r"\r\n?", "\n", decode(data, path.name)))
    except (ParseException, gzip.BadGzipFile, EOFError) as error:
        raise InputError(f"{path.name} is not a CoNLL-U file: {error}") from error
    if not any(sentences):
        raise InputError(f"{path.name} holds no sentences")
    return [_of_sentence(sentence, path.name) for sentence in sentences if sentence]


def _of_sentence(sentence: Any, file: str) -> Parse:
    # The other ids are ranges, which repeat a contraction, and decimals for elided words.
    words = [word for word in sentence if isinstance(word["id"], int)]
    joined = {n for word in sentence if isinstance(word["id"], tuple) for n in _inner(*word["id"])}
    text, starts = "", []
    for number, word in enumerate(words, 1):
        if word["id"] != number or word.get("head") is None or "deprel" not in word:
            raise InputError(
                f"{file}: {word.get('form')!r} needs the id {number}, a head and a relation"
            )
        starts.append(len(text))
        is_joined = number in joined or (word.get("misc") or {}).get("SpaceAfter") == "No"
        text += word["form"] + ("" if is_joined else " ")
    return Parse(
        text.rstrip(" "),
        starts,
        [normalize(_term(word)) for word in words],
        [(word["form"] if word["lemma"] == "_" else word["lemma"]).lower() for word in words],
        [word["upos"] for word in words],
        [word["head"] - 1 for word in words],
        [word["deprel"].partition(":")[0] for word in words],
    )


def _inner(first: int, separator: str, last: int) -> range:
    """The words of a contraction that no space follows."""
    return range(first, last) if separator == "-" and last - first < 10 else range(0)


def _term(word: Any) -> str:
    """Korean treebanks join a word's morphemes with "+", and its first one is the term."""
    if "+" not in word["lemma"] or word["lemma"].isascii():
        return str(word["form"])
    is_predicate = (word["xpos"] or "").startswith(_KOREAN_PREDICATES)
    return str(word["lemma"].partition("+")[0] + "다" * is_predicate)
