"""Words as the units that get counted: filtered, reduced and marked."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from doxa._base.arrays import Mask, Ragged, bounds_of
from doxa._base.checks import check_choice, check_integer, check_texts
from doxa._base.errors import InputError
from doxa.text.grammar import LANGUAGES, function_words
from doxa.text.negation import negated, negation_traits
from doxa.text.terms import Kind, Numbering, kinds_of, normalize
from doxa.text.tokens import Tokens
from doxa.text.user_terms import WordList, read_words

NEGATED = "NOT_"
_ID_BYTES = 4
# simplemma takes these for forms of singe, swinge, lense and wrong.
_MISSED_LEMMAS = {"singing": "sing", "swinging": "swing", "lenses": "lens", "worse": "bad"}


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

    @cached_property
    def _unwanted(self) -> frozenset[str]:
        return frozenset([*self.stop_words, "\n"])

    def keeps(self, terms: list[str]) -> Mask:
        """Which terms are wanted."""
        kinds = kinds_of(terms)
        is_wanted = np.ones(len(Kind), dtype=np.bool_)
        is_wanted[Kind.LINK] = False
        is_wanted[Kind.AFFIX], is_wanted[Kind.PUNCTUATION] = self.affixes, self.punctuation
        is_kept = is_wanted.take(kinds)
        is_kept[np.fromiter(map(self._unwanted.__contains__, terms), dtype=np.bool_)] = False
        if self.min_length > 1:
            # One Han character or Hangul syllable is a whole word.
            is_short = [len(term) < self.min_length and term < "\u3000" for term in terms]
            is_kept[(kinds == Kind.WORD) & np.array(is_short, dtype=np.bool_)] = False
        return is_kept

    def names(self, terms: list[str]) -> list[str]:
        """English words as stems or lemmas. The others come from the tokenizer in base form."""
        if self.reduce == "stem":
            import Stemmer

            return list(Stemmer.Stemmer("english").stemWords(terms))
        if self.reduce == "lemma":
            import simplemma

            return [
                _MISSED_LEMMAS.get(term) or simplemma.lemmatize(term, "en").lower()
                if term.isascii() and term.isalpha()
                else term
                for term in terms
            ]
        return terms


class WordUnits:
    """Applies the rules to batches of tokens that share their term ids, once for each term.

    ``lone_words`` says that the units will only be looked up, one by one, among those of a fit.
    Unwanted words are not there, so they need not be dropped, unless renamed into wanted ones.
    """

    def __init__(self, rules: WordRules, *, lone_words: bool = False) -> None:
        self._rules = rules
        self._must_drop = not lone_words or rules.reduce is not None or rules.mark_negation
        self._is_kept = np.empty(0, dtype=np.bool_)
        self._traits = np.empty(0, dtype=np.uint8)
        self._terms: list[str] = []

    def collect(self, batches: Iterable[Tokens]) -> Units:
        bounds, buffer = [np.zeros(1, dtype=np.intp)], bytearray()
        for tokens in batches:
            ids = tokens.ids
            if self._rules.mark_negation:
                ids = 2 * ids + self._negated(tokens)
            documents, self._terms = Ragged(tokens.bounds, ids), tokens.terms
            if self._must_drop:
                documents = documents.keep(self.kept(tokens))
            bounds.append(documents.bounds[1:] + len(buffer) // _ID_BYTES)
            # A bytearray grows in place, where joining arrays would hold the corpus twice.
            buffer += np.ascontiguousarray(documents.values, dtype=np.int32).data
        ids = np.frombuffer(buffer, dtype=np.int32)
        return self._named(Ragged(np.concatenate(bounds), ids))

    def kept(self, tokens: Tokens) -> Mask:
        """Which tokens become units."""
        new_terms = tokens.terms[len(self._is_kept) :]
        self._is_kept = np.concatenate([self._is_kept, self._rules.keeps(new_terms)])
        return self._is_kept.take(tokens.ids)

    def _negated(self, tokens: Tokens) -> Mask:
        new_terms = tokens.terms[len(self._traits) :]
        self._traits = np.concatenate([self._traits, negation_traits(new_terms)])
        return negated(tokens.documents, self._traits)

    def _named(self, documents: Ragged) -> Units:
        names = self._rules.names(self._terms)
        if self._rules.mark_negation:
            names = [prefix + name for name in names for prefix in ("", NEGATED)]
        if names is self._terms:
            return Units(documents, names)
        # Several terms may now have one name.
        numbering = Numbering()
        return Units(
            Ragged(documents.bounds, numbering.numbers(names)[documents.values]), numbering.terms
        )


def content_words(tokens: Tokens) -> Tokens:
    """The words that tell what a text is about. Negators matter only to sentiment."""
    roles = ("stop_words", "negators", "trailing_negators")
    is_plain = tokens.among({word for role in roles for word in function_words(role)})
    return tokens.keep((tokens.of_kind(Kind.WORD) & ~is_plain)[tokens.ids])


def texts_or_tokens(documents: Any) -> list[str] | Tokens:
    """Checked texts, or token lists taken as they are."""
    if isinstance(documents, Iterator):
        documents = list(documents)
    first = next(iter(documents), "") if isinstance(documents, Iterable) else ""
    if getattr(documents, "ndim", 1) != 1 or not isinstance(first, list | tuple | np.ndarray):
        return check_texts(documents)
    if any(
        issubclass(kind, str) or not issubclass(kind, Sized) for kind in {*map(type, documents)}
    ):
        raise InputError("documents must be all texts or all lists of tokens")
    return _as_tokens(documents)


def _as_tokens(documents: Iterable[Any]) -> Tokens:
    """A token's offsets are its place in its list. Blank and missing tokens are left out."""
    numbering = Numbering()
    try:
        ids = np.fromiter(map(numbering.__getitem__, chain.from_iterable(documents)), np.int32)
    except TypeError as error:
        raise InputError(f"every token must be a string: {error}") from error
    terms = check_texts(numbering.terms)
    if not all(terms):
        return _as_tokens([list(filter(None, check_texts(tokens))) for tokens in documents])
    lengths = list(map(len, documents))
    bounds = bounds_of(lengths)
    starts = np.arange(len(ids), dtype=np.int32) - bounds[:-1].astype(np.int32).repeat(lengths)
    return Tokens(list(map(" ".join, documents)), terms, ids, starts, starts + 1, bounds)


def word_rules(
    stop_words: WordList | None,
    punctuation: bool,
    min_length: int,
    reduce: str | None,
    mark_negation: bool,
) -> WordRules:
    """The rules for ``Vectorizer``'s options. A built-in stop list also drops affixes."""
    check_choice("reduce", reduce, (None, "stem", "lemma"))
    check_integer("min_length", min_length)
    if isinstance(stop_words, str):
        check_choice("stop_words, unless a list or a Path,", stop_words, ("auto", *LANGUAGES))
        languages = LANGUAGES if stop_words == "auto" else [stop_words]
        dropped = function_words("stop_words", *languages)
    else:
        dropped = frozenset(map(normalize, read_words([] if stop_words is None else stop_words)))
    affixes = not isinstance(stop_words, str)
    return WordRules(sorted(dropped), affixes, punctuation, min_length, reduce, mark_negation)
