"""Fitting topic models, beside tomotopy, topica, scikit-learn and gensim."""

import os
from collections.abc import Iterator
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import numpy as np
import tomotopy
import topica
from gensim.matutils import Sparse2Corpus
from gensim.models import LsiModel
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer, normalize

import doxa
from benches.pages import Row, duration
from benches.peers import _topic_models as models
from benches.peers._topic_models import ALPHA, ETA, Corpus, Library, Trainer, load
from benches.processes import added_megabytes, in_new_process
from benches.samples import SMALL, Sample
from benches.sweep import versus
from doxa._base.arrays import to_csr
from doxa._base.run import Run, count_threads
from doxa.topics.gibbs import Plan, Sampler

_NEWSGROUPS, _REUTERS, _CHINESE_NEWS = map(Sample, ("en-newsgroups", "en-reuters", "zh-news"))
_SAMPLERS = {"tomotopy": models.with_tomotopy, "topica": models.with_topica}
# doxa gives up at this multiple of the peer's passes.
_MOST_PASSES = 10


def gibbs() -> Iterator[Row]:
    yield _gibbs(_NEWSGROUPS, 20, 100, peer="tomotopy")
    yield _gibbs(_NEWSGROUPS, 100, 100)
    yield _gibbs(_NEWSGROUPS, 100, 100, threads=2, peer="tomotopy")
    for threads in (1, 2):
        yield _gibbs(_NEWSGROUPS, 1000, 50, threads, peer="topica")
    yield _gibbs(Sample("en-tweets"), 1000, 50)
    yield _gibbs(Sample("ko-movies", 10_000), 20, 200)
    yield _gibbs(_CHINESE_NEWS, 100, 50)
    with patch.dict(os.environ, DOXA_SIMD="avx2", TOMOTOPY_ISA="avx2"):
        row = in_new_process(_gibbs, _CHINESE_NEWS, 100, 50, 1, "tomotopy")
    yield row | {"Input": f"{_CHINESE_NEWS}, with AVX2"}
    yield from (_gibbs(sample, 10, 200) for sample in SMALL)


def _gibbs(sample: Sample, n_topics: int, sweeps: int, threads: int = 1, peer: str = "") -> Row:
    corpus = load(sample)

    def sweeps_to_match(theirs: Trainer) -> int:
        """A seed gives one chain on any number of threads, so this pilot may use them all."""
        counts, alpha = to_csr(corpus.counts, np.uint32), np.full(n_topics, ALPHA)
        pilot = Sampler(counts, Plan(n_topics), alpha, ETA, Run(count_threads(-1)))
        target = theirs.log_likelihood()
        pilot.sweep(2)
        while pilot.sweeps < _MOST_PASSES * sweeps and pilot.assess() < target:
            pilot.sweep(2)
        return pilot.sweeps

    peers = {peer: _SAMPLERS[peer]} if peer else _SAMPLERS
    task = corpus, n_topics, sweeps, threads
    return models.to_equal_quality(task, models.with_doxa, peers, sweeps_to_match)


def schemes() -> Iterator[Row]:
    corpus = load(_NEWSGROUPS)
    for scheme in ("blocks", "merge", "shared", "none"):
        library = partial(models.with_doxa, parallel=scheme)
        one = last = models.train(library, corpus, 100, 50, 1)
        row: Row = {"`parallel`": scheme, "One thread": duration(one.seconds)}
        if scheme != "none":
            last = models.train(library, corpus, 100, 50, 2)
            row |= {"Two": duration(last.seconds), "Gain": f"{one.seconds / last.seconds:.2f}"}
        yield row | {
            "ln p(w,z)": f"{last.result.log_likelihood():.3f}",
            "Perplexity": f"{corpus.perplexity(last.result.topics()):,.0f}",
        }


def memory() -> Iterator[Row]:
    corpus = load(Sample("en-imdb", 25_000))
    for n_topics in (20, 100, 1000):
        ours, theirs = (
            f"{in_new_process(_megabytes, library, corpus, n_topics):.0f} MB"
            for library in (models.with_doxa, models.with_tomotopy)
        )
        yield {"Input": str(corpus.sample), "K": n_topics, "doxa": ours, "tomotopy": theirs}


def _megabytes(library: Library, corpus: Corpus, n_topics: int) -> float:
    return added_megabytes(lambda: library(corpus, n_topics, 2, 1).train())


def variational() -> Iterator[Row]:
    models.with_doxa(load(SMALL[0]), 2, 1, 1, method="variational").train()
    yield from (_variational(Sample("en-imdb", 6000), 20, threads) for threads in (1, 2))
    yield from (_variational(sample, 10, 1) for sample in SMALL[::2])


def _variational(sample: Sample, n_topics: int, threads: int) -> Row:
    corpus, passes = load(sample), 5
    ours = partial(models.with_doxa, method="variational")
    peers = {
        "scikit-learn, batch": models.with_scikit_learn,
        "scikit-learn, online": partial(models.with_scikit_learn, method="online"),
        "gensim": models.with_gensim,
    }

    @cache
    def perplexity_after(rounds: int) -> float:
        return corpus.perplexity(ours(corpus, n_topics, rounds, -1).train().components_)

    def rounds_to_match(theirs: Trainer) -> int:
        if sample in SMALL:  # Here training raises the held-out perplexity.
            return passes
        target, tried = corpus.perplexity(theirs.topics()), range(1, _MOST_PASSES * passes + 1)
        return next((rounds for rounds in tried if perplexity_after(rounds) <= target), tried[-1])

    return models.to_equal_quality(
        (corpus, n_topics, passes, threads), ours, peers, rounds_to_match
    )


def labeled() -> Iterator[Row]:
    return (_labeled(size) for size in (300, None))


def _labeled(size: int | None) -> Row:
    (known, given), (new, wanted) = models.tagged_news(size)
    known_words, new_words = (list(models.word_lists(counts)) for counts in (known, new))
    sweeps = 200

    def with_doxa() -> Any:
        model = doxa.LabeledLDA(alpha=ALPHA, eta=ETA, n_iter=sweeps, n_jobs=1).fit(known, given)
        return lambda: (model.classes_, model.transform(new))

    def with_tomotopy() -> Any:
        model = tomotopy.PLDAModel(alpha=ALPHA, eta=ETA, seed=1)
        model.optim_interval = 0
        for words, tags in zip(known_words, given, strict=True):
            model.add_doc(words, tags)
        model.train(sweeps, workers=1)
        return lambda: (
            list(model.topic_label_dict),
            np.array(model.infer(list(map(model.make_doc, new_words)), workers=1)[0]),
        )

    def with_topica() -> Any:
        model = topica.LabeledLDA(alpha=ALPHA, beta=ETA, num_threads=1)
        model.fit(known_words, given, iters=sweeps, **models.TOPICA_LAST_STATE)
        return lambda: (model.labels, model.transform(new_words))

    def f1(infer: Any) -> str:
        names, shares = infer()
        marks = MultiLabelBinarizer().fit([names, *wanted]).transform
        is_given = (shares >= 0.25) | (shares == shares.max(axis=1, keepdims=True))
        found = [np.array(names)[row] for row in is_given]
        return f"{f1_score(marks(wanted), marks(found), average='micro'):.3f}"

    peers = {"tomotopy": with_tomotopy, "topica": with_topica}
    return versus(str(Sample("en-reuters", size)), with_doxa, peers, quality=f1)


def plsa() -> Iterator[Row]:
    return (_plsa(sample) for sample in (*SMALL[::2], _CHINESE_NEWS))


def _plsa(sample: Sample) -> Row:
    counts, n_topics, rounds = load(sample).counts.astype(np.float32), 20, 50

    def ours() -> Any:
        model = doxa.PLSA(n_topics, n_iter=rounds, tol=0, n_jobs=1).fit(counts)
        return model.document_topics_, model.components_

    def theirs() -> Any:
        options = {"init": "random", "max_iter": rounds, "tol": 0, "random_state": 0}
        model = NMF(n_topics, beta_loss="kullback-leibler", solver="mu", **options)
        return model.fit_transform(counts), model.components_

    def log_likelihood(factors: Any) -> str:
        (documents, topics), (rows, columns) = factors, counts.tocoo().coords
        masses = (documents[rows] * topics.T[columns]).sum(axis=1)
        chances = masses / (documents @ topics.sum(axis=1))[rows]
        return f"{np.average(np.log(chances), weights=counts.data):.3f}"

    return versus(str(sample), ours, {"scikit-learn's NMF": theirs}, quality=log_likelihood)


def lsa() -> Iterator[Row]:
    for sample in (*SMALL[::2], Sample("en-tweets")):
        yield _lsa(sample, 10)
    yield _lsa(Sample("zh-news", 300), 100)
    yield _lsa(_REUTERS, 100)
    yield _lsa(_REUTERS, 100, exact=True)
    yield _lsa(_REUTERS, 300)


def _lsa(sample: Sample, n_topics: int, exact: bool = False) -> Row:
    weights = TfidfTransformer().fit_transform(load(sample).counts)
    documents = list(Sparse2Corpus(weights, documents_columns=False))
    words = dict(enumerate(range(weights.shape[1])))

    def scikit_learn(algorithm: str) -> np.ndarray:
        return TruncatedSVD(n_topics, algorithm=algorithm, random_state=0).fit(weights).components_

    def share_kept(axes: np.ndarray) -> str:
        return f"{np.square(weights @ normalize(axes).T).sum() / weights.power(2).sum():.2%}"

    randomized = {
        "TruncatedSVD": partial(scikit_learn, "randomized"),
        "gensim": lambda: LsiModel(documents, n_topics, words, random_seed=0).get_topics(),
    }
    peers = {"TruncatedSVD, ARPACK": partial(scikit_learn, "arpack")} if exact else randomized
    ours = doxa.LSA(n_topics)
    row = versus(str(sample), lambda: ours.fit(weights).components_, peers, quality=share_kept)
    return {"Input": str(sample), "K": n_topics} | row
