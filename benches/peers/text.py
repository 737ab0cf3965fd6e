"""Counting words from raw text."""

import logging
import multiprocessing
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from scipy.sparse import vstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from benches.corpora import column
from benches.race import Entrant, Settings, race
from doxa import Vectorizer


def _shape(matrix: Any) -> str:
    return f"{matrix.shape[1]:,} columns, {matrix.nnz:,} entries"


def _english(longest: int, threads: int) -> dict[str, Callable[[list[str]], Any]]:
    ngram_range = (1, longest)
    return {
        "doxa": lambda texts: Vectorizer(ngram_range=ngram_range, n_jobs=threads).fit_transform(
            texts
        ),
        "CountVectorizer": lambda texts: CountVectorizer(ngram_range=ngram_range).fit_transform(
            texts
        ),
    }


def _race(
    title: str, jobs: dict[str, Callable[[list[str]], Any]], corpus: str, settings: Settings
) -> None:
    texts = column(corpus)
    entrants = {name: Entrant(partial(job, texts), _shape) for name, job in jobs.items()}
    race(f"{title}, {corpus}", entrants, settings)


def words(settings: Settings) -> None:
    _race("Counting words", _english(1, settings.threads), "en-imdb", settings)


def bigrams(settings: Settings) -> None:
    _race("Counting words and bigrams", _english(2, settings.threads), "en-imdb", settings)


def chinese(settings: Settings) -> None:
    import jieba

    jieba.setLogLevel(logging.ERROR)
    jobs = {
        "doxa": Vectorizer(n_jobs=settings.threads).fit_transform,
        "jieba + CountVectorizer": CountVectorizer(
            tokenizer=jieba.lcut, token_pattern=None
        ).fit_transform,
    }
    for job in jobs.values():
        job(["先载入词典"])
    _race("Counting words", jobs, "zh-shopping", settings)


def korean(settings: Settings) -> None:
    """Kiwi alone, which counts nothing, is the floor."""
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=settings.threads, load_multi_dict=False)
    texts = column("ko-movies", sample=5000)
    entrants = {
        "doxa": Entrant(partial(Vectorizer(n_jobs=settings.threads).fit_transform, texts), _shape),
        "Kiwi alone": Entrant(
            lambda: list(kiwi.tokenize(texts, normalize_coda=True)), lambda _: "no matrix"
        ),
    }
    for entrant in entrants.values():
        entrant.run()
    race("Counting words, 5,000 of ko-movies", entrants, settings)


def small(settings: Settings) -> None:
    texts = column("en-tweets", sample=3000)
    vectorizers = {
        "doxa": Vectorizer(weighting="tfidf", n_jobs=settings.threads),
        "TfidfVectorizer": TfidfVectorizer(),
    }
    entrants = {
        name: Entrant(partial(vectorizer.fit_transform, texts[:300]), _shape)
        for name, vectorizer in vectorizers.items()
    }
    race("TF-IDF of 300 tweets", entrants, settings)

    # Each repeat gets new texts, since doxa remembers the words of recent short ones.
    def one_by_one(vectorizer: Any, unseen: Iterator[str]) -> list[Any]:
        return [vectorizer.transform([text]) for text in islice(unseen, 300)]

    entrants = {
        name: Entrant(
            partial(one_by_one, vectorizer, cycle(texts[300:])), lambda rows: _shape(vstack(rows))
        )
        for name, vectorizer in vectorizers.items()
    }
    race("TF-IDF of 300 tweets, one a call", entrants, settings)


def _megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _peak(name: str, longest: int, threads: int) -> float:
    texts = column("en-imdb")
    before = _megabytes("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")
    _english(longest, threads)[name](texts)
    return _megabytes("VmHWM") - before


def memory(settings: Settings) -> None:
    """The rise in resident memory, each job in a new process. Linux only."""
    print(f"\nPeak memory above the loaded texts, en-imdb; {settings.threads} thread(s)\n")
    print("| Library | Longest n-gram | MB |\n| --- | ---: | ---: |")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for longest in (1, 2):
            for name in _english(longest, settings.threads):
                peak = pool.apply(_peak, (name, longest, settings.threads))
                print(f"| {name} | {longest} | {peak:.0f} |", flush=True)
