"""Sentiment from a lexicon and rules, with nothing to fit."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from doxa._base.arrays import Floats
from doxa._base.checks import check_choice, check_number
from doxa._base.run import count_threads
from doxa.sentiment.evidence import Evidence
from doxa.sentiment.judgement import MEAN_UNIT, ROUNDING_ERROR, Judgement
from doxa.sentiment.labels import LABELS, labels_of, read_labels
from doxa.sentiment.reader import Reader, Texts
from doxa.sentiment.rules import NEGATION_SHIFT, Settings
from doxa.text.parses import are_parses, read_parses
from doxa.text.tokenizer import Tokenizer
from doxa.text.user_terms import WordList, read_words

if TYPE_CHECKING:
    import pandas as pd

#: Up to this many texts are quicker one by one.
_FEW_TEXTS = 30


class SentimentModel(ClassifierMixin, BaseEstimator, ABC):
    """What follows from a model's judgement. Texts may also be given as ready ``Tokens``."""

    @abstractmethod
    def judge(self, X: Texts) -> Judgement:
        """Labels, scores and evidence in one pass. A text's results do not depend on its batch."""

    def predict(self, X: Texts) -> NDArray[np.str_]:
        """For each text "pos" or "neg", as its score leans, or "neu"."""
        return self.judge(X).labels

    def decision_function(self, X: Texts) -> Floats:
        """A score from -1 to 1 for each text, with the sign of the sum of its contributions."""
        return self.judge(X).scores

    def evidence(self, X: Texts) -> Evidence:
        """The same as :meth:`explain`, as flat arrays."""
        return self.judge(X).evidence

    def explain(self, X: str | Texts) -> pd.DataFrame:
        """The words behind the score of one text, or of many.

        A line has the ``row`` of its text, the words as typed with their ``start`` and ``end``,
        their ``prior`` in the lexicon, their ``contribution`` and the ``rules`` that shaped it.
        """
        return self.evidence([X] if isinstance(X, str) else X).frame()

    def score(self, X: Texts, y: Iterable[object], sample_weight: Any = None) -> float:
        """The accuracy of :meth:`predict`, over the texts that have a label or a rating."""
        predicted = np.searchsorted(LABELS, self.predict(X)) - 1
        labels = read_labels(y, len(predicted))
        weights = ~np.isnan(labels) * np.asarray(1 if sample_weight is None else sample_weight)
        return float(np.average(predicted == np.sign(labels), weights=weights))

    @property
    def classes_(self) -> NDArray[np.str_]:
        """The labels that :meth:`predict` gives."""
        return LABELS.copy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = False
        return tags


class LexiconScorer(SentimentModel):
    """Score texts by their opinion words, as changed by negation, degree, contrast and mood.

    In place of texts, every method also takes spaCy documents or the result of ``read_parses``,
    and then finds the scope of each rule in the dependency tree.

    Parameters
    ----------
    lexicon : mapping from word or phrase to a score from -5 to 5, optional
        Replaces the built-in lexicon.
    words : mapping, optional
        Entries to add or override. A score of 0 silences a word.
    negators : list of str or path, optional
        Further words that negate what follows them.
    negation : {"flip", "shift"}, default="flip"
        "flip" reverses and weakens a negated score. "shift" moves it 4 towards the other pole.
    contrast : float, default=1.6
        What a word after "but" counts for.
    negative_weight : float, default=1.0
        What a negative contribution counts for. Above 1, it offsets writers' politeness.
    language : {"auto", "en", "zh", "ko"}, default="auto"
    n_jobs : int, default=-1
        Threads for tokenizing.

    Examples
    --------
    >>> scorer = LexiconScorer()
    >>> scorer.predict(["Not bad at all.", "The lobby is nice, but 房间很脏"]).tolist()
    ['pos', 'neg']
    >>> scorer.explain("It isn't very sturdy")[["text", "start", "contribution", "rules"]]
         text  start  contribution                 rules
    0  sturdy     14          -3.0  intensified, negated
    """

    def __init__(
        self,
        lexicon: Mapping[str, float] | None = None,
        *,
        words: Mapping[str, float] | None = None,
        negators: WordList | None = None,
        negation: str = "flip",
        contrast: float = 1.6,
        negative_weight: float = 1.0,
        language: str = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.lexicon = lexicon
        self.words = words
        self.negators = negators
        self.negation = negation
        self.contrast = contrast
        self.negative_weight = negative_weight
        self.language = language
        self.n_jobs = n_jobs

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Do nothing, so that the scorer can stand wherever an estimator can."""
        return self

    def judge(self, X: Texts) -> Judgement:
        """Labels, scores and evidence in one pass. A text's results do not depend on its batch."""
        reader = self._reader()
        X = list(X) if isinstance(X, Iterator) else X
        parses = read_parses(X) if are_parses(X) else []  # type: ignore[arg-type]
        texts = [parse.text for parse in parses] or X
        tokens = Tokenizer(self.language).tokenize(texts, n_jobs=self.n_jobs)
        return Judgement.by_means(reader.read(tokens, parses).evidence)

    def predict(self, X: Texts) -> NDArray[np.str_]:
        """For each text "pos", "neg" or "neu", by the sign of its score."""
        return labels_of(self.decision_function(X))

    def decision_function(self, X: Texts) -> Floats:
        """The mean contribution of each text's opinion words, scaled to lie from -1 to 1."""
        if type(X) is not list or len(X) > _FEW_TEXTS:
            return self.judge(X).scores
        scores = []
        for values in map(self._reader().read_brief, X):
            if values is None:
                return self.judge(X).scores
            total = sum(values)
            mean = total / len(values) if abs(total) > ROUNDING_ERROR else 0.0
            scores.append(math.tanh(mean / MEAN_UNIT))
        return np.array(scores)

    def _reader(self) -> Reader:
        options = self.negation, self.contrast, self.negative_weight, self.language, self.n_jobs
        try:
            settings = _settings(*options)
        except TypeError:
            # A value that cannot be hashed is a wrong one, so let the checks say why.
            settings = _settings.__wrapped__(*options)
        negators = read_words(self.negators) if self.negators else []
        return Reader.of(self.lexicon, self.words, negators, settings)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@lru_cache(typed=True)
def _settings(
    negation: str, contrast: float, negative_weight: float, language: str, n_jobs: int | None
) -> Settings:
    """Check a scorer's options once, since that takes as long as scoring a sentence."""
    check_choice("negation", negation, ("flip", "shift"))
    Tokenizer(language)
    count_threads(n_jobs)
    return Settings(
        NEGATION_SHIFT * (negation == "shift"),
        check_number("contrast", contrast, at_least=0, at_most=100),
        check_number("negative_weight", negative_weight, at_least=0, at_most=100),
    )
