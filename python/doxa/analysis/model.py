"""All that an analysis learns, which can be saved and applied to other reviews."""

from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from doxa._base.arrays import Floats, Mask
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa._base.run import running
from doxa.analysis.background import in_background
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
        tokens, progress = batch.tokens, settings.progress
        # Topics and clusters are mostly kernels, and all else is mostly Python: they overlap well.
        background = in_background(partial(_learn_subjects, tokens, settings), settings.n_jobs)
        with background as (wait_for_subjects, threads):
            with running("Learning sentiment", progress=progress):
                # With nothing to read, one blank text gives a model that knows only the lexicon.
                sentiment = SentimentAnalyzer(n_jobs=threads).fit(tokens or [""])
                reviews, evidence = _judge(sentiment, tokens)
            with running("Finding themes", progress=progress):
                reading = read(tokens, threads)
                themes = ThemeMiner(edits=settings.themes, ignore=products)
                themes.fit(reading, ratings=batch.ratings, scores=reviews["score"].to_numpy())
                aspects = AspectMiner(settings.aspects, ignore=products, sentiment=sentiment)
                aspects.fit(reading)
                words = _words_to_list(sentiment.lexicon_, tokens)
                model = cls(
                    tokenizer, sentiment, themes, aspects, None, words, len(tokens), settings.seed
                )
                spans = model._find_spans(batch, reading, reviews["score"].to_numpy())
            with running("Finding topics", progress=progress):
                model.subjects, places = wait_for_subjects()
        return model, _labels(batch, reviews.join(places), evidence, *spans)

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
        tokens = batch.tokens
        with in_background(partial(_place, self.subjects, tokens), n_jobs) as (wait, threads):
            reviews, evidence = _judge(self.sentiment, tokens)
            spans = self._find_spans(batch, read(tokens, threads), reviews["score"].to_numpy())
            return _labels(batch, reviews.join(wait()), evidence, *spans)

    def _find_spans(self, batch: Batch, reading: Reading, scores: Floats) -> list[pd.DataFrame]:
        """Where a batch raises themes, names aspects, and uses the listed words."""
        themes = self.themes.extract(reading, batch.ratings, scores)
        return [
            themes[["row", "start", "end", "kind", "theme", "typicality"]],
            self.aspects.extract(reading, rare=False),
            _find_words(self.words, batch.tokens),
        ]


def _learn_subjects(
    tokens: Tokens, settings: Settings, threads: int
) -> tuple[Subjects | None, pd.DataFrame]:
    subjects = Subjects.learn(tokens, settings, threads)
    return subjects, _place(subjects, tokens, threads)


def _place(subjects: Subjects | None, tokens: Tokens, threads: int) -> pd.DataFrame:
    """Each text's topic and cluster, if there are any."""
    return subjects.label(tokens, threads) if subjects and len(tokens) else pd.DataFrame()


def _judging_by(sentiment: SentimentAnalyzer | None, aspects: AspectMiner) -> AspectMiner:
    """The miner shares the analysis's sentiment model, which a file should hold only once."""
    aspects = copy(aspects)
    aspects.sentiment = aspects.sentiment_ = sentiment
    return aspects


def _labels(batch: Batch, *tables: pd.DataFrame) -> Labels:
    """The tables, with the corpus's row numbers in place of the batch's."""

    def in_corpus(table: pd.DataFrame) -> pd.DataFrame:
        columns = {name: column.values for name, column in table.items()}
        columns["row"] = batch.rows[table["row"]]
        # A million reviews have tens of millions of spans, all held until the report is written.
        narrow = {name: c.astype(np.int32) for name, c in columns.items() if c.dtype == np.int64}
        return pd.DataFrame(columns | narrow, copy=False)

    return Labels(*map(in_corpus, tables))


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
