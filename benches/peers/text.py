"""Tokenizing, and counting words from raw text."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from benches import corpora
from benches.pages import Row
from benches.processes import added_megabytes, in_new_process, run_script
from benches.samples import SINGLE, SMALL, WHOLE, Batch, Sample
from benches.segmenters import kiwi
from benches.sweep import Job, versus
from doxa import Tokenizer, Vectorizer

_WARM_UP = {"en": ["Warm up."], "zh": ["先载入词典"], "ko": ["사전을 먼저 읽어요"]}
_FITTED_ON = {"en": "en-sentences", "zh": "zh-hotel", "ko": "ko-treebank"}


def _morphemes(text: str) -> list[str]:
    return [token.form for token in kiwi().tokenize(text, normalize_coda=True)]


def _splitters(language: str) -> dict[str, Callable[[str], list[str]]]:
    """The peers that split one text, loaded. The last is the quickest."""
    import jieba
    import rjieba

    jieba.setLogLevel(logging.ERROR)
    splitters: dict[str, dict[str, Callable[[str], list[str]]]] = {
        "en": {"scikit-learn's pattern": CountVectorizer().build_analyzer()},
        "zh": {"jieba": jieba.lcut, "rjieba": partial(rjieba.cut, hmm=False)},
        "ko": {"Kiwi": _morphemes},
    }
    for split in splitters[language].values():
        split(*_WARM_UP[language])
    Tokenizer().tokenize(_WARM_UP[language], n_jobs=1)
    return splitters[language]


def _vectorizer(kind: Any, language: str, **options: Any) -> tuple[str, Any]:
    """One of scikit-learn's, over the quickest splitter, and its name."""
    name, split = _splitters(language).popitem()
    if language == "en":
        return kind.__name__, kind(**options)
    return f"{name} + {kind.__name__}", kind(tokenizer=split, token_pattern=None, **options)


def _on_texts(job: Job) -> Job:
    return lambda batch: job(batch.texts)


def _each(split: Job) -> Job:
    return lambda batch: list(map(split, batch.texts))


def _columns(matrix: Any, _: Batch) -> str:
    return f"{matrix.shape[1]:,} columns"


def tokenize() -> Iterator[Row]:
    """Calling the tokenizer on each text, and ``tokenize`` on all."""
    tokenizer = Tokenizer()
    at_once, one_by_one = _on_texts(partial(tokenizer.tokenize, n_jobs=1)), _each(tokenizer)
    for calls, doxa, samples in (
        ("One a text", one_by_one, [*SINGLE, Sample("en-imdb", 5000)]),
        ("One for all", at_once, SMALL + WHOLE),
    ):
        for sample in samples:
            peers = {name: _each(split) for name, split in _splitters(sample.language).items()}
            floors = [(name, peers.pop(name)) for name in ("rjieba", "Kiwi") if name in peers]
            yield {"Calls": calls} | versus(sample, doxa, peers, floor=next(iter(floors), None))


def fit() -> Iterator[Row]:
    """TF-IDF, fitted and applied."""
    ours = Vectorizer(weighting="tfidf", n_jobs=1)
    for sample in SMALL + WHOLE:
        name, theirs = _vectorizer(TfidfVectorizer, sample.language)
        peers = {name: _on_texts(theirs.fit_transform)}
        doxa = _on_texts(ours.fit_transform)
        yield versus(sample, doxa, peers, quality=_columns)


def transform() -> Iterator[Row]:
    """TF-IDF of new texts, by vectorizers fitted on another corpus."""
    for language, corpus in _FITTED_ON.items():
        texts = Sample(corpus, 500 if language == "ko" else 5000).first().texts
        name, theirs = _vectorizer(TfidfVectorizer, language)
        ours = Vectorizer(weighting="tfidf", n_jobs=1)
        for vectorizer in (ours, theirs):
            vectorizer.fit(texts).transform(texts[:1])
        for sample in SINGLE + SMALL:
            if sample.language == language:
                peers = {name: _on_texts(theirs.transform)}
                yield versus(sample, _on_texts(ours.transform), peers)


def large() -> Iterator[Row]:
    """Counts of the largest corpora."""

    def row(
        units: str, sample: Sample, name: str, theirs: Any, patience: float, **options: Any
    ) -> Row:
        ours = _on_texts(Vectorizer(n_jobs=1, **options).fit_transform)
        peers = {name: _on_texts(theirs.fit_transform)}
        return {"Units": units} | versus(sample, ours, peers, quality=_columns, patience=patience)

    imdb, shopping, pairs = Sample("en-imdb"), Sample("zh-shopping"), {"ngram_range": (1, 2)}
    yield row("Words", imdb, *_vectorizer(CountVectorizer, "en"), 12)
    yield row("Words and bigrams", imdb, *_vectorizer(CountVectorizer, "en", **pairs), 0, **pairs)
    yield row("Words", shopping, *_vectorizer(CountVectorizer, "zh"), 3)
    by_jieba = CountVectorizer(tokenizer=_splitters("zh")["jieba"], token_pattern=None)
    yield row("Words", shopping, "jieba + CountVectorizer", by_jieba, 0)
    triples = {"analyzer": "char", "ngram_range": (1, 3)}
    yield row(
        "1 to 3 characters",
        Sample("zh-hotel"),
        "CountVectorizer",
        CountVectorizer(**triples),
        0,
        **triples,
    )


_FIRST_USE = {
    "en": "from sklearn.feature_extraction.text import CountVectorizer as C; C().build_analyzer()",
    "zh": "import jieba; jieba.lcut",
    "ko": "from kiwipiepy import Kiwi; Kiwi(load_multi_dict=False, num_workers=1).tokenize",
}


def first_use() -> Iterator[Row]:
    """A new process that imports a tokenizer and splits one text."""

    def script(split: str, language: str) -> Job:
        return partial(run_script, f"import sys; {split}(sys.argv[1])", *_WARM_UP[language])

    for language, name in {"en": "scikit-learn", "zh": "jieba", "ko": "Kiwi"}.items():
        floor = "import numpy, rjieba; rjieba.cut" if language == "zh" else "import numpy; len"
        yield versus(
            f"One text, {language}",
            script("import doxa; doxa.Tokenizer()", language),
            {name: script(_FIRST_USE[language], language)},
            floor=("NumPy and rjieba" if language == "zh" else "NumPy", script(floor, language)),
        )


def _megabytes(vectorizer: Any) -> float:
    return added_megabytes(partial(vectorizer.fit_transform, corpora.column("en-imdb")))


def memory() -> Iterator[Row]:
    """The peak above the loaded texts of en-imdb."""
    for units, longest in (("Words", 1), ("Words and bigrams", 2)):
        vectorizers = {
            "doxa": Vectorizer(ngram_range=(1, longest), n_jobs=1),
            "CountVectorizer": CountVectorizer(ngram_range=(1, longest)),
        }
        yield {"Units": units} | {
            name: f"{in_new_process(_megabytes, vectorizer):,.0f} MB"
            for name, vectorizer in vectorizers.items()
        }
