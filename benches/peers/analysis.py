"""The whole analysis: against the usual libraries, on a small file and on huge ones."""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import simplemma
import tomotopy
from playwright.sync_api import sync_playwright
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score, normalized_mutual_info_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import doxa
from benches.corpora import column, data_folder
from benches.race import Entrant, Settings, race

GROUPS, SWEEPS, TOP_WORDS = 20, 200, 10


class _Outcome(NamedTuple):
    is_positive: np.ndarray
    topic_words: list[list[str]]
    clusters: np.ndarray


def pipeline(settings: Settings) -> None:
    """Both read a CSV file of texts and write their labels. doxa also writes its report."""
    texts = column("en-imdb")
    judge = _Judge(texts, np.array(column("en-imdb", "label")) == "pos")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "reviews.csv"
        pd.DataFrame({"review": texts}).to_csv(source, index=False)
        entrants = {
            "doxa": Entrant(lambda: _doxa(source, settings.threads), judge),
            "pandas + VADER + TfidfVectorizer + tomotopy + KMeans": Entrant(
                lambda: _peers(source, settings.threads), judge
            ),
        }
        race(f"The whole analysis of {len(texts):,} film reviews", entrants, settings)


def opening(settings: Settings) -> None:
    """How long Chromium takes to load and draw the report of all the film reviews."""
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = doxa.analyze(column("en-imdb"), n_jobs=settings.threads).write(scratch)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_report() -> int:
            page = browser.new_page()
            page.goto(report.as_uri())
            page.wait_for_selector("#trust")
            page.close()
            return report.stat().st_size

        entrant = Entrant(open_report, lambda size: f"{size / 1e6:.1f} MB")
        race("Opening the report of en-imdb", {"doxa": entrant}, settings)


def small(settings: Settings) -> None:
    """A file of 3,150 reviews, from a new process to the report."""
    source = data_folder() / "exports/amazon-alexa.tsv"
    with tempfile.TemporaryDirectory() as scratch:
        code = _analyzing(source, Path(scratch), settings.threads)
        entrants = {
            "doxa analyze": Entrant(lambda: _in_new_process(code), str),
            "import sklearn": Entrant(lambda: _in_new_process("import sklearn"), str),
        }
        race(f"{source.name} from file to report", entrants, settings)


def scale(settings: Settings) -> None:
    """The command's time and peak memory, each in a new process."""
    print(f"\n`doxa analyze` on reviews of about 50 words; {settings.threads} thread(s)\n")
    print("| Reviews | Input, MB | Seconds | Peak memory | report.html, MB |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for size in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch) / "reviews.csv"
            _made_reviews(size).to_csv(source, index=False)
            start = time.perf_counter()
            peak = _in_new_process(_analyzing(source, source.parent, settings.threads))
            seconds = time.perf_counter() - start
            sizes = [
                file.stat().st_size / 1e6 for file in (source, source.with_name("report.html"))
            ]
        print(f"| {size:,} | {sizes[0]:.0f} | {seconds:.1f} | {peak} | {sizes[1]:.0f} |")


def _doxa(source: Path, threads: int) -> _Outcome:
    result = doxa.analyze(source, n_jobs=threads)
    result.write(source.with_name("doxa"))
    subjects = result.model.subjects
    words = subjects.topics.top_words(subjects.topic_vocabulary, 3 * TOP_WORDS)
    rows = result.rows
    return _Outcome(rows["sentiment_score"] > 0, words, rows["cluster"].fillna(0).to_numpy(int))


def _peers(source: Path, threads: int) -> _Outcome:
    frame = pd.read_csv(source)
    texts = frame["review"].str.replace("<br />", " ")
    vader = SentimentIntensityAnalyzer()
    frame["sentiment"] = [vader.polarity_scores(text)["compound"] for text in texts]
    vectorizer = _tfidf()
    frame["cluster"] = KMeans(GROUPS, random_state=0).fit_predict(vectorizer.fit_transform(texts))
    model = tomotopy.LDAModel(k=GROUPS, min_df=5, seed=0)
    documents = list(map(vectorizer.build_analyzer(), texts))
    for document in documents:
        model.add_doc(document or ["none"])
    model.train(SWEEPS, workers=threads)
    frame["topic"] = [document.get_topic_dist().argmax() for document in model.docs]
    frame.to_csv(source.with_name("peers.csv"), index=False)
    words = [[word for word, _ in model.get_topic_words(k, 3 * TOP_WORDS)] for k in range(GROUPS)]
    return _Outcome(frame["sentiment"] > 0, words, frame["cluster"].to_numpy())


def _tfidf() -> TfidfVectorizer:
    return TfidfVectorizer(stop_words="english", min_df=5, sublinear_tf=True)


class _Judge:
    """Scores both sides by scikit-learn's tokens, and clusters in the peers' own vectors."""

    def __init__(self, texts: list[str], is_positive: np.ndarray) -> None:
        self.is_positive = is_positive
        vectorizer = _tfidf()
        self.vectors = vectorizer.fit_transform(text.replace("<br />", " ") for text in texts)
        # doxa's topics hold lemmas. A pair such as "film, films" would flatter the peers'.
        lemmas = CountVectorizer(analyzer=lambda word: [_lemma(word)])
        merge = lemmas.fit_transform(vectorizer.get_feature_names_out())
        self.holds = sparse.csc_array((self.vectors @ merge) > 0, dtype=float)
        self.columns = lemmas.vocabulary_

    def __call__(self, outcome: _Outcome) -> str:
        accuracy = balanced_accuracy_score(self.is_positive, outcome.is_positive)
        coherence = np.mean([self._npmi(words) for words in outcome.topic_words])
        sums = [self.vectors[outcome.clusters == cluster].sum(axis=0) for cluster in range(GROUPS)]
        cohesion = sum(map(np.linalg.norm, sums)) / len(outcome.clusters)
        agreement = normalized_mutual_info_score(self.is_positive, outcome.clusters)
        return (
            f"sentiment {accuracy:.1%}; topic NPMI {coherence:.3f}; "
            f"cluster cosine {cohesion:.4f}, NMI {agreement:.3f}"
        )

    def _npmi(self, words: list[str]) -> float:
        """Over the reviews that hold each pair of a topic's first ten lemmas."""
        known = [self.columns[w] for w in dict.fromkeys(map(_lemma, words)) if w in self.columns]
        holds = self.holds[:, known[:TOP_WORDS]]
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


def _analyzing(source: Path, out: Path, threads: int) -> str:
    arguments = ["analyze", str(source), "--out", str(out), "--jobs", str(threads)]
    return f"from doxa.cli import main; assert main({arguments!r}) == 0"


def _in_new_process(code: str) -> str:
    """Run Python code, and return its peak memory as Linux counts it."""
    command = [sys.executable, "-c", f"{code}; print(open('/proc/self/status').read())"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", printed)
    return f"{int(kilobytes) * 1024 / 1e9:.2f} GB"
