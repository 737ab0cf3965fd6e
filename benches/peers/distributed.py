"""Dask workers beside one machine. For ``--threads N``, the cluster has N one-thread workers."""

import os
import subprocess
import sys
import tempfile
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import vstack

from benches.corpora import column
from benches.race import Entrant, Settings, race
from doxa import LDA, KMeans, Vectorizer
from doxa.distributed import Shards, connect, fit

_TOKENS, _SWEEPS = 20_000_000, 50
_WORKER_MEMORY = 800_000_000


@cache
def _counts() -> Any:
    """Two corpora, repeated until they hold enough tokens, and shuffled."""
    texts = column("en-imdb") + column("en-newsgroups")
    once = Vectorizer(stop_words="auto", min_df=5).fit_transform(texts)
    counts = vstack([once] * (_TOKENS // once.sum() + 1), format="csr")
    counts = counts[np.random.default_rng(0).permutation(counts.shape[0])]
    return counts[: np.searchsorted(np.cumsum(counts.sum(axis=1)), _TOKENS) + 1]


def _shards(matrix: Any, n_shards: int) -> Shards:
    return Shards.of(
        matrix[rows] for rows in np.array_split(range(matrix.shape[0]), n_shards)
    ).persist()


def _likelihood(model: Any) -> str:
    return f"ln p(w,z) {model.log_likelihood_:.4f}"


def _tomotopy(counts: Any, n_topics: int, threads: int) -> Entrant:
    """Its documents are loaded and its chain is started off the clock, once: use one repeat."""
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, alpha=0.1, eta=0.01, seed=0)
    model.optim_interval = 0
    words = np.arange(counts.shape[1]).astype(str).astype(object)
    for first, stop in pairwise(counts.indptr):
        if stop > first:
            model.add_doc(
                words[counts.indices[first:stop].repeat(counts.data[first:stop])].tolist()
            )
    model.train(0, workers=threads)
    train = partial(model.train, _SWEEPS, workers=threads)
    return Entrant(train, lambda _: f"ln p(w,z) {model.ll_per_word:.4f}")


def _bytes_sent(client: Any) -> int:
    return sum(client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values())


def gibbs(settings: Settings) -> None:
    counts, threads = _counts(), settings.threads
    with connect(workers=threads) as client:
        shards = _shards(counts, threads)
        fit(LDA(2, n_iter=1), shards)  # The workers import doxa and receive their shards.
        for n_topics in (20, 100):
            model, before = (
                partial(LDA, n_topics, n_iter=_SWEEPS, n_jobs=threads),
                _bytes_sent(client),
            )
            entrants = {
                "doxa on Dask": Entrant(lambda model=model: fit(model(), shards), _likelihood),
                "doxa on threads": Entrant(lambda model=model: model().fit(counts), _likelihood),
                "tomotopy": _tomotopy(counts, n_topics, threads),
            }
            title = f"{_SWEEPS} sweeps of {counts.sum():,} tokens, {counts.shape[1]:,} words"
            race(f"{title}, K = {n_topics}", entrants, settings)
            sent = (_bytes_sent(client) - before) / (_SWEEPS * settings.repeats * threads)
            print(f"\nEach worker sent {sent / 1e6:.2f} MB a round.")


def agreement(settings: Settings) -> None:
    texts = column("en-newsgroups")
    words = partial(Vectorizer, stop_words="auto", min_df=5)
    weights = words(weighting="tfidf", sublinear_tf=True).fit_transform(texts + column("en-imdb"))
    jobs = {
        "log_likelihood_": (partial(LDA, 20, n_iter=300), words().fit_transform(texts)),
        "inertia_": (partial(KMeans, 20), weights),
    }
    print(
        "\n| Model | Shards | Objective | Worse by | Rounds |\n| --- | ---: | ---: | ---: | ---: |"
    )
    with connect(workers=settings.threads):
        for measure, (model, matrix) in jobs.items():
            local = model(n_jobs=settings.threads).fit(matrix)
            for n_shards in ("none", 2, 32):
                fitted = local if n_shards == "none" else fit(model(), _shards(matrix, n_shards))
                value, name = getattr(fitted, measure), type(fitted).__name__
                gap = value / getattr(local, measure) - 1
                print(
                    f"| {name} | {n_shards} | {value:.6g} | {gap:.2%} | {fitted.n_iter_} |",
                    flush=True,
                )


_ANALYZE = """
import sys
from benches.peers.distributed import _peak
from doxa.distributed import analyze, connect
with connect(workers=int(sys.argv[2]), memory=int(sys.argv[3])) as client:
    summary = analyze(f"{sys.argv[1]}/*.parquet", f"{sys.argv[1]}/out", n_jobs=1)
    print(_peak(), max(client.run(_peak).values()), summary.opening[-2], sep=" | ")
"""
_PREDICT = """
import sys
from benches.peers.distributed import _peak
from doxa.cli import main
main(["predict", "sentiment", sys.argv[1], "--out", f"{sys.argv[1]}.csv", "--jobs", sys.argv[2]])
print(_peak())
"""


def _peak() -> int:
    """This process's most memory so far, in MB, on Linux."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 // 10**6


def _python(script: str, *arguments: object) -> str:
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def _reviews(copy: int) -> pd.DataFrame:
    """en-imdb, with a group that keeps one copy from being duplicates of another."""
    reviews = {"text": column("en-imdb"), "rating": column("en-imdb", "rating")}
    return pd.DataFrame(reviews | {"product": f"Film {copy}"})


def memory(settings: Settings) -> None:
    size, limit = sum(len(text.encode()) for text in column("en-imdb")), _WORKER_MEMORY
    print(f"\nanalyze on {settings.threads} worker(s) of {limit // 10**6} MB each\n")
    print("| MB of text | Client's peak | A worker's peak | Rows |\n| ---: | ---: | ---: | --- |")
    for copies in (settings.threads * limit // size + 1, 1):
        with tempfile.TemporaryDirectory() as folder:
            for copy in range(copies):
                _reviews(copy).to_parquet(Path(folder, f"{copy}.parquet"))
            figures = _python(_ANALYZE, folder, settings.threads, limit)
            print(f"| {copies * size // 10**6} | {figures} |", flush=True)


def predict(settings: Settings) -> None:
    print(f"\ndoxa predict sentiment; {settings.threads} thread(s)\n")
    print("| MB of CSV | Peak MB | CPU seconds |\n| ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 8):
            path = Path(folder, f"{copies}.csv")
            for copy in range(copies):
                _reviews(copy).to_csv(path, mode="a", header=not copy, index=False)
            before = sum(os.times()[2:4])
            peak = _python(_PREDICT, path, settings.threads)
            seconds = sum(os.times()[2:4]) - before
            print(f"| {path.stat().st_size // 10**6} | {peak} | {seconds:.1f} |", flush=True)
