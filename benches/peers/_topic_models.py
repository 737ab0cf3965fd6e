"""The inputs of the topic benchmarks, and each library's way to fit them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import tomotopy
import topica
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel, LdaMulticore
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

import doxa
from benches.corpora import column
from benches.pages import Row, duration
from benches.race import MOST_ROUNDS, Finish, race
from benches.samples import Sample
from benches.sweep import ratio

ALPHA, ETA = 0.1, 0.01
# topica would otherwise go on sampling, and keep and score its draws.
TOPICA_LAST_STATE = {
    "num_samples": 1,
    "sample_interval": 0,
    "keep_theta_draws": False,
    "check_every": 0,
}


@dataclass(frozen=True, eq=False)
class Corpus:
    """Counts to train on, and held-out documents as column numbers in the order of the text."""

    sample: Sample
    counts: csr_array
    held_out: list[list[int]]

    @cached_property
    def documents(self) -> list[list[str]]:
        return list(word_lists(self.counts))

    def perplexity(self, topics: np.ndarray) -> float:
        return doxa.metrics.perplexity(topics, self.held_out, alpha=ALPHA)


@cache
def load(sample: Sample, held_out_share: float = 0.1) -> Corpus:
    """Stop words go, and so do rare words."""
    texts = sample.first().texts
    cut = int(len(texts) * held_out_share)
    vectorizer = doxa.Vectorizer(min_df=5 if len(texts) > 1000 else 2, stop_words="auto")
    counts, tokenizer = vectorizer.fit_transform(texts[cut:]), doxa.Tokenizer()
    columns = vectorizer.vocabulary_
    held_out = [[columns[w] for w in tokenizer(text) if w in columns] for text in texts[:cut]]
    counts = counts[np.diff(counts.indptr) > 0]
    return Corpus(sample, counts, [document for document in held_out if len(document) > 1])


def tagged_news(size: int | None) -> list[tuple[csr_array, list[list[str]]]]:
    """The counts and labels of en-reuters' published training set, and of its test set."""
    texts, labels, splits = (
        np.array(column("en-reuters", field, size), dtype=object)
        for field in ("text", "labels", "split")
    )
    is_train = splits == "train"
    vectorizer = doxa.Vectorizer(min_df=2 if size else 5, stop_words="auto")
    counts = vectorizer.fit(texts[is_train]).transform(texts)
    has_words = np.diff(counts.indptr) > 0
    parts = is_train & has_words, ~is_train & has_words
    return [(counts[rows], labels[rows].tolist()) for rows in parts]


def word_lists(counts: csr_array) -> Iterator[list[str]]:
    """Each row as tokens, which are the columns' numbers spelled out."""
    names = np.array([str(at) for at in range(counts.shape[1])], dtype=object)
    for start, end in pairwise(counts.indptr):
        yield names[counts.indices[start:end].repeat(counts.data[start:end])].tolist()


class Trainer(NamedTuple):
    """A model that has its corpus. Only ``train`` is timed, and the rest follow it."""

    model: Any
    train: Callable[[], Any]
    topics: Callable[[], np.ndarray]
    log_likelihood: Callable[[], float] | None = None


#: Takes a corpus, and the numbers of topics, of passes and of threads.
Library = Callable[[Corpus, int, int, int], Trainer]


def with_doxa(corpus: Corpus, n_topics: int, passes: int, threads: int, **options: Any) -> Trainer:
    model = doxa.LDA(n_topics, alpha=ALPHA, eta=ETA, n_iter=passes, n_jobs=threads, **options)
    train = partial(model.fit, corpus.counts)
    return Trainer(model, train, lambda: model.components_, lambda: model.log_likelihood_)


def with_tomotopy(corpus: Corpus, n_topics: int, passes: int, threads: int) -> Trainer:
    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=ETA, seed=1)
    model.optim_interval = 0
    for document in word_lists(corpus.counts):
        model.add_doc(document)

    def topics() -> np.ndarray:
        rows = np.array([model.get_topic_word_dist(topic) for topic in range(n_topics)])
        return _by_column(rows, model.used_vocabs)

    train = partial(model.train, passes, workers=threads)
    return Trainer(model, train, topics, lambda: model.ll_per_word)


def with_topica(corpus: Corpus, n_topics: int, passes: int, threads: int) -> Trainer:
    documents = topica.Corpus.from_documents(corpus.documents)
    model = topica.LDA(
        n_topics, alpha_sum=ALPHA * n_topics, beta=ETA, optimize_interval=0, num_threads=threads
    )
    return Trainer(
        model,
        partial(model.fit, documents, iters=passes, **TOPICA_LAST_STATE),
        lambda: _by_column(np.asarray(model.topic_word), model.vocabulary),
        lambda: model.log_likelihood() / corpus.counts.sum(),
    )


def with_scikit_learn(
    corpus: Corpus, n_topics: int, passes: int, threads: int, method: str = "batch"
) -> Trainer:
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
    return Trainer(model, partial(model.fit, corpus.counts), lambda: model.components_)


def with_gensim(corpus: Corpus, n_topics: int, passes: int, threads: int) -> Trainer:
    documents = list(Sparse2Corpus(corpus.counts, documents_columns=False))
    kind = LdaModel if threads == 1 else partial(LdaMulticore, workers=threads)
    model = kind(
        num_topics=n_topics,
        id2word=dict(enumerate(range(corpus.counts.shape[1]))),
        alpha=ALPHA,
        eta=ETA,
        passes=passes,
        eval_every=None,
        random_state=0,
    )
    return Trainer(model, partial(model.update, documents), model.get_topics)


def train(library: Library, corpus: Corpus, n_topics: int, passes: int, threads: int) -> Finish:
    """Time a library, with a new model for each round. The result is a trained ``Trainer``."""

    def run(trainer: Trainer) -> Trainer:
        trainer.train()
        return trainer

    trainers = (library(corpus, n_topics, passes, threads) for _ in range(MOST_ROUNDS))
    return race({"": run}, threads, trainers, patience=1)[""]


def to_equal_quality(
    task: tuple[Corpus, int, int, int],
    ours: Library,
    peers: Mapping[str, Library],
    passes_to_match: Callable[[Trainer], int],
) -> Row:
    """doxa trains until it does as well as each peer. The row is of the one it beats least."""
    corpus, n_topics, passes, threads = task
    pairs = {}
    for name, library in peers.items():
        theirs = train(library, *task)
        needed = passes_to_match(theirs.result)
        pairs[name] = train(ours, corpus, n_topics, needed, threads), theirs
    name = min(pairs, key=lambda name: pairs[name][1].seconds / pairs[name][0].seconds)
    times = [finish.seconds for finish in pairs[name]]
    fits = [finish.result for finish in pairs[name]]
    row: Row = {"Input": str(corpus.sample), "K": n_topics, "Threads": threads}
    row |= {"doxa": duration(times[0]), "Fastest peer": name, "Its time": duration(times[1])}
    row |= {"Ratio": ratio(*times), "Passes": f"{fits[0].model.n_iter_} / {passes}"}
    if fits[1].log_likelihood:
        row["ln p(w,z)"] = " / ".join(f"{fit.log_likelihood():.3f}" for fit in fits)
    row["Perplexity"] = " / ".join(f"{corpus.perplexity(fit.topics()):,.0f}" for fit in fits)
    return row


def _by_column(topics: np.ndarray, vocabulary: list[str]) -> np.ndarray:
    return topics[:, np.argsort([int(word) for word in vocabulary])]
