"""The speed of scoring, explaining, fitting and inducing, from raw text."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import doxa
from benches.pages import Row
from benches.peers import _sentiment_peers as peers
from benches.polarity import balanced_accuracy, lexicon_auc, seeds_of
from benches.processes import run_doxa, run_script
from benches.samples import SINGLE, WHOLE, Batch, Sample
from benches.sweep import versus

Job = Callable[[list[str]], Any]

_SMALL = [Sample(corpus, 300) for corpus in ("en-tweets", "en-imdb", "zh-shopping", "ko-movies")]
_CORPORA = [
    Sample("en-tweets"),
    Sample("en-imdb", 3000),
    Sample("zh-hotel"),
    Sample("ko-movies", 3000),
]
_SCORERS = {
    "en": {"VADER": peers.vader, "TextBlob": peers.textblob},
    "zh": {"SnowNLP": peers.snownlp},
    "ko": {},
}
_SPLITTERS = {"zh": "rjieba", "ko": "Kiwi"}
_PATIENCE = 1.0

_VADER_SCRIPT = """
import csv, sys
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
score = SentimentIntensityAnalyzer().polarity_scores
rows = csv.reader(open(sys.argv[1], newline=""))
csv.writer(sys.stdout).writerows([text, score(text)["compound"]] for text, in rows)
"""
_SNOWNLP_SCRIPT = """
import csv, sys
from snownlp.sentiment import classify
rows = csv.reader(open(sys.argv[1], newline=""))
csv.writer(sys.stdout).writerows([text, classify(text)] for text, in rows)
"""
_WORD2VEC_SCRIPT = """
import csv, sys
from gensim.models import Word2Vec
from {splitter}
texts = [list(split(text.lower())) for text, in csv.reader(open(sys.argv[1], newline=""))]
vectors = Word2Vec(texts, min_count=2, workers=1).wv
poles = [[word for word in seeds if word in vectors] for seeds in {seeds}]
print(vectors.most_similar(*poles, topn=20), vectors.most_similar(*poles[::-1], topn=20))
"""
_SPLITTER_IMPORTS = {
    "en": "gensim.utils import tokenize as split",
    "zh": "rjieba import cut as split",
}
_LOAD_SPLITTER = {
    "en": "",
    "zh": "; import rjieba; rjieba.cut('好')",
    "ko": "; import kiwipiepy; kiwipiepy.Kiwi(1, load_multi_dict=False).tokenize('좋다')",
}


def score() -> Iterator[Row]:
    """``LexiconScorer``. SnowNLP would take minutes over long texts or a corpus."""
    scorer = doxa.LexiconScorer(n_jobs=1)
    for sample in [Sample("en-treebank", 1), *SINGLE, *_SMALL, *WHOLE]:
        is_too_much = sample.corpus in ("zh-news", "zh-hotel")
        rivals = {} if is_too_much else _SCORERS[sample.language]
        yield _row(sample, scorer.decision_function, rivals, _accuracy)


def explain() -> Iterator[Row]:
    scorer = doxa.LexiconScorer(n_jobs=1)
    for sample in [*SINGLE, *_SMALL, Sample("en-tweets"), Sample("zh-hotel")]:
        rivals = {"TextBlob": peers.textblob_words} if sample.language == "en" else {}
        yield _row(sample, scorer.explain, rivals)


def fit() -> Iterator[Row]:
    """``SentimentAnalyzer`` learns from the texts and scores them."""

    def ours(texts: list[str]) -> np.ndarray:
        tokens = doxa.Tokenizer().tokenize(texts, n_jobs=1)
        return doxa.SentimentAnalyzer(n_jobs=1).fit(tokens).decision_function(tokens)

    for sample in [*_SMALL, *_CORPORA, Sample("en-reuters")]:
        rivals = {"scikit-learn": peers.SelfTrained(sample.language).fit_score}
        yield _row(sample, ours, rivals, _accuracy)


def predict() -> Iterator[Row]:
    """A fitted ``SentimentAnalyzer``, on texts that it has not seen."""
    for corpus in ("en-tweets", "en-imdb", "zh-shopping", "ko-movies"):
        # These lie between the samples of one text and those of many.
        known = Sample(corpus).first().texts[-2000:-500]
        model, peer = doxa.SentimentAnalyzer(n_jobs=1).fit(known), peers.SelfTrained(corpus[:2])
        peer.fit_score(known)
        for size in (1, 300, 2000):
            rivals = {"scikit-learn": peer.score}
            yield _row(Sample(corpus, size), model.decision_function, rivals, _accuracy)


def induce() -> Iterator[Row]:
    """From ten seeds a pole."""

    def ours(texts: list[str], language: str, method: str) -> doxa.Lexicon:
        with warnings.catch_warnings(action="ignore"):
            return doxa.induce_lexicon(texts, *seeds_of(language), method, n_jobs=1)

    def auc(lexicon: Mapping[str, float], batch: Batch, language: str) -> str:
        tokens = doxa.Tokenizer().tokenize(batch.texts)
        return f"{lexicon_auc(lexicon, tokens, language):.1f}"

    for method, name, peer in (
        ("polarityrank", "gensim", peers.word2vec_lexicon),
        ("pmi", "scikit-learn", peers.pmi_lexicon),
    ):
        for sample in [Sample("en-imdb", 300), *_CORPORA]:
            job, rival, quality = (
                partial(each, language=sample.language)
                for each in (partial(ours, method=method), peer, auc)
            )
            yield {"Method": method} | _row(sample, job, {name: rival}, quality)


def commands() -> Iterator[Row]:
    scripts = {"en": {"VADER": _VADER_SCRIPT}, "zh": {"SnowNLP": _SNOWNLP_SCRIPT}, "ko": {}}
    for sample in (_SMALL[0], Sample("en-reuters"), *_SMALL[2:]):
        yield _command(["predict", "sentiment"], sample, scripts[sample.language], "pandas")
    for sample in (Sample("en-imdb", 300), Sample("en-reuters"), Sample("zh-hotel")):
        splitter = _SPLITTER_IMPORTS[sample.language]
        script = _WORD2VEC_SCRIPT.format(splitter=splitter, seeds=seeds_of(sample.language))
        yield _command(["lexicon"], sample, {"gensim": script}, "pandas, sklearn.linear_model")


def _command(words: list[str], sample: Sample, scripts: Mapping[str, str], imports: str) -> Row:
    with TemporaryDirectory() as folder:
        path = sample.first().write_csv(Path(folder, "texts.csv"))
        floor = partial(
            run_script, f"import os, {imports}{_LOAD_SPLITTER[sample.language]}; os._exit(0)"
        )
        return {"Command": f"`doxa {' '.join(words)}`"} | versus(
            str(sample),
            partial(run_doxa, *words, path, "--jobs", 1),
            {name: partial(run_script, script, path) for name, script in scripts.items()},
            floor=("Imports", floor),
        )


def _row(
    sample: Sample, ours: Job, rivals: Mapping[str, Job], quality: Callable[..., str] | None = None
) -> Row:
    language, split = sample.language, partial(peers.split, language=sample.language)
    seeds = [word for pole in seeds_of(language) for word in pole]
    for job in (ours, split, *rivals.values()):
        job([f"{word} {word}" for word in seeds * 3])

    def on_texts(job: Job) -> Callable[[Batch], Any]:
        return lambda batch: job(batch.texts)

    return versus(
        sample,
        on_texts(ours),
        {name: on_texts(job) for name, job in rivals.items()},
        floor=(_SPLITTERS[language], on_texts(split)) if language in _SPLITTERS else None,
        quality=quality if _has_quality(sample) else None,
        patience=_PATIENCE,
    )


def _has_quality(sample: Sample) -> bool:
    return sample.size != 1 and sample.corpus not in ("en-reuters", "ko-treebank")


def _accuracy(scores: np.ndarray, batch: Batch) -> str:
    return f"{balanced_accuracy(scores, np.array(batch.column('label'))):.1f}"
