"""Sentiment from a lexicon and rules, with nothing to fit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from doxa._base.arrays import Floats
from doxa._base.checks import check_choice
from doxa.sentiment.cues import builtin_cues, negator
from doxa.sentiment.evidence import Evidence
from doxa.sentiment.matching import Matcher
from doxa.sentiment.rules import Reading
from doxa.sentiment.scopes import Scopes
from doxa.text.lexicon import MAX_SCORE, Lexicon, builtin_scores, spell
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens
from doxa.text.user_terms import WordList, read_words

if TYPE_CHECKING:
    import pandas as pd

Texts = Iterable[str] | Tokens
LABELS = np.array(["neg", "neu", "pos"])


class LexiconScorer(ClassifierMixin, BaseEstimator):
    """Score texts by their opinion words, as changed by negation, degree, contrast and mood."""

    def __init__(
        self,
        lexicon: Mapping[str, float] | None = None,
        *,
        words: Mapping[str, float] | None = None,
        negators: WordList | None = None,
        negation: str = "flip",
        language: str = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.lexicon = lexicon
        self.words = words
        self.negators = negators
        self.negation = negation
        self.language = language
        self.n_jobs = n_jobs

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Do nothing, so that the scorer can stand in a pipeline."""
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def predict(self, X: Texts) -> NDArray[np.str_]:
        """ "pos", "neg" or "neu" for each text."""
        return LABELS[np.sign(self.decision_function(X)).astype(np.intp) + 1]

    def decision_function(self, X: Texts) -> Floats:
        """The mean contribution of each text's opinion words, scaled to lie from -1 to 1."""
        evidence = self.evidence(X)
        counts = evidence.totals(np.abs(np.sign(evidence.contributions)))
        means = evidence.totals().round(9) / np.maximum(counts, 1)
        return np.tanh(2 * means / MAX_SCORE)

    def explain(self, X: str | Texts) -> pd.DataFrame:
        """The opinion words of one text or of many: offsets, contributions and the rules used."""
        return self.evidence([X] if isinstance(X, str) else X).frame()

    def evidence(self, X: Texts) -> Evidence:
        """The same as :meth:`explain`, as flat arrays."""
        return self.read(X).evidence

    def read(self, X: Texts) -> Reading:
        check_choice("negation", self.negation, ("flip", "shift"))
        tokens = Tokenizer(self.language).tokenize(X, n_jobs=self.n_jobs)
        matcher = _matcher(
            None if self.lexicon is None else tuple(self.lexicon.items()),
            tuple((self.words or {}).items()),
            tuple(read_words(self.negators or [])),
        )
        return Reading(Scopes(tokens, matcher.find(tokens)), self.negation)


Entries = tuple[tuple[str, float], ...]


@lru_cache(maxsize=4)
def _matcher(lexicon: Entries | None, words: Entries, negators: tuple[str, ...]) -> Matcher:
    scores = builtin_scores() if lexicon is None else Lexicon(dict(lexicon)).scores
    cues = builtin_cues() | {spell(word): negator("en") for word in negators}
    return Matcher(scores | Lexicon(dict(words)).scores, cues)
