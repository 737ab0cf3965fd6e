"""The units that get counted: filtered and marked words, or characters."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from doxa._base.arrays import Indices, Mask, Ragged, bounds_of
from doxa._base.checks import check_texts
from doxa._base.errors import InputError
from doxa.text.negation import negated
from doxa.text.patterns import blank_markup
from doxa.text.scripts import code_points
from doxa.text.terms import Kind, Numbering, kind_of, normalize
from doxa.text.tokens import Tokens

NEGATED = "NOT_"
_DROPPED = -1


class Units(NamedTuple):
    """Documents of ids, and the term that each id stands for."""

    documents: Ragged
    terms: list[str]


@dataclass(frozen=True)
class WordRules:
    """Which tokens become units, and under which name."""

    stop_words: list[str]
    affixes: bool
    punctuation: bool
    min_length: int
    reduce: str | None
    mark_negation: bool

    def keeps(self, term: str) -> bool:
        """Whether a term that is no stop word is wanted."""
        kind = kind_of(term)
        if kind == Kind.WORD:
            # One Han character or Hangul syllable is a whole word.
            return len(term) >= self.min_length or term >= "\u3000"
        is_wanted = {
            Kind.PUNCTUATION: self.punctuation and term != "\n",
            Kind.AFFIX: self.affixes,
            Kind.LINK: False,
        }
        return is_wanted.get(kind, True)

    def names(self, terms: list[str]) -> list[str]:
        """English words as stems or lemmas. The others come from the tokenizer in base form."""
        if self.reduce == "stem":
            import Stemmer

            return list(Stemmer.Stemmer("english").stemWords(terms))
        if self.reduce == "lemma":
            import simplemma

            return [
                simplemma.lemmatize(term, "en").lower()
                if term.isascii() and term.isalpha()
                else term
                for term in terms
            ]
        return terms


class WordUnits:
    """Applies the rules to batches of tokens that share their term ids, once for each term."""

    def __init__(self, rules: WordRules) -> None:
        self._rules = rules
        self._stop_words = frozenset(rules.stop_words)
        self._numbering = Numbering()
        self._units = np.empty(0, dtype=np.int32)

    def collect(self, batches: Iterable[Tokens]) -> Units:
        lengths, ids = [], bytearray()
        for tokens in batches:
            units = self.of_tokens(tokens)
            documents = Ragged(tokens.bounds, units).keep(units != _DROPPED)
            lengths.append(np.diff(documents.bounds))
            # A bytearray grows in place, where joining arrays would hold the corpus twice.
            ids += documents.values.data
        bounds = bounds_of(np.concatenate(lengths))
        return Units(Ragged(bounds, np.frombuffer(ids, dtype=np.int32)), self._numbering.terms)

    def kept(self, tokens: Tokens) -> Mask:
        """Which tokens become units."""
        return np.not_equal(self.of_tokens(tokens), _DROPPED)

    def of_tokens(self, tokens: Tokens) -> Indices:
        new_terms = tokens.terms[len(self._units) :]
        is_kept = [term not in self._stop_words and self._rules.keeps(term) for term in new_terms]
        new_units = np.full(len(new_terms), _DROPPED, dtype=np.int32)
        kept_terms = [term for term, keep in zip(new_terms, is_kept, strict=True) if keep]
        new_units[np.array(is_kept, dtype=np.bool_)] = self._numbering.numbers(
            self._rules.names(kept_terms)
        )
        self._units = np.concatenate([self._units, new_units])
        units = self._units.take(tokens.ids)
        if self._rules.mark_negation:
            at = negated(tokens.compact()) & (units != _DROPPED)
            plain, inverse = np.unique(units[at], return_inverse=True)
            names = [NEGATED + self._numbering.terms[unit] for unit in plain.tolist()]
            units[at] = self._numbering.numbers(names)[inverse]
        return units


def character_units(texts: Sequence[str]) -> Units:
    """Normalized characters, with each run of white space as one space."""
    texts = [" ".join(blank_markup(text).split()) for text in texts]
    codes = code_points("".join(texts))
    table = np.bincount(codes).astype(np.int32)
    used = np.flatnonzero(table)
    numbering = Numbering()
    table[used] = numbering.numbers(normalize(chr(code)) or " " for code in used.tolist())
    return Units(Ragged(bounds_of(list(map(len, texts))), table[codes]), numbering.terms)


def texts_or_tokens(documents: Any) -> list[str] | Tokens:
    """Checked texts, or token lists taken as they are."""
    if isinstance(documents, Iterator):
        documents = list(documents)
    first = next(iter(documents), "") if isinstance(documents, Iterable) else ""
    if getattr(documents, "ndim", 1) != 1 or not isinstance(first, list | tuple | np.ndarray):
        return check_texts(documents)
    if any(isinstance(document, str) or not isinstance(document, Sized) for document in documents):
        raise InputError("documents must be all texts or all lists of tokens")
    numbering = Numbering()
    ids = numbering.numbers(chain.from_iterable(documents))
    terms = check_texts(numbering.terms)
    bounds = bounds_of(list(map(len, documents)))
    # A token's offsets are its place in its list.
    starts = (np.arange(len(ids)) - np.repeat(bounds[:-1], np.diff(bounds))).astype(np.int32)
    texts = [" ".join(map(str, document)) for document in documents]
    tokens = Tokens(texts, terms, ids, starts, starts + 1, bounds)
    return tokens.keep(np.array(list(map(bool, terms)), dtype=np.bool_)[ids]).compact()
