"""What is built on counting: keywords, phrases, stems, word vectors and selecting terms."""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2

from benches.pages import Row
from benches.samples import Batch, Sample
from benches.sweep import Job, versus
from doxa import ChiSquareSelector, Vectorizer, WordVectors

_SAMPLES = [Sample("en-tweets", 300), Sample("en-reuters")]
_KEYWORDS, _DIMENSIONS = 5, 100
_words = CountVectorizer().build_analyzer()


def _our_keywords(batch: Batch) -> Any:
    return Vectorizer(n_jobs=1).fit(batch.texts).keywords(batch.texts, _KEYWORDS)


def _their_keywords(batch: Batch) -> Any:
    vectorizer = TfidfVectorizer(norm=None)
    weights, names = vectorizer.fit_transform(batch.texts), vectorizer.get_feature_names_out()
    best = (a + np.argsort(-weights.data[a:b])[:_KEYWORDS] for a, b in pairwise(weights.indptr))
    return [list(zip(names[weights.indices[at]], weights.data[at], strict=True)) for at in best]


def _their_phrases(batch: Batch) -> Any:
    from gensim.models.phrases import Phrases

    documents = list(map(_words, batch.texts))
    phrases = Phrases(documents, scoring="npmi", threshold=0.5).freeze()
    return CountVectorizer(analyzer=phrases.__getitem__).fit_transform(documents)


def _their_stems(batch: Batch) -> Any:
    import Stemmer

    stem = Stemmer.Stemmer("english").stemWords
    return CountVectorizer(analyzer=lambda text: stem(_words(text))).fit_transform(batch.texts)


def _counted(**options: Any) -> Job:
    return lambda batch: Vectorizer(n_jobs=1, **options).fit_transform(batch.texts)


def _warmed(subject: Sample, doxa: Job, peers: dict[str, Job]) -> Row:
    for job in (doxa, *peers.values()):
        job(Sample("en-sentences", 20).first())
    return versus(subject, doxa, peers)


def jobs() -> Iterator[Row]:
    """From raw text."""
    for job, doxa, peers in (
        ("Keywords", _our_keywords, {"TfidfVectorizer": _their_keywords}),
        ("Phrases", _counted(phrases=True), {"gensim + CountVectorizer": _their_phrases}),
        ("Stems", _counted(reduce="stem"), {"PyStemmer + CountVectorizer": _their_stems}),
    ):
        for sample in _SAMPLES:
            yield {"Job": job} | _warmed(sample, doxa, peers)
    yield from _token_lists()
    yield from _word_vectors()
    yield from _selection()


def _token_lists() -> Iterator[Row]:
    for sample in _SAMPLES:
        documents = list(map(_words, sample.first().texts))
        peers = {
            "CountVectorizer": partial(CountVectorizer(analyzer=iter).fit_transform, documents)
        }
        doxa = partial(Vectorizer(n_jobs=1).fit_transform, documents)
        yield {"Job": "Count token lists"} | versus(str(sample), doxa, peers)


def _word_vectors() -> Iterator[Row]:
    """Random vectors stand in for trained ones, which would take as long."""
    from gensim.models import KeyedVectors

    texts = _SAMPLES[-1].first().texts
    words = CountVectorizer().fit(texts).get_feature_names_out()
    vectors = KeyedVectors(_DIMENSIONS)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), _DIMENSIONS)))
    with tempfile.TemporaryDirectory() as folder:
        vectors.save_word2vec_format(path := Path(folder) / "vectors.txt")
        ours = WordVectors(path)
        yield {"Job": "Load word vectors"} | versus(
            f"{len(words):,} words",
            partial(ours.fit, texts[:1]),
            {"gensim": partial(KeyedVectors.load_word2vec_format, path)},
        )
    ours.vectorizer_.set_params(n_jobs=1)

    def means(batch: Batch) -> Any:
        documents = (_words(text) or [""] for text in batch.texts)
        return [vectors.get_mean_vector(own, None, False, True) for own in documents]

    for sample in (Sample("en-tweets", 1), *_SAMPLES):
        row = _warmed(sample, lambda batch: ours.transform(batch.texts), {"gensim": means})
        yield {"Job": "Sum word vectors"} | row


def _selection() -> Iterator[Row]:
    for sample in (Sample("en-tweets", 300), Sample("en-imdb", 10_000)):
        batch = sample.first()
        data = Vectorizer().fit_transform(batch.texts), batch.column("label")
        peers = {"SelectKBest": partial(SelectKBest(chi2, k=100).fit_transform, *data)}
        doxa = partial(ChiSquareSelector(max_features=100).fit_transform, *data)
        yield {"Job": "Select by chi-square"} | versus(str(sample), doxa, peers)
