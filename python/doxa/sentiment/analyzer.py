"""Sentiment that adapts to a corpus, with or without labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Bounds, Floats
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa.sentiment.adaptation import Adaptation, Weighing, adapt
from doxa.sentiment.blas import one_blas_thread
from doxa.sentiment.evidence import Evidence
from doxa.sentiment.induction.graphs import Graphs
from doxa.sentiment.induction.lexicons import join
from doxa.sentiment.induction.links import Occurrences
from doxa.sentiment.induction.propagation import propagate
from doxa.sentiment.induction.words import (
    ENOUGH_USES,
    Words,
    by_language,
    sample_rows,
    term_counts,
)
from doxa.sentiment.judgement import Judgement
from doxa.sentiment.labels import LABELS, labels_of, read_labels
from doxa.sentiment.reader import Reader, Texts
from doxa.sentiment.rules import Reading
from doxa.sentiment.scorer import SentimentModel
from doxa.text.lexicon import Lexicon
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens
from doxa.text.user_terms import WordList, read_words

#: With thousands of seeds, nearest neighbours add little and would take most of the time.
_GRAPHS = ("cooccurrence", "conjunction", "spelling")
_MOST_GRAPH_TOKENS = 1_200_000
#: The raw score that maps to about 0.76.
_SCORE_UNIT = 1.5


class SentimentAnalyzer(SentimentModel):
    """Learn what is good and bad in a corpus, and judge texts by it. Labels are optional.

    The lexicon and rules of :class:`LexiconScorer` vote on each text, PolarityRank extends the
    lexicon to the corpus's own words, and the votes then teach a model of words and word pairs.
    Each language gets its own model, which is trusted only as far as the corpus supports it.

    Parameters
    ----------
    lexicon : mapping from word to score, optional
        The opinion words to start from, in place of the built-in ones.
    words : mapping from word or phrase to score, optional
        Entries to add or override. Fitting does not relearn these words, and 0 silences one.
    negators : list of str or path, optional
        Further words that negate what follows them.
    language : {"auto", "en", "zh", "ko"}, default="auto"
    n_jobs : int, default=-1
        Threads. They never change the result, and nothing here is random.
    progress : bool, default=False

    Attributes
    ----------
    lexicon_ : Lexicon
        The corpus's opinion words: those it started from, and those that PolarityRank reached.
    models_ : dict
        The adaptation to each language of the corpus.

    Examples
    --------
    >>> reviews = ["Love it, works great.", "Broke after a week.", "It came in a box."]
    >>> SentimentAnalyzer().fit(reviews).predict(reviews).tolist()
    ['pos', 'neg', 'neu']
    """

    def __init__(
        self,
        lexicon: Mapping[str, float] | None = None,
        *,
        words: Mapping[str, float] | None = None,
        negators: WordList | None = None,
        language: str = "auto",
        n_jobs: int | None = -1,
        progress: bool = False,
    ) -> None:
        self.lexicon = lexicon
        self.words = words
        self.negators = negators
        self.language = language
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Texts, y: Iterable[object] | None = None) -> Self:
        """Adapt to texts. ``y`` may hold pos, neg and neu, or ratings, with None where unknown."""
        tokens = self._tokenize(X)
        if len(tokens) == 0:
            raise InputError("there are no texts to learn from")
        labels = np.full(len(tokens), np.nan) if y is None else read_labels(y, len(tokens))
        if len(classes := np.unique(np.sign(labels[~np.isnan(labels)]))) == 1:
            only = LABELS[int(classes[0]) + 1]
            raise InputError(f"the labels hold only one class, {only}: add others, or give none")

        self.negators_: list[str] = read_words(self.negators or [])
        reader, fixed = self._reader(), set(Lexicon(dict(self.words or {})))
        self.models_: dict[str, Adaptation] = {}
        lexicons = []
        with running("Learning sentiment", self.n_jobs, self.progress) as run, one_blas_thread():
            whole, quietly, done = reader.read(tokens), Run(run.threads), 0
            for language, rows in by_language(tokens):
                reading = whole.take(rows)
                lexicons.append(_induce(reading, reader.scores, quietly))
                run.report((done + len(rows) / 2) / len(tokens))
                self.models_[language] = adapt(reading, lexicons[-1], labels[rows], fixed, quietly)
                done += len(rows)
        self.lexicon_: Lexicon = join(lexicons)
        return self

    def fit_predict(self, X: Texts, y: Iterable[object] | None = None) -> NDArray[np.str_]:
        """Adapt to texts and label them, tokenizing only once."""
        tokens = self._tokenize(X)
        return self.fit(tokens, y).predict(tokens)

    def judge(self, X: Texts) -> Judgement:
        """Labels, scores and evidence in one pass. A text's results do not depend on its batch."""
        tokens = self._tokenize(X)
        labels, scores, parts = self._decide(tokens)
        evidence = Evidence.interleave(tokens, [(rows, part.evidence()) for rows, part in parts])
        return Judgement(labels, scores, evidence)

    def predict(self, X: Texts) -> NDArray[np.str_]:
        """For each text "pos" or "neg", as its score leans, or "neu" within the neutral band."""
        return self._decide(self._tokenize(X))[0]

    def decision_function(self, X: Texts) -> Floats:
        """A score from -1 to 1 for each text, with the sign of the sum of its contributions."""
        return self._decide(self._tokenize(X))[1]

    def _decide(
        self, tokens: Tokens
    ) -> tuple[NDArray[np.str_], Floats, list[tuple[Bounds, Weighing]]]:
        """Labels, scores, and what the scores of each language's rows are made of."""
        if not hasattr(self, "models_"):
            check_is_fitted(self)
        whole, parts = self._reader().read(tokens), []
        raw, called = np.zeros((2, len(tokens)))
        for language, rows in by_language(tokens):
            model, reading = self.models_.get(language) or Adaptation(), whole.take(rows)
            weighing = model.weigh(reading)
            raw[rows] = scores = weighing.scores()
            called[rows] = scores * ~model.is_neutral(reading, scores)
            parts.append((rows, weighing))
        return labels_of(called), np.tanh(raw / _SCORE_UNIT), parts

    def _tokenize(self, texts: Texts) -> Tokens:
        return Tokenizer(self.language).tokenize(texts, n_jobs=self.n_jobs, progress=self.progress)

    def _reader(self) -> Reader:
        return Reader.of(self.lexicon, self.words, self.negators_)


def _induce(reading: Reading, seeds: dict[str, float], run: Run) -> Lexicon:
    reading = reading.take(sample_rows(reading.tokens, _MOST_GRAPH_TOKENS))
    words = Words(term_counts(reading.tokens), seeds, ENOUGH_USES)
    if not words.values_of(seeds).any():
        return Lexicon({})
    graphs = Graphs(words, Occurrences(words, reading).count_links(run))
    return propagate(graphs, _GRAPHS, seeds, 0, run)
