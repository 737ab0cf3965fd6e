"""k-means and bisection beside scikit-learn's, on one matrix and from as many starts."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import count
from typing import Any

import numpy as np
from sklearn import cluster
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

from benches.corpora import column
from benches.race import Entrant, Settings, race
from doxa import ClusterVectorizer, KMeans, RepeatedBisection, Vectorizer
from doxa.metrics import cluster_f1

SEEDS = 10


def _tfidf() -> Vectorizer:
    return Vectorizer(weighting="tfidf", sublinear_tf=True, stop_words="auto", min_df=5)


@cache
def _newsgroups() -> Any:
    return _tfidf().fit_transform(column("en-newsgroups"))


def _race(title: str, X: Any, models: Mapping[str, Any], settings: Settings) -> None:
    """Each repeat has a new seed. The quality is that of the first."""
    truth = column("en-newsgroups", "category")

    def fit(model: Any, seeds: Any) -> Any:
        return model.set_params(random_state=next(seeds)).fit(X)

    def quality(model: Any) -> str:
        nmi = normalized_mutual_info_score(truth, model.labels_)
        return f"NMI {nmi:.3f}, F1 {cluster_f1(truth, model.labels_):.3f}"

    entrants = {name: Entrant(partial(fit, m, count()), quality) for name, m in models.items()}
    race(f"{title}, en-newsgroups {X.shape}", entrants, settings)


def _kmeans(title: str, X: Any, k: int, settings: Settings) -> None:
    ours = partial(KMeans, k, n_init=1, n_jobs=settings.threads)
    models = {
        "doxa, cosine": ours(),
        "doxa, Euclidean": ours(metric="euclidean"),
        "scikit-learn": cluster.KMeans(k, n_init=1),
    }
    _race(f"{title}, k = {k}", X, models, settings)


def kmeans(settings: Settings) -> None:
    _kmeans("Sparse k-means", _newsgroups(), 20, settings)


def many(settings: Settings) -> None:
    _kmeans("Sparse k-means", _newsgroups(), 200, settings)


def dense(settings: Settings) -> None:
    vectors = TruncatedSVD(100, n_iter=2, random_state=0).fit_transform(_newsgroups())
    for k in (20, 200):
        _kmeans("Dense k-means", normalize(vectors).astype(np.float32), k, settings)


def bisection(settings: Settings) -> None:
    models = {
        "doxa": RepeatedBisection(20, n_jobs=settings.threads),
        "scikit-learn": cluster.BisectingKMeans(20),
    }
    _race("Bisection, k = 20", _newsgroups(), models, settings)


def quality(settings: Settings) -> None:
    """Default settings, with k the number of classes, on three kinds of vector."""
    models: dict[str, Callable[..., Any]] = {
        "KMeans": partial(KMeans, n_jobs=settings.threads),
        "RepeatedBisection": partial(RepeatedBisection, n_jobs=settings.threads),
        "scikit-learn KMeans": cluster.KMeans,
        "BisectingKMeans": cluster.BisectingKMeans,
    }
    vectorizers = {
        "ClusterVectorizer": ClusterVectorizer(),
        "sublinear TF-IDF, stop words out": _tfidf(),
        "plain TF-IDF": Vectorizer(weighting="tfidf"),
    }
    texts, truth = column("zh-news"), column("zh-news", "category")
    print(f"\nCluster F1 on zh-news: mean (least) of {SEEDS} seeds\n")
    print("| Vectors |", " | ".join(models), "|\n| --- |" + " ---: |" * len(models))
    for name, vectorizer in vectorizers.items():
        X, cells = vectorizer.fit_transform(texts), [name]
        for model in models.values():
            fits = (model(len(set(truth)), random_state=seed).fit(X) for seed in range(SEEDS))
            scores = [cluster_f1(truth, fit.labels_) for fit in fits]
            cells.append(f"{np.mean(scores):.3f} ({min(scores):.2f})")
        print("|", " | ".join(cells), "|", flush=True)
