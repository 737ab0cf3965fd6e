"""A lexicon and the rules, compiled once and ready to read tokens."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from doxa._base.errors import InputError
from doxa.sentiment.cues import builtin_cues, negator
from doxa.sentiment.matching import Matcher
from doxa.sentiment.rules import Reading, Settings
from doxa.sentiment.scopes import Scopes
from doxa.sentiment.trees import TreeScopes
from doxa.text.ko.morphemes import is_available
from doxa.text.lexicon import Lexicon, builtin_scores, spell
from doxa.text.parses import Parse
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

Texts = Iterable[str] | Tokens
_Entries = tuple[tuple[str, float], ...]
_DEFAULTS = Settings()


class Reader:
    """Reads tokens with one lexicon."""

    def __init__(self, scores: dict[str, float], negators: Iterable[str] = ()) -> None:
        self.scores = scores
        cues = builtin_cues() | {spell(word): negator("en") for word in negators}
        self._matcher = Matcher(scores, cues)

    @staticmethod
    def of(
        lexicon: Mapping[str, float] | None, words: Mapping[str, float] | None, negators: list[str]
    ) -> Reader:
        """The reader for an estimator's parameters. Recent ones are kept, for quick calls."""
        base = None if lexicon is None else _entries("lexicon", lexicon)
        return _compile(base, _entries("words", {} if words is None else words), tuple(negators))

    def read(
        self, tokens: Tokens, parses: Sequence[Parse] = (), settings: Settings = _DEFAULTS
    ) -> Reading:
        """Apply the rules, with scopes from the trees if the texts have them."""
        hits = self._matcher.find(tokens)
        return Reading(
            TreeScopes(tokens, hits, parses) if parses else Scopes(tokens, hits), settings
        )


def _entries(name: str, scores: Mapping[str, float]) -> _Entries:
    if not isinstance(scores, Mapping):
        raise InputError(
            f"{name} must map words to scores, got a {type(scores).__name__}; "
            "Lexicon.load reads a file"
        )
    return tuple((scores if isinstance(scores, Lexicon) else Lexicon(dict(scores))).scores.items())


@lru_cache(maxsize=4)
def _compile(lexicon: _Entries | None, words: _Entries, negators: tuple[str, ...]) -> Reader:
    scores = builtin_scores() if lexicon is None else dict(lexicon)
    return Reader(scores | _as_tokenized(dict(words)) | dict(words), negators)


def _as_tokenized(scores: dict[str, float]) -> dict[str, float]:
    """Entries as they fall into tokens, which matters for "A+" or an inflected Korean word."""
    tokens = Tokenizer().tokenize(list(scores), analyze_korean=is_available(), n_jobs=1)
    is_ending = tokens.of_kind(Kind.AFFIX) & ~tokens.among(["'s"])
    phrases = (" ".join(terms) for terms in tokens.keep(~is_ending[tokens.ids]).lists())
    return {phrase: score for phrase, score in zip(phrases, scores.values(), strict=True) if phrase}
