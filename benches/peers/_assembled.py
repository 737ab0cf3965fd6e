"""What people assemble from general libraries in place of doxa, with the fastest for each language.

Each library is imported where it is used, so that a script pays only for those that it needs.
"""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benches.corpora import gold_lexicon
from benches.segmenters import kiwi

_SWEEPS = 200
#: A word, its offsets, and whether it is a noun.
Word = tuple[str, int, int, bool]
#: A row, the offsets of a term in it, and "pos", "neg" or "neu".
Mention = tuple[int, int, int, str]

_ENGLISH_WORD = re.compile(r"\w+(?:['-]\w+)*|\S")
_CONTENT = ("NN", "VV", "VA", "XR", "MA")


class Outcome(NamedTuple):
    scores: np.ndarray
    topic_words: list[list[str]]
    clusters: np.ndarray


def analyze(source: Path, language: str, n_groups: int, threads: int) -> Outcome:
    """Read a CSV file, and write each text's sentiment, topic and cluster beside it."""
    import tomotopy
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    frame = pd.read_csv(source, keep_default_na=False, dtype=str)
    texts = frame["text"].str.replace("<br />", " ").tolist()
    if language == "en":
        documents = list(map(TfidfVectorizer(stop_words="english").build_analyzer(), texts))
        frame["sentiment"] = list(map(vader_scorer(), texts))
    else:
        documents = list(words_of(texts, language, threads))
        frame["sentiment"] = [_vote(document, language) for document in documents]
    if language == "zh":
        # In place of a stop list.
        documents = [[word for word in document if len(word) > 1] for document in documents]
    documents = [document or ["none"] for document in documents]
    least = 1 if len(texts) < 200 else 2 if len(texts) < 5000 else 5
    vectorizer = TfidfVectorizer(analyzer=list, min_df=least, sublinear_tf=True)
    vectors = vectorizer.fit_transform(documents)
    frame["cluster"] = KMeans(n_groups, random_state=0).fit_predict(vectors)
    model = tomotopy.LDAModel(k=n_groups, min_df=least, seed=0)
    for document in documents:
        model.add_doc(document)
    # It warns that its threads make the result vary.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        model.train(_SWEEPS, workers=threads)
    frame["topic"] = [document.get_topic_dist().argmax() for document in model.docs]
    frame.to_csv(source.with_name("peers.csv"), index=False)
    words = [[word for word, _ in model.get_topic_words(k, 30)] for k in range(n_groups)]
    return Outcome(frame["sentiment"].to_numpy(), words, frame["cluster"].to_numpy())


def words_of(texts: list[str], language: str, threads: int) -> Iterator[list[str]]:
    """The content words of Chinese or Korean texts."""
    if language == "zh":
        import rjieba

        return ([word for word in rjieba.cut(text) if word.isalpha()] for text in texts)
    analyses = kiwi(threads).tokenize(texts)
    return ([token.lemma for token in tokens if token.tag[:2] in _CONTENT] for tokens in analyses)


def noun_runs(texts: list[str], language: str) -> list[Mention]:
    """Every run of nouns, with the polarity of its text."""
    mentions = []
    for row, words in enumerate(_tagged(texts, language)):
        spellings = (word[0] for word in words)
        score = vader_scorer()(texts[row]) if language == "en" else _vote(spellings, language)
        polarity = "pos" if score > 0 else "neg" if score < 0 else "neu"
        runs = (list(run) for is_noun, run in groupby(words, key=lambda word: word[3]) if is_noun)
        mentions += [(row, run[0][1], run[-1][2], polarity) for run in runs]
    return mentions


def _tagged(texts: list[str], language: str) -> Iterable[list[Word]]:
    if language == "ko":
        analyses = kiwi().tokenize(texts)
        return ([(t.lemma, t.start, t.end, t.tag[:2] == "NN") for t in own] for own in analyses)
    return map(_tag_english if language == "en" else _tag_chinese, texts)


def _tag_english(text: str) -> list[Word]:
    from textblob.en import tag

    words = list(_ENGLISH_WORD.finditer(text))
    tags = tag(" ".join(word[0] for word in words), tokenize=False) if words else []
    return [(w[0], *w.span(), name[:2] == "NN") for w, (_, name) in zip(words, tags, strict=True)]


def _tag_chinese(text: str) -> list[Word]:
    import rjieba

    words, start = [], 0
    for word, name in rjieba.tag(text):
        words.append((word, start, start := start + len(word), name[:1] == "n"))
    return words


@cache
def vader_scorer() -> Callable[[str], float]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()
    return lambda text: vader.polarity_scores(text)["compound"]


def _vote(words: Iterable[str], language: str) -> float:
    scores = gold_lexicon(language)
    return sum(scores.get(word, 0) for word in words)
