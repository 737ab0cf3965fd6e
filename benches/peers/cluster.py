"""k-means and bisection beside their peers, from matrices, texts and files."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn import cluster
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from benches.corpora import column
from benches.pages import Row
from benches.peers._pipelines import ANY_WORD
from benches.processes import run_doxa, run_script
from benches.samples import SINGLE, SMALL, WHOLE, Batch, Sample
from benches.segmenters import import_floor, segmented, segmenter_floor
from benches.sweep import Job, versus
from doxa import ClusterVectorizer, KMeans, RepeatedBisection, Vectorizer
from doxa.metrics import cluster_f1

_SEEDS = 5
_PATIENCE = 1.0

_SCRIPT = """
import sys, pandas as pd
from sklearn.cluster import BisectingKMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from benches.segmenters import segmented
table, out, language = sys.argv[1:]
frame = pd.read_csv(table, keep_default_na=False)
texts = segmented(frame["text"].tolist(), language)
words = {"stop_words": "english"} if language == "en" else {"token_pattern": r"\\w+"}
X = TfidfVectorizer(sublinear_tf=True, min_df=2, **words).fit_transform(texts)
frame.assign(cluster=BisectingKMeans(10, random_state=0).fit_predict(X)).to_csv(out)
"""


def _tfidf() -> Vectorizer:
    return Vectorizer(weighting="tfidf", sublinear_tf=True, stop_words="auto", min_df=5)


@cache
def _newsgroups() -> Any:
    return _tfidf().fit_transform(column("en-newsgroups"))


def _agreement(truth: list[str], labels: Any) -> str:
    return f"{normalized_mutual_info_score(truth, labels):.3f}"


def _matrix_row(X: Any, ours: Any, peers: Mapping[str, Job], threads: int = 1) -> Row:
    name = f"`{type(ours).__name__}({ours.n_clusters})`, {ours.metric}"
    row = versus(
        name,
        partial(ours.set_params(n_jobs=threads).fit_predict, X),
        {name: partial(peer, X) for name, peer in peers.items()},
        quality=partial(_agreement, column("en-newsgroups", "category")),
        threads=threads,
        patience=_PATIENCE,
    )
    return {"Threads": threads} | row


def _scikit(kind: Any, k: int) -> dict[str, Job]:
    return {f"`{kind.__name__}`": kind(k, n_init=1, random_state=0).fit_predict}


def sparse() -> Iterator[Row]:
    X, cosine = _newsgroups(), partial(KMeans, n_init=1)
    for threads in (1, 2):
        yield _matrix_row(X, cosine(20), _scikit(cluster.KMeans, 20), threads)
        yield _matrix_row(X, RepeatedBisection(20), _scikit(cluster.BisectingKMeans, 20), threads)
    yield _matrix_row(X, cosine(20, metric="euclidean"), _scikit(cluster.KMeans, 20))
    yield _matrix_row(X, cosine(20), _scikit(cluster.MiniBatchKMeans, 20))
    yield _matrix_row(X, cosine(200), _scikit(cluster.KMeans, 200))


def _faiss(k: int, X: Any) -> Any:
    import faiss

    model = faiss.Kmeans(X.shape[1], k, spherical=True)
    model.train(X)
    return model.assign(X)[1]


def dense() -> Iterator[Row]:
    vectors = TruncatedSVD(100, n_iter=2, random_state=0).fit_transform(_newsgroups())
    X = normalize(vectors).astype(np.float32)
    _faiss(2, X)
    for k in (20, 200):
        yield _matrix_row(X, KMeans(k, n_init=1, metric="euclidean"), _scikit(cluster.KMeans, k))
        for threads in (1, 2):
            yield _matrix_row(X, KMeans(k, n_init=1), {"Faiss": partial(_faiss, k)}, threads)


def _pipelines(sample: Sample) -> tuple[Any, Any]:
    """doxa's and scikit-learn's way to ten clusters, fitted to other texts."""
    words = {"stop_words": "english"} if sample.language == "en" else {"token_pattern": ANY_WORD}
    ours = make_pipeline(ClusterVectorizer(n_jobs=1), RepeatedBisection(10, n_jobs=1))
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, **words)
    theirs = make_pipeline(vectorizer, cluster.BisectingKMeans(10, random_state=0))
    known = sample.spare(500).texts
    return ours.fit(known), theirs.fit(segmented(known, sample.language))


def _texts_row(sample: Sample, ours: Job, theirs: Job, **options: Any) -> Row:
    return versus(
        sample,
        lambda batch: ours(batch.texts),
        {"scikit-learn": lambda batch: theirs(segmented(batch.texts, sample.language))},
        floor=segmenter_floor(sample.language),
        patience=_PATIENCE,
        **options,
    )


def fit() -> Iterator[Row]:
    def quality(labels: Any, batch: Batch) -> str:
        return _agreement(batch.column("category"), labels)

    for sample in (*SMALL, *WHOLE, Sample("en-newsgroups"), Sample("zh-news")):
        ours, theirs = _pipelines(sample)
        has_subjects = sample.corpus in ("en-newsgroups", "zh-news", "zh-shopping")
        options = {"quality": quality} if has_subjects else {}
        yield _texts_row(sample, ours.fit_predict, theirs.fit_predict, **options)


def predict() -> Iterator[Row]:
    X = _newsgroups()
    ours, theirs = KMeans(20, n_init=1).fit(X), cluster.KMeans(20, n_init=1, max_iter=5).fit(X)
    for rows in (X[:1], X[:300], X):
        peers = {"scikit-learn": partial(theirs.predict, rows)}
        yield versus(f"{rows.shape[0]:,} of the sparse matrix", partial(ours.predict, rows), peers)
    for sample in (*SINGLE, SMALL[0], SMALL[3], Sample("en-reuters")):
        ours, theirs = _pipelines(sample)
        yield _texts_row(sample, ours.predict, theirs.predict)


def command() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        table, out = Path(folder, "texts.csv"), Path(folder, "out.csv")
        for sample in (SMALL[0], Sample("en-newsgroups"), Sample("zh-news"), Sample("ko-treebank")):
            sample.first().write_csv(table)
            yield versus(
                str(sample),
                partial(run_doxa, "cluster", table, "-k", 10, "--out", out, "--jobs", 1),
                {"scikit-learn": partial(run_script, _SCRIPT, table, out, sample.language)},
                floor=import_floor(sample.language),
            )


def quality() -> Iterator[Row]:
    """Default settings, with k the number of classes, on three kinds of vector."""
    models: dict[str, Callable[..., Any]] = {
        "`KMeans`": KMeans,
        "`RepeatedBisection`": RepeatedBisection,
        "scikit-learn `KMeans`": cluster.KMeans,
        "`BisectingKMeans`": cluster.BisectingKMeans,
    }
    vectorizers = {
        "`ClusterVectorizer`, as in `doxa cluster`": ClusterVectorizer(),
        "Sublinear TF-IDF, without stop words": _tfidf(),
        "Plain TF-IDF": Vectorizer(weighting="tfidf"),
    }
    texts, truth = column("zh-news"), column("zh-news", "category")
    for vectors, vectorizer in vectorizers.items():
        X = vectorizer.fit_transform(texts)
        row: Row = {"Vectors": vectors}
        for name, model in models.items():
            fits = (model(len(set(truth)), random_state=seed).fit(X) for seed in range(_SEEDS))
            scores = [cluster_f1(truth, fitted.labels_) for fitted in fits]
            row[name] = f"{np.mean(scores):.3f} ({min(scores):.2f})"
        yield row
