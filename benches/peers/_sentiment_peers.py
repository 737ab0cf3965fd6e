"""What people would write in place of doxa's sentiment, from VADER, scikit-learn and gensim."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from benches.peers._assembled import vader_scorer
from benches.polarity import seeds_of
from benches.segmenters import kiwi
from doxa.text.lexicon import builtin_scores

_ENGLISH_WORD = re.compile(r"[\w']+")


def split(texts: list[str], language: str) -> list[list[str]]:
    """The words of each text, by the quickest splitter for its language."""
    if language == "zh":
        import rjieba

        return list(map(rjieba.cut, texts))
    if language == "ko":
        analyses = kiwi().tokenize(texts, normalize_coda=True)
        return [[token.lemma for token in tokens] for tokens in analyses]
    return [_ENGLISH_WORD.findall(text.lower()) for text in texts]


def vader(texts: list[str]) -> np.ndarray:
    return np.array(list(map(vader_scorer(), texts)))


def textblob(texts: list[str]) -> np.ndarray:
    from textblob.en import sentiment

    return np.array([sentiment(text)[0] for text in texts])


def snownlp(texts: list[str]) -> np.ndarray:
    from snownlp.sentiment import classify

    return np.array([classify(text) - 0.5 for text in texts])


def textblob_words(texts: list[str]) -> pd.DataFrame:
    """The words behind TextBlob's scores, as a table like doxa's. It has no offsets."""
    from textblob.en import sentiment

    lines = [
        (row, " ".join(words), polarity)
        for row, text in enumerate(texts)
        for words, polarity, *_ in sentiment(text).assessments
    ]
    return pd.DataFrame(lines, columns=["row", "text", "contribution"])


class SelfTrained:
    """Naive Bayes on words and pairs, taught by VADER or, outside English, by doxa's word list."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._counter = CountVectorizer(analyzer=_with_pairs, binary=True, min_df=3)
        self._model = MultinomialNB(fit_prior=False)

    def fit_score(self, texts: list[str]) -> np.ndarray:
        words, known = split(texts, self._language), builtin_scores()
        if self._language == "en":
            votes = vader(texts)
        else:
            votes = np.array([sum(known.get(word, 0) for word in own) for own in words])
        counts = self._counter.fit_transform(words)
        self._model.fit(counts, votes > 0, sample_weight=votes != 0)
        return self._model.predict_proba(counts)[:, -1] - 0.5

    def score(self, texts: list[str]) -> np.ndarray:
        counts = self._counter.transform(split(texts, self._language))
        return self._model.predict_proba(counts)[:, -1] - 0.5


def _with_pairs(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def pmi_lexicon(texts: list[str], language: str) -> dict[str, float]:
    """The log-ratio of how often each word shares a text with the seeds of each pole."""
    counter = CountVectorizer(analyzer=list, binary=True)
    counts = counter.fit_transform(split(texts, language))
    positive, negative = (
        counts[:, [counter.vocabulary_[seed] for seed in seeds]].sum(axis=1).A1 @ counts + 1
        for seeds in _known_seeds(language, counter.vocabulary_.__contains__)
    )
    ratios = np.log(positive / positive.sum() * negative.sum() / negative)
    return dict(zip(counter.get_feature_names_out(), ratios.tolist(), strict=True))


def word2vec_lexicon(texts: list[str], language: str) -> dict[str, float]:
    """How much nearer each word's vector is to the positive seeds than to the negative ones."""
    from gensim.models import Word2Vec

    vectors = Word2Vec(split(texts, language), min_count=2, workers=1, seed=0).wv
    positive, negative = _known_seeds(language, vectors.has_index_for)
    leans = vectors.most_similar(positive, negative, topn=None)
    return dict(zip(vectors.index_to_key, leans.tolist(), strict=True))


def _known_seeds(language: str, is_known: Callable[[str], bool]) -> Iterable[list[str]]:
    return [list(filter(is_known, seeds)) for seeds in seeds_of(language)]
