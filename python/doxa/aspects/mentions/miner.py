"""The public aspect miner."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Bounds, Floats
from doxa._base.checks import check_choice, check_integer
from doxa._base.errors import InputError
from doxa.aspects.mentions.classes import OTHER, Classes, ClassLabels
from doxa.aspects.mentions.polarity import score_spans
from doxa.aspects.mentions.terms import Terms, has_opinion
from doxa.aspects.reading.labels import subjects_of_things
from doxa.aspects.reading.positions import NONE, pick
from doxa.aspects.reading.products import owned_nouns
from doxa.aspects.reading.reader import Reading, Source, least_support, read
from doxa.aspects.reading.spelling import spell_all, words_of
from doxa.sentiment.analyzer import SentimentAnalyzer
from doxa.sentiment.labels import LABELS
from doxa.text.phrases import PhraseFinder
from doxa.text.user_terms import WordList, read_words

OwnAspects = Mapping[str, str | Iterable[str]] | WordList


class AspectMiner(BaseEstimator):
    """Find what texts talk about, and how they feel about each mention.

    Parameters
    ----------
    aspects : list of str, path of such a list, or dict, optional
        Your own aspects. A dict gives each a list of further words. By default they are the noun
        phrases that come up often and draw opinions, with variants and synonyms merged.
    min_count : int, optional
        The mentions that an aspect needs. By default 2, plus a tenth of the square root of the
        number of texts.
    ignore : list of str, optional
        Names of the products, whose words are no aspects. Nor are nouns that reviewers buy or own.
    sentiment : "auto", fitted SentimentAnalyzer or None, default="auto"
        Judges the sentences of short texts that have no opinion word. "auto" fits one to the same
        texts. With None, which is several times quicker, their mentions are neutral.
    n_jobs : int, default=-1
        Threads. They never change the result.

    Attributes
    ----------
    aspects_ : list of str
        The aspects, commonest first if they were found.
    classes_ : list of str
        The classes that ``fit`` learned from labels.

    Examples
    --------
    >>> texts = ["The lens is sharp but the strap is flimsy."]
    >>> AspectMiner().fit_extract(texts)[["row", "aspect", "start", "end", "polarity"]]
       row aspect  start  end polarity
    0    0   lens      4    8      pos
    1    0  strap     26   31      neg
    """

    def __init__(
        self,
        aspects: OwnAspects | None = None,
        *,
        min_count: int | None = None,
        ignore: Sequence[str] | None = None,
        sentiment: SentimentAnalyzer | Literal["auto"] | None = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.aspects = aspects
        self.min_count = min_count
        self.ignore = ignore
        self.sentiment = sentiment
        self.n_jobs = n_jobs

    def fit(self, X: Source, y: ClassLabels | None = None) -> Self:
        """Learn the aspects. With ``y``, each text's class or classes, also train ``predict``."""
        reading = read(X, self.n_jobs)
        self.terms_: Terms | dict[str, list[str]]
        if self.aspects is None:
            least = least_support(len(reading)) if self.min_count is None else self.min_count
            least, ignored = check_integer("min_count", least), words_of(self.ignore)
            ignored |= owned_nouns(reading, subjects_of_things(reading))
            self.terms_ = Terms.discover(reading, _candidates(reading), least, ignored)
        else:
            self.terms_ = _own_terms(self.aspects)
        if self.sentiment is None or isinstance(self.sentiment, SentimentAnalyzer):
            self.sentiment_ = self.sentiment
        else:
            check_choice(
                "sentiment, unless it is a SentimentAnalyzer,", self.sentiment, ("auto", None)
            )
            analyzer = SentimentAnalyzer(n_jobs=self.n_jobs)
            self.sentiment_ = analyzer.fit(reading.words.typed) if len(reading) else None
        self.classifier_ = None if y is None else Classes.train(reading, y, self.n_jobs)
        return self

    @property
    def aspects_(self) -> list[str]:
        return list(self.terms_ if isinstance(self.terms_, dict) else self.terms_.names)

    @property
    def classes_(self) -> list[str]:
        return [] if self.classifier_ is None else self.classifier_.names

    def extract(self, X: Source, *, rare: bool = True) -> pd.DataFrame:
        """A line for each mention: its ``row``, ``aspect``, offsets, ``polarity`` and ``score``.

        The score is on the lexicon's scale, where 3 is clear praise. ``opinion_start`` and
        ``opinion_end`` are the offsets of the words that count most towards it, or -1. With
        ``rare``, a noun phrase that is none of ``aspects_`` counts if its sentence has an opinion.
        """
        check_is_fitted(self)
        reading = read(X, self.n_jobs)
        firsts, stops, aspects = self._mentions(reading, rare)
        scores, best = score_spans(reading, firsts, stops, self.sentiment_)
        tokens, opinions = reading.words.typed, reading.opinions
        signs = np.sign(scores).astype(np.intp)
        return pd.DataFrame(
            {
                "row": tokens.rows[firsts],
                "aspect": aspects,
                "start": tokens.starts[firsts],
                "end": tokens.ends[stops - 1],
                "polarity": pd.Categorical.from_codes(signs + 1, pd.Index(LABELS)),
                "score": scores,
                "opinion_start": pick(tokens.starts[opinions.firsts], best),
                "opinion_end": pick(tokens.ends[opinions.stops - 1], best),
            }
        )

    def fit_extract(self, X: Source) -> pd.DataFrame:
        """Learn the aspects and list their mentions, reading the texts only once."""
        reading = read(X, self.n_jobs)
        return self.fit(reading).extract(reading)

    def summarize(self, X: Source) -> pd.DataFrame:
        """A line for each aspect: its mentions by polarity, mean score and strongest sentences."""
        reading = read(X, self.n_jobs)
        mentions = self.extract(reading, rare=False)
        by_aspect = mentions.groupby("aspect", observed=True)
        summary = by_aspect.agg(mentions=("score", "size"), score=("score", "mean"))
        for polarity in ("pos", "neg", "neu"):
            summary[polarity] = (
                (mentions["polarity"] == polarity).groupby(mentions["aspect"], observed=True).sum()
            )
        for column, polarity, places in (
            ("best", "pos", by_aspect["score"].idxmax()),
            ("worst", "neg", by_aspect["score"].idxmin()),
        ):
            extremes = mentions.loc[places]
            spans = zip(extremes["row"], extremes["start"], extremes["polarity"], strict=True)
            summary[column] = [
                _sentence(reading, row, start) if found == polarity else ""
                for row, start, found in spans
            ]
        return summary.sort_values("mentions", ascending=False, kind="stable").reset_index()

    def predict_proba(self, X: Source) -> Floats:
        """For each text, the probability of each of ``classes_``. They need not add up to 1."""
        check_is_fitted(self)
        if self.classifier_ is None:
            raise InputError("to predict classes, give their labels too: fit(texts, labels)")
        return self.classifier_.probabilities(read(X, self.n_jobs))

    def predict(self, X: Source) -> list[list[str]]:
        """For each text, the classes with a probability of at least 0.5, or else "other"."""
        names = np.array(self.classes_)
        return [names[row >= 0.5].tolist() or [OTHER] for row in self.predict_proba(X)]

    def _mentions(self, reading: Reading, rare: bool) -> tuple[Bounds, Bounds, pd.Categorical]:
        numbers = {name: number for number, name in enumerate(self.aspects_)}
        if isinstance(self.terms_, dict):
            spellings = [word for words in self.terms_.values() for word in words]
            firsts, stops, found = PhraseFinder(spellings).find(reading.words.tokens)
            codes = np.repeat(np.arange(len(numbers)), list(map(len, self.terms_.values())))[found]
        else:
            things = _candidates(reading)
            firsts, stops = reading.things.firsts[things], reading.things.stops[things]
            codes = self.terms_.find(reading, things).astype(np.intp)
            if rare:
                is_rare = (codes == NONE) & has_opinion(reading, things)
                names, places = reading.words.spell(firsts[is_rare], stops[is_rare])
                added = [numbers.setdefault(name, len(numbers)) for name in names]
                codes[is_rare] = np.array(added)[places]
        is_found = codes != NONE
        aspects = pd.Categorical.from_codes(codes[is_found], pd.Index(list(numbers), dtype=object))
        return firsts[is_found], stops[is_found], aspects


def _candidates(reading: Reading) -> Bounds:
    return np.flatnonzero(reading.things.is_aspect & reading.things.is_noun)


def _own_terms(aspects: OwnAspects) -> dict[str, list[str]]:
    """The spellings of each of the user's aspects."""
    if not isinstance(aspects, Mapping):
        aspects = {word: [] for word in read_words(aspects)}
    if not aspects:
        raise InputError("aspects must name at least one aspect, or be None to find them")
    return {
        name: spell_all(read_words([name, *([words] if isinstance(words, str) else words)]))
        for name, words in aspects.items()
    }


def _sentence(reading: Reading, row: int, start: int) -> str:
    """The sentence of a text that holds an offset."""
    tokens = reading.words.typed
    first, stop = tokens.bounds[row : row + 2]
    token = first + np.searchsorted(tokens.starts[first:stop], start)
    number = np.searchsorted(tokens.sentences.bounds, token, side="right")
    first, stop = tokens.sentences.bounds[number - 1 : number + 1]
    return tokens.texts[row][tokens.starts[first] : tokens.ends[stop - 1]].strip()
