"""Two one-thread Dask workers beside one machine, and memory as the input grows."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import vstack

from benches.corpora import column
from benches.pages import Row, duration
from benches.processes import in_new_process, peak_megabytes
from benches.race import race
from doxa import LDA, KMeans, Vectorizer
from doxa.cli import main
from doxa.distributed import Shards, analyze, connect, fit

_WORKERS, _WORKER_MEMORY = 2, "800MB"
_TOKENS, _SWEEPS = 20_000_000, 50
# The estimate's assumptions, which the page explains.
_TOKENS_A_WORKER, _MESSAGES_IN_TURN, _BYTES_A_CELL, _BYTES_A_SECOND = 1e8, 36, 8, 1.25e9


def gibbs() -> Iterator[Row]:
    counts = _many_counts()
    with connect(workers=_WORKERS) as client:
        shards = _shards(counts, _WORKERS)
        fit(LDA(2, n_iter=1), shards)  # The workers import doxa and receive their shards.
        for n_topics in (20, 100):
            model = partial(LDA, n_topics, n_iter=_SWEEPS, n_jobs=_WORKERS)
            jobs = {"dask": partial(fit, model(), shards), "threads": partial(model().fit, counts)}
            before = _bytes_sent(client)
            dask, threads = finishes = race(jobs, _WORKERS).values()
            sent = (_bytes_sent(client) - before) / (_SWEEPS * dask.rounds * _WORKERS)
            sampling = dask.seconds / _SWEEPS * _TOKENS_A_WORKER / (_TOKENS / _WORKERS)
            traffic = _MESSAGES_IN_TURN * counts.shape[1] * n_topics * _BYTES_A_CELL
            yield {
                "K": n_topics,
                "Two workers": duration(dask.seconds),
                "Two threads": duration(threads.seconds),
                "Share of the speed": f"{threads.seconds / dask.seconds:.0%}",
                "ln p(w,z)": " / ".join(f"{own.result.log_likelihood_:.3f}" for own in finishes),
                "A round": duration(dask.seconds / _SWEEPS),
                "Each worker sends": f"{sent / 1e6:.1f} MB",
                "Estimate": duration(sampling + traffic / _BYTES_A_SECOND),
            }


def _many_counts() -> Any:
    """Two corpora, repeated until they hold enough tokens, and shuffled."""
    texts = column("en-imdb") + column("en-newsgroups")
    once = Vectorizer(stop_words="auto", min_df=5).fit_transform(texts)
    counts = vstack([once] * (_TOKENS // once.sum() + 1), format="csr")
    counts = counts[np.random.default_rng(0).permutation(counts.shape[0])]
    return counts[: np.searchsorted(np.cumsum(counts.sum(axis=1)), _TOKENS) + 1]


def _shards(matrix: Any, n_shards: int) -> Shards:
    parts = np.array_split(range(matrix.shape[0]), n_shards)
    return Shards.of(matrix[rows] for rows in parts).persist()


def _bytes_sent(client: Any) -> int:
    return sum(client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values())


def agreement() -> Iterator[Row]:
    texts = column("en-newsgroups")
    words = partial(Vectorizer, stop_words="auto", min_df=5)
    weights = words(weighting="tfidf", sublinear_tf=True).fit_transform(texts)
    jobs = {
        "log_likelihood_": (partial(LDA, 20, n_iter=300), words().fit_transform(texts)),
        "inertia_": (partial(KMeans, 20), weights),
    }
    with connect(workers=_WORKERS):
        for objective, (model, matrix) in jobs.items():
            local = getattr(model().fit(matrix), objective)
            row: Row = {"Objective": f"`{model.func.__name__}.{objective}`"}
            row["One machine"] = f"{local:,.5g}"
            for n_shards in (2, 32):
                found = getattr(fit(model(), _shards(matrix, n_shards)), objective)
                row[f"Worse by, in {n_shards} shards"] = f"{found / local - 1:.2%}"
            yield row


def memory() -> Iterator[Row]:
    reviews = pd.DataFrame({"text": column("en-imdb"), "rating": column("en-imdb", "rating")})
    size = sum(len(text.encode()) for text in reviews["text"])
    for copies in (1, 3):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for copy in range(copies):
                # The product keeps one copy from being duplicates of another.
                part = reviews.assign(product=f"Film {copy}")
                part.to_parquet(folder / f"{copy}.parquet")
                part.to_csv(folder / "all.csv", mode="a", header=not copy, index=False)
            peaks = in_new_process(_predict, folder), *in_new_process(_analyze, folder)
        names = "`doxa predict sentiment`", "`analyze`, the client", "`analyze`, a worker"
        yield {"Rows": f"{copies * len(reviews):,}", "Text": f"{copies * size / 1e6:.0f} MB"} | {
            name: f"{peak:.0f} MB" for name, peak in zip(names, peaks, strict=True)
        }


def _predict(folder: Path) -> float:
    if main(["predict", "sentiment", str(folder / "all.csv"), "--out", str(folder / "out.csv")]):
        raise RuntimeError("doxa predict failed")
    return peak_megabytes()


def _analyze(folder: Path) -> tuple[float, float]:
    with connect(workers=_WORKERS, memory=_WORKER_MEMORY) as client:
        analyze(folder / "*.parquet", folder / "out")
        return peak_megabytes(), max(client.run(peak_megabytes).values())
