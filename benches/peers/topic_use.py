"""Using topic models: inference, scores and the command."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy.sparse import csr_array
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation

import doxa
from benches.pages import Row
from benches.peers import _topic_models as models
from benches.peers._topic_models import ETA, Corpus, load
from benches.processes import run_doxa, run_script
from benches.samples import Sample
from benches.sweep import versus

_SCRIPT = """
import csv, sys, tomotopy
{}
model = tomotopy.LDAModel(k=10, min_df=int(sys.argv[2]), rm_top=40, seed=0)
for row in csv.DictReader(open(sys.argv[1], encoding="utf-8", newline="")):
    if words := split(row["text"]):
        model.add_doc(words)
model.train(200, workers=1)
for topic in range(model.k):
    print(model.get_topic_words(topic))
"""
_FLOOR = "import os, sklearn.base, pandas; {}; os._exit(0)"
_SPLITTERS = {
    "en": "import re; split = lambda text: re.findall(r'\\w+', text.lower())",
    "zh": "import rjieba; split = lambda text: [w for w in rjieba.cut(text) if w.isalnum()]",
    "ko": "import kiwipiepy; kiwi = kiwipiepy.Kiwi(num_workers=0); "
    "split = lambda text: [token.form for token in kiwi.tokenize(text) if token.tag[0] in 'NV']",
}


def inference() -> Iterator[Row]:
    for corpus in ("en-tweets", "zh-news", "ko-movies"):
        yield from _inference(Sample(corpus, 1200), 20, sizes=(1, 300))
    yield from _inference(Sample("en-imdb", 3000), 100, sizes=(1, 1500))


def _inference(sample: Sample, n_topics: int, sizes: tuple[int, ...]) -> Iterator[Row]:
    """Shares come from each document's even tokens, and are scored on its odd ones."""
    corpus = load(sample, held_out_share=0.5)
    libraries = models.with_doxa, models.with_tomotopy, models.with_topica
    ours, tomotopy, topica = fits = [library(corpus, n_topics, 50, 1) for library in libraries]
    for fit in fits:
        fit.train()
    scikit_learn = _lend(ours.model, corpus)

    def race(size: int) -> Row:
        documents = corpus.held_out[: 100 if size == 1 else size]
        observed, scored = (_count([d[at::2] for d in documents], corpus) for at in (0, 1))
        words = [[str(word) for word in document[::2]] for document in documents]

        def job(fit: models.Trainer, infer: Callable[[Any], Any], rows: Any) -> Callable[[], Any]:
            batches = [rows[at : at + size] for at in range(0, len(documents), size)]
            return lambda: (fit, list(map(infer, batches)))

        def perplexity(result: Any) -> str:
            (fit, shares), (rows, columns) = result, scored.tocoo().coords
            chances = (np.vstack(shares)[rows] * fit.topics().T[columns]).sum(axis=1)
            return f"{np.exp(-np.average(np.log(chances), weights=scored.data)):,.0f}"

        def by_tomotopy(batch: list[list[str]]) -> Any:
            return tomotopy.model.infer(list(map(tomotopy.model.make_doc, batch)), workers=1)[0]

        peers = {
            "tomotopy": job(tomotopy, by_tomotopy, words),
            "topica": job(topica, topica.model.transform, words),
            "scikit-learn": job(ours, scikit_learn.transform, observed),
        }
        name = f"{Sample(sample.corpus, len(documents))}{', one a call' * (size == 1)}"
        transform = job(ours, ours.model.transform, observed)
        row = versus(name, transform, peers, quality=perplexity, patience=1)
        return {"Input": name, "K": n_topics} | row

    return map(race, sizes)


def _lend(model: doxa.LDA, corpus: Corpus) -> LatentDirichletAllocation:
    """scikit-learn's model, with doxa's topics."""
    theirs = models.with_scikit_learn(corpus, model.n_topics_, 1, 1).model.fit(corpus.counts[:300])
    theirs.components_ = masses = model.word_counts_.T.toarray() + ETA
    theirs.exp_dirichlet_component_ = np.exp(digamma(masses) - digamma(masses.sum(axis=1))[:, None])
    return theirs


def _count(documents: list[list[int]], corpus: Corpus) -> csr_array:
    cells = [(row, word) for row, words in enumerate(documents) for word in words]
    shape = len(documents), corpus.counts.shape[1]
    return csr_array((np.ones(len(cells)), np.array(cells, dtype=np.int32).T), shape)


def scores() -> Iterator[Row]:
    for corpus, size in {"ko-movies": 300, "zh-shopping": 10_000, "en-newsgroups": 2000}.items():
        yield from _scores(Sample(corpus, size))


def _scores(sample: Sample) -> Iterator[Row]:
    texts = list(map(doxa.Tokenizer(), sample.first().texts))
    vectorizer = doxa.Vectorizer(min_df=2, stop_words="auto")
    counts = vectorizer.fit_transform(texts)
    model = doxa.LDA(20, n_iter=100, n_jobs=1).fit(counts)
    topics = model.top_words(vectorizer.get_feature_names_out())
    dictionary = Dictionary(texts)

    def by_gensim(measure: str) -> float:
        options = {"texts": texts, "dictionary": dictionary, "coherence": measure, "processes": 1}
        return CoherenceModel(topics=topics, **options).get_coherence()

    for measure, theirs in {"umass": "u_mass", "npmi": "c_npmi", "c_v": "c_v"}.items():
        ours = partial(doxa.metrics.coherence, topics, texts, measure, like_gensim=True, n_jobs=1)
        peers = {"gensim": partial(by_gensim, theirs)}
        row = versus(str(sample), ours, peers, quality="{:.6f}".format, patience=1)
        yield {"Score": measure} | row
    peers = {"scikit-learn": partial(_lend(model, Corpus(sample, counts, [])).perplexity, counts)}
    row = versus(str(sample), partial(model.perplexity, counts), peers, patience=1)
    yield {"Score": "perplexity"} | row


def command() -> Iterator[Row]:
    for sample in (Sample("en-imdb", 300), Sample("ko-movies", 300), Sample("zh-hotel")):
        yield _command(sample, "-k 10 --iterations 200")
    for options in ("-k 10 --iterations 200", ""):
        yield _command(Sample("en-reuters"), options)
    yield _command(Sample("zh-shopping", 300), "")


def _command(sample: Sample, options: str) -> Row:
    splitter = _SPLITTERS[sample.language]
    with tempfile.TemporaryDirectory() as folder:
        path = sample.first().write_csv(Path(folder, "texts.csv"))
        row = versus(
            str(sample),
            partial(run_doxa, "topics", path, *options.split(), "--jobs", 1),
            {
                "tomotopy": partial(
                    run_script, _SCRIPT.format(splitter), path, 2 if sample.size else 5
                )
            },
            floor=("Imports", partial(run_script, _FLOOR.format(splitter))),
        )
    return {"Options": f"`{options}`" if options else "None"} | row
