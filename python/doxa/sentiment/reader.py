"""A lexicon and the rules, compiled once and ready to read texts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa._core import sentiment
from doxa.sentiment.cues import builtin_cues, builtin_grammar, negator
from doxa.sentiment.rules import Hits, Reading, Settings
from doxa.sentiment.trees import TreeScopes, scopes_from_trees
from doxa.sentiment.variants import Entry, Variants
from doxa.text import patterns
from doxa.text.ko.morphemes import is_available
from doxa.text.lexicon import Lexicon, builtin_scores, spell
from doxa.text.parses import Parse
from doxa.text.scripts import Script, character_class
from doxa.text.terms import Kind, kind, normalize
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

Texts = Iterable[str] | Tokens
_Entries = tuple[tuple[str, float], ...]
_Term = tuple[str, int, Entry | None]
_DEFAULTS = Settings()
_WORD = int(Kind.WORD)

#: What the shared patterns cannot split by themselves.
_NEEDS_TOKENIZER = re.compile(
    f"[{character_class(Script.HAN)}{character_class(Script.HANGUL)}\ud800-\udfff]"
).search
_LONGEST_BRIEF_TEXT = 5000
_MOST_REMEMBERED_WORDS = 100_000


class Reader:
    """Reads texts with one lexicon."""

    def __init__(self, scores: dict[str, float], negators: Iterable[str], settings: Settings):
        self.scores = scores
        cues = builtin_cues() | {spell(word): negator("en") for word in negators}
        self._variants = Variants(scores, cues, settings)
        entries = list(self._variants.entries.items())
        self._rulebook = sentiment.Rulebook(entries, builtin_grammar(), settings)
        self._remembered: dict[str, _Term] = {}
        # An analysis fits, judges and mines the same tokens, so they are read only once.
        self._readings: WeakKeyDictionary[Tokens, tuple[Hits, Mask]] = WeakKeyDictionary()

    @staticmethod
    def of(
        lexicon: Mapping[str, float] | None = None,
        words: Mapping[str, float] | None = None,
        negators: Iterable[str] = (),
        settings: Settings = _DEFAULTS,
    ) -> Reader:
        """The reader for an estimator's parameters. Recent ones are kept, for quick calls."""
        base = None if lexicon is None else _entries("lexicon", lexicon)
        changes = () if words is None else _entries("words", words)
        return _compile(base, changes, tuple(negators), settings)

    def read(self, tokens: Tokens, parses: Sequence[Parse] = ()) -> Reading:
        """Apply the rules, with scopes from the trees if the texts have them."""
        if tokens not in self._readings:
            self._readings[tokens] = self._apply(tokens, None)
        hits, negated = self._readings[tokens]
        if parses:
            hits, negated = self._apply(tokens, scopes_from_trees(tokens, hits, parses))
        return Reading(tokens, hits, negated)

    def read_brief(self, text: object) -> list[float] | None:
        """The non-zero contributions of a short text that needs no segmenter, or else None.

        For one sentence, setting up arrays would take ten times as long as the work.
        """
        if type(text) is not str or len(text) > _LONGEST_BRIEF_TEXT:
            return None
        if not text.isascii() and _NEEDS_TOKENIZER(text):
            return None
        words = patterns.TOKEN.findall(patterns.blank_markup(text) + " ")
        if len(self._remembered) > _MOST_REMEMBERED_WORDS:
            self._remembered = {}
        known = self._remembered
        terms = [known.get(word) or self._remember(word) for word in words]
        return self._rulebook.values([term for term in terms if term[0]])

    def _remember(self, word: str) -> _Term:
        term = normalize(word)
        # Most new words are plainly words. Only the emoticon XD is made of letters too.
        is_plain = len(term) > 2 and term.isascii() and term.isalpha()
        found = term, _WORD if is_plain else kind(term), self._variants.entry(term)
        self._remembered[word] = found
        return found

    def _apply(self, tokens: Tokens, trees: TreeScopes | None) -> tuple[Hits, Mask]:
        terms = tokens.terms, tokens.kinds, list(map(self._variants.entry, tokens.terms))
        # Chinese writers use a space as a comma, which only the tokens' offsets show.
        has_han = not all(map(str.isascii, tokens.texts)) and Script.HAN in tokens.scripts
        breaks = tokens.clauses.bounds if has_han else tokens.bounds
        hits, negated = self._rulebook.read(tokens.documents, terms, breaks, trees)
        return Hits(*hits), negated


def _entries(name: str, scores: Mapping[str, float]) -> _Entries:
    if not isinstance(scores, Mapping):
        raise InputError(
            f"{name} must map words to scores, got a {type(scores).__name__}; "
            "Lexicon.load reads a file"
        )
    scores = scores.scores if isinstance(scores, Lexicon) else scores
    # Checking a large lexicon takes far longer than reading a sentence, so the cache spares that.
    if not {*map(type, scores.values())} <= {int, float}:
        scores = Lexicon(dict(scores)).scores
    return tuple(scores.items())


@lru_cache(maxsize=8)
def _compile(
    lexicon: _Entries | None, words: _Entries, negators: tuple[str, ...], settings: Settings
) -> Reader:
    scores = builtin_scores() if lexicon is None else Lexicon(dict(lexicon)).scores
    if changes := Lexicon(dict(words)).scores:
        scores = scores | _as_tokenized(changes) | changes
    return Reader(scores, negators, settings)


def _as_tokenized(scores: dict[str, float]) -> dict[str, float]:
    """Entries as they fall into tokens, which matters for "A+" or an inflected Korean word."""
    tokens = Tokenizer().tokenize(list(scores), analyze_korean=is_available(), n_jobs=1)
    is_ending = tokens.of_kind(Kind.AFFIX) & ~tokens.among(["'s"])
    phrases = (" ".join(terms) for terms in tokens.keep(~is_ending[tokens.ids]).lists())
    return {phrase: score for phrase, score in zip(phrases, scores.values(), strict=True) if phrase}
