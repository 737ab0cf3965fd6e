"""The whole analysis: against the usual libraries, from one review to a million."""

import random
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import simplemma
from playwright.sync_api import sync_playwright
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score, normalized_mutual_info_score

import doxa
from benches.corpora import column, data_folder
from benches.pages import Row, duration
from benches.peers import _assembled
from benches.peers._assembled import Outcome
from benches.processes import in_new_process, peak_megabytes, run_doxa, run_script
from benches.race import race
from benches.samples import SMALL, Batch, Sample
from benches.segmenters import import_floor
from benches.sweep import ratio, versus
from doxa.analysis.subjects import usual_count

_THREADS, _TOP_WORDS = 2, 10
_PEERS = {"en": "VADER", "zh": "rjieba + NTUSD", "ko": "Kiwi + KNU"}
_SHORT = ("en-tweets", "zh-shopping", "ko-movies")
_LARGE = [
    Sample("en-reuters"),
    Sample("en-tweets"),
    Sample("zh-hotel"),
    Sample("ko-movies", 10_000),
]
_SCRIPT = """
import sys, pathlib
from benches.peers._assembled import analyze
analyze(pathlib.Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
"""


def pipeline() -> Iterator[Row]:
    reviews = Sample("en-imdb").first()
    judge = _Judge(reviews.texts, np.array(reviews.column("label")) == "pos")
    with TemporaryDirectory() as scratch:
        _warm_up(Path(scratch), "en-tweets")
        source = reviews.write_csv(Path(scratch) / "reviews.csv")
        entrants = {
            "doxa": partial(_analyze, source),
            "pandas, VADER, TfidfVectorizer, tomotopy and KMeans": partial(
                _assembled.analyze, source, "en", usual_count(len(reviews.texts)), _THREADS
            ),
        }
        finishes = race(entrants, _THREADS)
    for name, finish in finishes.items():
        lead = "" if name == "doxa" else ratio(finishes["doxa"].seconds, finish.seconds)
        timing = {"Tools": name, "Time": duration(finish.seconds), "Ratio": lead}
        yield timing | judge(finish.result)


def calls() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        _warm_up(Path(scratch), "en-restaurants", "zh-treebank", "ko-treebank")
        for sample in [*(Sample(corpus, 1) for corpus in _SHORT), *SMALL, *_LARGE]:
            yield _race_calls(sample, Path(scratch) / "reviews.csv")


def commands() -> Iterator[Row]:
    few = [Sample("en-tweets", 1), *(Sample(corpus, 300) for corpus in ("en-imdb", *_SHORT[1:]))]
    for sample in [*few, *_LARGE[1:]]:
        batch, language = sample.first(), sample.language
        with TemporaryDirectory() as scratch:
            source = batch.write_csv(Path(scratch) / "reviews.csv")
            options = source, language, usual_count(len(batch.texts)), _THREADS
            yield versus(
                str(sample),
                partial(_run_command, source, scratch),
                {_PEERS[language]: partial(run_script, _SCRIPT, *options, threads=_THREADS)},
                floor=import_floor(language),
            )


def small() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        source = data_folder() / "exports/amazon-alexa.tsv"
        entrants = {
            "`import sklearn`": partial(run_script, "import sklearn", threads=_THREADS),
            f"`doxa analyze {source.name}`": partial(_run_command, source, scratch),
        }
        finishes = race(entrants, patience=12)
    for name, finish in finishes.items():
        multiple = finish.seconds / finishes["`import sklearn`"].seconds
        time = {"Time": duration(finish.seconds), "Times the first": f"{multiple:.1f}"}
        yield {"New process": name, **time, "Runs": finish.rounds}


def scale() -> Iterator[Row]:
    for size in (100_000, 1_000_000):
        with TemporaryDirectory() as scratch:
            source, report = Path(scratch) / "reviews.csv", Path(scratch) / "report.html"
            _made_reviews(size).to_csv(source, index=False)
            seconds, peak = in_new_process(_time_and_peak, source)
            yield {
                "Reviews": f"{size:,}",
                "Input": f"{source.stat().st_size / 1e6:.0f} MB",
                "Time": duration(seconds),
                "Peak memory": f"{peak / 1e3:.2f} GB",
                "report.html": f"{report.stat().st_size / 1e6:.0f} MB",
                "Opens in": duration(_time_to_open(report)),
            }


def _analyze(source: Path) -> Outcome:
    result = doxa.analyze(source, n_jobs=_THREADS)
    result.write(source.with_name("doxa"))
    subjects, rows = result.model.subjects, result.rows
    words = subjects.topics.top_words(subjects.topic_vocabulary, 3 * _TOP_WORDS) if subjects else []
    return Outcome(
        rows["sentiment_score"].to_numpy(), words, rows["cluster"].to_numpy(int, na_value=0)
    )


def _warm_up(scratch: Path, *corpora: str) -> None:
    for sample in (Sample(corpus, 20) for corpus in corpora):
        source = sample.first().write_csv(scratch / "reviews.csv")
        _analyze(source)
        _assembled.analyze(source, sample.language, 2, _THREADS)


def _race_calls(sample: Sample, source: Path) -> Row:
    """Each side's time includes saving the batch, which is slight beside the rest."""

    def theirs(batch: Batch) -> Outcome:
        n_groups = usual_count(len(batch.texts))
        return _assembled.analyze(batch.write_csv(source), sample.language, n_groups, _THREADS)

    def kiwi(batch: Batch) -> object:
        return list(_assembled.words_of(batch.texts, "ko", _THREADS))

    is_labelled = sample.size != 1 and "label" in sample.first().rows[0]
    return versus(
        sample,
        lambda batch: _analyze(batch.write_csv(source)),
        {_PEERS[sample.language]: theirs},
        floor=("Kiwi", kiwi) if sample.language == "ko" else None,
        quality=_accuracy if is_labelled else None,
        threads=_THREADS,
        patience=1.5,
    )


def _accuracy(outcome: Outcome, batch: Batch) -> str:
    labels = np.array(batch.column("label"))
    is_polar = labels != "neu"
    return f"{balanced_accuracy_score(labels[is_polar] == 'pos', outcome.scores[is_polar] > 0):.0%}"


def _run_command(source: Path, out: str) -> str:
    return run_doxa("analyze", source, "--out", out, "--jobs", _THREADS, threads=_THREADS)


def _time_and_peak(source: Path) -> tuple[float, float]:
    job = {"doxa": lambda: doxa.analyze(source, n_jobs=_THREADS).write(source.parent)}
    return race(job, _THREADS, patience=0)["doxa"].seconds, peak_megabytes()


def _time_to_open(report: Path) -> float:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_report() -> None:
            with browser.new_page() as page:
                page.goto(report.as_uri(), timeout=0)
                page.wait_for_selector("#trust", timeout=0)

        return race({"Chromium": open_report})["Chromium"].seconds


class _Judge:
    """Scores both sides by scikit-learn's tokens, and clusters in the peers' own vectors."""

    def __init__(self, texts: list[str], is_positive: np.ndarray) -> None:
        self.is_positive = is_positive
        vectorizer = TfidfVectorizer(stop_words="english", min_df=5, sublinear_tf=True)
        self.vectors = vectorizer.fit_transform(text.replace("<br />", " ") for text in texts)
        # doxa's topics hold lemmas. A pair such as "film, films" would flatter the peers'.
        lemmas = CountVectorizer(analyzer=lambda word: [_lemma(word)])
        merge = lemmas.fit_transform(vectorizer.get_feature_names_out())
        self.holds = sparse.csc_array((self.vectors @ merge) > 0, dtype=float)
        self.columns = lemmas.vocabulary_

    def __call__(self, outcome: Outcome) -> Row:
        accuracy = balanced_accuracy_score(self.is_positive, outcome.scores > 0)
        coherence = np.mean([self._npmi(words) for words in outcome.topic_words])
        sums = [self.vectors[outcome.clusters == k].sum(axis=0) for k in set(outcome.clusters)]
        cohesion = sum(map(np.linalg.norm, sums)) / len(outcome.clusters)
        agreement = normalized_mutual_info_score(self.is_positive, outcome.clusters)
        return {
            "Sentiment": f"{accuracy:.1%}",
            "Topic NPMI": f"{coherence:.3f}",
            "Cluster cosine": f"{cohesion:.4f}",
            "Cluster NMI": f"{agreement:.3f}",
        }

    def _npmi(self, words: list[str]) -> float:
        """Over the reviews that hold each pair of a topic's first ten lemmas."""
        known = [self.columns[w] for w in dict.fromkeys(map(_lemma, words)) if w in self.columns]
        holds = self.holds[:, known[:_TOP_WORDS]]
        both = (holds.T @ holds).toarray() / holds.shape[0] + 1e-12
        pairs = np.triu_indices(len(both), 1)
        lift = (both / np.outer(both.diagonal(), both.diagonal()))[pairs]
        return float(np.mean(np.log(lift) / -np.log(both[pairs])))


def _lemma(word: str) -> str:
    return simplemma.lemmatize(word, "en").lower()


def _made_reviews(size: int) -> pd.DataFrame:
    """Each joins two sentences of film reviews with one rating, and gets a product and a date."""
    rng, sentences = random.Random(0), {}
    for text, rating in zip(column("en-imdb"), column("en-imdb", "rating"), strict=True):
        sentences.setdefault(rating, []).extend(re.split(r"(?<=[.!?]) +(?=[A-Z])", text))
    ratings = rng.choices(list(sentences), k=size)
    days = pd.date_range("2024-01-01", "2025-12-31").strftime("%Y-%m-%d").tolist()
    return pd.DataFrame(
        {
            "review": [" ".join(rng.choices(sentences[rating], k=2)) for rating in ratings],
            "rating": ratings,
            "product": rng.choices([f"Title {number}" for number in range(50)], k=size),
            "date": rng.choices(days, k=size),
        }
    )
