"""The corpora of the topic benchmarks, and each library's way to fit them."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import tomotopy
import topica
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel, LdaMulticore
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

import doxa
from benches.corpora import column

ALPHA, ETA = 0.1, 0.01
# The rows to take of each corpus.
CORPORA = {"en-newsgroups": 18_846, "en-imdb": 25_000, "zh-shopping": 62_774}
# topica would otherwise go on sampling, and keep and score its draws.
TOPICA_LAST_STATE = {
    "num_samples": 1,
    "sample_interval": 0,
    "keep_theta_draws": False,
    "check_every": 0,
}


@dataclass
class Corpus:
    """Counts to train on, and held-out documents as column numbers in the order of the text."""

    name: str
    counts: csr_array
    held_out: list[list[int]]

    def __str__(self) -> str:
        return f"{self.name}, {self.counts.sum() / 1e6:.2f}M tokens"

    @cached_property
    def documents(self) -> list[list[str]]:
        return list(word_lists(self.counts))

    def perplexity(self, topics: np.ndarray) -> float:
        return doxa.metrics.perplexity(topics, self.held_out, alpha=ALPHA)


@dataclass
class Fit:
    """``topics`` has the corpus's columns. Only samplers have a ``log_likelihood``."""

    model: Any
    seconds: float
    topics: np.ndarray
    log_likelihood: float = np.nan


@cache
def load(name: str, share: float = 1.0, held_out_share: float = 0.1) -> Corpus:
    """Stop words go, and so do words in fewer than five documents."""
    texts = column(name, sample=int(CORPORA[name] * share))
    cut = int(len(texts) * held_out_share)
    vectorizer = doxa.Vectorizer(min_df=5, stop_words="auto")
    counts, tokenizer = vectorizer.fit_transform(texts[cut:]), doxa.Tokenizer()
    columns = {word: at for at, word in enumerate(vectorizer.get_feature_names_out())}
    held_out = [[columns[w] for w in tokenizer(text) if w in columns] for text in texts[:cut]]
    counts = counts[np.diff(counts.indptr) > 0]
    return Corpus(name, counts, [document for document in held_out if len(document) > 1])


def word_lists(counts: csr_array) -> Iterator[list[str]]:
    """Each row as tokens, which are the columns' numbers spelled out."""
    names = np.array([str(at) for at in range(counts.shape[1])], dtype=object)
    for start, end in pairwise(counts.indptr):
        yield names[counts.indices[start:end].repeat(counts.data[start:end])].tolist()


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def fit_doxa(corpus: Corpus, n_topics: int, n_iter: int, threads: int, **options: Any) -> Fit:
    model = doxa.LDA(n_topics, alpha=ALPHA, eta=ETA, n_iter=n_iter, n_jobs=threads, **options)
    _, seconds = timed(lambda: model.fit(corpus.counts))
    return Fit(model, seconds, model.components_, model.log_likelihood_)


def new_tomotopy(n_topics: int, documents: Iterator[list[str]]) -> tomotopy.LDAModel:
    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=ETA, seed=1)
    model.optim_interval = 0
    for document in documents:
        model.add_doc(document)
    return model


def fit_tomotopy(corpus: Corpus, n_topics: int, sweeps: int, threads: int) -> Fit:
    model = new_tomotopy(n_topics, iter(corpus.documents))
    _, seconds = timed(lambda: model.train(sweeps, workers=threads))
    topics = np.array([model.get_topic_word_dist(topic) for topic in range(n_topics)])
    return Fit(model, seconds, _by_column(topics, model.used_vocabs), model.ll_per_word)


def fit_topica(corpus: Corpus, n_topics: int, sweeps: int, threads: int) -> Fit:
    documents = topica.Corpus.from_documents(corpus.documents)
    model = topica.LDA(
        n_topics, alpha_sum=ALPHA * n_topics, beta=ETA, optimize_interval=0, num_threads=threads
    )
    _, seconds = timed(lambda: model.fit(documents, iters=sweeps, **TOPICA_LAST_STATE))
    topics = _by_column(np.asarray(model.topic_word), model.vocabulary)
    return Fit(model, seconds, topics, model.log_likelihood() / corpus.counts.sum())


def fit_scikit_learn(corpus: Corpus, n_topics: int, passes: int, threads: int, method: str) -> Fit:
    model = LatentDirichletAllocation(
        n_topics,
        doc_topic_prior=ALPHA,
        topic_word_prior=ETA,
        learning_method=method,
        max_iter=passes,
        batch_size=2000,
        n_jobs=threads,
        random_state=0,
    )
    _, seconds = timed(lambda: model.fit(corpus.counts))
    return Fit(model, seconds, model.components_)


def fit_gensim(corpus: Corpus, n_topics: int, passes: int, threads: int) -> Fit:
    documents = list(Sparse2Corpus(corpus.counts, documents_columns=False))
    options = {
        "num_topics": n_topics,
        "id2word": dict(enumerate(range(corpus.counts.shape[1]))),
        "alpha": ALPHA,
        "eta": ETA,
        "passes": passes,
        "eval_every": None,
        "random_state": 0,
    }
    kind, workers = (LdaModel, {}) if threads == 1 else (LdaMulticore, {"workers": threads})
    model, seconds = timed(lambda: kind(documents, **options, **workers))
    return Fit(model, seconds, model.get_topics())


def _by_column(topics: np.ndarray, vocabulary: list[str]) -> np.ndarray:
    return topics[:, np.argsort([int(word) for word in vocabulary])]
