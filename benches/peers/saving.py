"""Saving and loading models beside pickle and joblib, and beside other libraries' topic models."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from sklearn.pipeline import make_pipeline

import doxa
from benches.pages import Row, duration
from benches.race import race
from benches.samples import Sample

N_TOPICS = 50


class _Format(NamedTuple):
    save: Callable[[str], Any]
    load: Callable[[str], Any]


def models() -> Iterator[Row]:
    for sample in (Sample("en-movies", 300), Sample("en-movies"), Sample("zh-hotel")):
        batch = sample.first()
        model = doxa.TextClassifier().fit(batch.texts, batch.column("label"))
        yield from _compare(f"`TextClassifier`, {sample}", _formats(model))
    sample = Sample("ko-treebank")
    model = doxa.SentimentAnalyzer().fit(sample.first().texts)
    yield from _compare(f"`SentimentAnalyzer`, {sample}", _formats(model))
    sample = Sample("en-reuters")
    yield from _compare(f"LDA, {N_TOPICS} topics, {sample}", _topic_formats(sample.first().texts))


def _formats(model: Any) -> dict[str, _Format]:
    return {
        "doxa": _Format(partial(doxa.save, model), doxa.load),
        "pickle": _Format(
            lambda path: Path(path).write_bytes(pickle.dumps(model)),
            lambda path: pickle.loads(Path(path).read_bytes()),
        ),
        "joblib": _Format(partial(joblib.dump, model), joblib.load),
        "joblib, `compress=3`": _Format(partial(joblib.dump, model, compress=3), joblib.load),
    }


def _topic_formats(texts: list[str]) -> dict[str, _Format]:
    """Each library's own model of the same words, with its vocabulary and without the texts."""
    ours = make_pipeline(doxa.Vectorizer(), doxa.LDA(N_TOPICS, n_iter=20)).fit(texts)
    documents = list(filter(None, map(doxa.Tokenizer(), texts)))
    sampled = tomotopy.LDAModel(k=N_TOPICS, seed=0)
    for words in documents:
        sampled.add_doc(words)
    sampled.train(20, workers=1)
    terms = Dictionary(documents)
    # Its arrays are dense, so their size does not depend on how long it trains.
    online = LdaModel(list(map(terms.doc2bow, documents[:200])), N_TOPICS, terms, random_state=0)
    return _formats(ours) | {
        "tomotopy": _Format(partial(sampled.save, full=False), tomotopy.LDAModel.load),
        "gensim": _Format(online.save, LdaModel.load),
    }


def _compare(subject: str, formats: dict[str, _Format]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: str(Path(folder, f"model{at}")) for at, name in enumerate(formats)}
        saves = race({name: partial(it.save, paths[name]) for name, it in formats.items()})
        loads = race({name: partial(it.load, paths[name]) for name, it in formats.items()})
        for name, path in paths.items():
            size = sum(file.stat().st_size for file in Path(folder).glob(f"{Path(path).name}*"))
            yield {
                "Model": subject if name == "doxa" else "",
                "Format": name,
                "Save": duration(saves[name].seconds),
                "Load": duration(loads[name].seconds),
                "Size": f"{size / 1e6:,.2f} MB",
            }
