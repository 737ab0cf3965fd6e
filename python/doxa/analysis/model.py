"""All that an analysis learns, which can be saved and applied to other reviews."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa._base.run import running
from doxa.analysis.batches import Batch
from doxa.analysis.settings import Settings
from doxa.analysis.subjects import Subjects
from doxa.aspects import AspectMiner, Reading, ThemeMiner, read
from doxa.sentiment import SentimentAnalyzer
from doxa.sentiment.evidence import Evidence
from doxa.store import load_parts, save_parts
from doxa.text.lexicon import Lexicon
from doxa.text.phrases import PhraseFinder
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

#: The words of each polarity that the report lists.
_WORDS_LISTED = 30
#: A word is highlighted if it weighs this share of the heaviest in its review.
_OPINION_WORD_SHOWN, _OTHER_WORD_SHOWN = 0.1, 0.5


class Labels(NamedTuple):
    """What the models make of some reviews. Each table has the column ``row``."""

    reviews: pd.DataFrame
    evidence: pd.DataFrame
    themes: pd.DataFrame
    aspects: pd.DataFrame
    words: pd.DataFrame


@dataclass(repr=False)
class AnalysisModel:
    """The fitted models of an analysis. The names of its fields are a stored format."""

    tokenizer: Tokenizer
    sentiment: SentimentAnalyzer
    themes: ThemeMiner
    aspects: AspectMiner
    subjects: Subjects | None
    #: The opinion words that the report lists.
    words: list[str]
    n_learned: int
    seed: int

    @classmethod
    def learn(
        cls, batch: Batch, tokenizer: Tokenizer, products: list[str], settings: Settings
    ) -> tuple[Self, Labels]:
        """Fit every model to a batch, and label it. No theme is named after the ``products``."""
        tokens = batch.tokens
        with running("Learning sentiment", progress=settings.progress):
            # With nothing to read, one blank text gives a model that knows only the lexicon.
            sentiment = SentimentAnalyzer(n_jobs=settings.n_jobs).fit(tokens or [""])
            judged = _judge(sentiment, tokens)
        with running("Finding themes", progress=settings.progress):
            reading = read(tokens)
            themes = ThemeMiner(edits=settings.themes, ignore=products)
            themes.fit(reading, ratings=batch.ratings, scores=judged[0]["score"].to_numpy())
            aspects = AspectMiner(settings.aspects, ignore=products, sentiment=sentiment)
            aspects.fit(reading)
        subjects = Subjects.learn(tokens, settings)
        words = _words_to_list(sentiment.lexicon_, tokens)
        model = cls(
            tokenizer, sentiment, themes, aspects, subjects, words, len(tokens), settings.seed
        )
        with running("Labelling reviews", progress=settings.progress):
            return model, model._label(batch, settings.n_jobs, reading, *judged)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what :meth:`save` wrote."""
        parts = load_parts("analysis", path)
        try:
            parts["subjects"] = parts["subjects"] and Subjects(**parts["subjects"])
            parts["aspects"] = _judging_by(parts["sentiment"], parts["aspects"])
            return cls(**parts)
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged: it is not a whole analysis") from error

    def save(self, path: PathLike) -> None:
        """Write the models as one file of data."""
        parts = vars(self) | {"subjects": self.subjects and vars(self.subjects)}
        parts["aspects"] = _judging_by(None, self.aspects)
        save_parts("analysis", parts, path)

    def label(self, batch: Batch, n_jobs: int | None) -> Labels:
        """Label a batch. A review's labels do not depend on the others in it."""
        return self._label(batch, n_jobs, read(batch.tokens), *_judge(self.sentiment, batch.tokens))

    def _label(
        self,
        batch: Batch,
        n_jobs: int | None,
        reading: Reading,
        reviews: pd.DataFrame,
        evidence: pd.DataFrame,
    ) -> Labels:
        if self.subjects is not None and len(batch.rows):
            reviews = reviews.join(self.subjects.label(batch.tokens, n_jobs))
        themes = self.themes.extract(reading, batch.ratings, reviews["score"].to_numpy())
        labels = Labels(
            reviews,
            evidence,
            themes[["row", "start", "end", "kind", "theme", "typicality"]],
            self.aspects.extract(reading, rare=False),
            _find_words(self.words, batch.tokens),
        )
        return Labels(*(_in_corpus(table, batch) for table in labels))


def _judging_by(sentiment: SentimentAnalyzer | None, aspects: AspectMiner) -> AspectMiner:
    """The miner shares the analysis's sentiment model, which a file should hold only once."""
    aspects = copy(aspects)
    aspects.sentiment = aspects.sentiment_ = sentiment
    return aspects


def _in_corpus(table: pd.DataFrame, batch: Batch) -> pd.DataFrame:
    """The table with the corpus's row numbers, in 32 bits: spans can come by tens of millions."""
    columns = {name: column.values for name, column in table.items()}
    columns["row"] = batch.rows[table["row"]]
    narrowed = {
        name: own.astype(np.int32) for name, own in columns.items() if own.dtype == np.int64
    }
    return pd.DataFrame(columns | narrowed, copy=False)


def _judge(sentiment: SentimentAnalyzer, tokens: Tokens) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each text's sentiment, and the words to highlight for it."""
    labels, scores, evidence = sentiment.judge(tokens)
    reviews = pd.DataFrame({"row": np.arange(len(tokens)), "sentiment": labels, "score": scores})
    spans: dict[str, np.ndarray] = {
        "row": evidence.rows,
        "start": evidence.starts,
        "end": evidence.ends,
        "weight": evidence.contributions.astype(np.float32),
    }
    is_shown = _is_telling(evidence)
    return reviews, pd.DataFrame({name: values[is_shown] for name, values in spans.items()})


def _is_telling(evidence: Evidence) -> Mask:
    """Nearly every word has some learned weight. Highlighting them all would show nothing."""
    sizes, largest = np.abs(evidence.contributions), np.zeros(len(evidence.tokens))
    np.maximum.at(largest, evidence.rows, sizes)
    least = np.where(evidence.priors != 0, _OPINION_WORD_SHOWN, _OTHER_WORD_SHOWN)
    return np.asarray(sizes > least * largest[evidence.rows])


def _words_to_list(lexicon: Lexicon, tokens: Tokens) -> list[str]:
    """The most telling words of each polarity, passing over those that hardly anyone uses."""
    candidates = [word for word, _ in lexicon.top(6 * _WORDS_LISTED)]
    users = _find_words(candidates, tokens).groupby("word")["row"].nunique()
    used = [candidates[number] for number in users.index[users >= min(len(tokens) / 100, 3)]]
    sides = ([word for word in used if sign * lexicon[word] > 0] for sign in (1, -1))
    return [word for side in sides for word in side[:_WORDS_LISTED]]


def _find_words(words: list[str], tokens: Tokens) -> pd.DataFrame:
    firsts, stops, found = PhraseFinder(words).find(tokens)
    starts, ends = tokens.starts[firsts], tokens.ends[stops - 1]
    return pd.DataFrame({"row": tokens.rows[firsts], "start": starts, "end": ends, "word": found})
