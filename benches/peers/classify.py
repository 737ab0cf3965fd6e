"""Classifying raw text: speed beside the scikit-learn recipes, and accuracy on public corpora."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any
from unittest.mock import patch

import joblib
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from benches.pages import Row, duration
from benches.peers._accuracy import calibration_error, outcomes
from benches.peers._pipelines import ScikitNBSVM, pipeline_like
from benches.processes import run_doxa, run_script
from benches.samples import SINGLE, SMALL, Batch, Sample
from benches.segmenters import import_floor, segmented, segmenter_floor
from benches.sweep import Job, versus
from doxa import NBSVM, NaiveBayes, RuleClassifier, TextClassifier, Tokenizer, Vectorizer, save
from doxa.classify import cross_validate

_OTHER_METHODS = ("nb", "binary-nb", "svm", "maxent", "knn")
# Wang and Manning 2012: bigram binarized naive Bayes, and bigram NBSVM.
_PUBLISHED = {"en-movies": (85.85, 89.45), "en-imdb": (86.59, 91.22), "en-sentences": (79.0, 79.4)}
_PATIENCE = 1.0

_SCRIPT = """
import sys, joblib, pandas as pd
from sklearn.model_selection import cross_val_predict
from benches.segmenters import segmented
command, language, table, model, out = sys.argv[1:]
frame, pipeline = pd.read_csv(table, keep_default_na=False), joblib.load(model)
texts = segmented(frame["text"].tolist(), language)
if command == "train":
    joblib.dump(pipeline.fit(texts, frame["label"]), out)
elif command == "evaluate":
    print((cross_val_predict(pipeline, texts, frame["label"], cv=10) == frame["label"]).mean())
else:
    frame.assign(prediction=pipeline.predict(texts)).to_csv(out)
"""


def accuracy() -> Iterator[Row]:
    for corpus in (*_PUBLISHED, "zh-shopping", "ko-movies"):
        *right, confidence = outcomes(corpus, threads=-1)
        cells = [f"{100 * own.mean():.2f}" for own in right]
        for place, published in enumerate(_PUBLISHED.get(corpus, ())):
            cells[place] += f" ({published})"
        names = ("Bigram binarized NB", "Bigram `NBSVM`", "`TextClassifier`")
        error = f"{100 * calibration_error(right[-1], confidence):.2f}"
        yield {"Corpus": corpus, **dict(zip(names, cells, strict=True)), "Calibration error": error}


def _labelled(rows: list[dict[str, Any]]) -> tuple[list[str], list[str]]:
    """Texts and their classes. A Reuters story takes its first topic."""
    labels = [row.get("label") or row.get("category") or row["labels"][0] for row in rows]
    return [row["text"] for row in rows], labels


def _row(sample: Sample, ours: Job, theirs: Job, peer: str = "scikit-learn", **options: Any) -> Row:
    options.setdefault("floor", segmenter_floor(sample.language))
    return versus(sample, ours, {peer: theirs}, patience=_PATIENCE, **options)


def _trained(sample: Sample, method: str, size: int) -> tuple[TextClassifier, Any]:
    """doxa's classifier and its peer, fitted to other texts."""
    texts, labels = _labelled(sample.spare(size).rows)
    ours = TextClassifier(method, n_jobs=1).fit(texts, labels)
    return ours, pipeline_like(ours, sample.language).fit(segmented(texts, sample.language), labels)


@contextmanager
def _svm_clock() -> Iterator[list[float]]:
    """The seconds of each call of ``LinearSVC.fit``."""
    seconds, fit = [], LinearSVC.fit

    def timed(*arguments: Any) -> Any:
        start, model = process_time(), fit(*arguments)
        seconds.append(process_time() - start)
        return model

    with patch.object(LinearSVC, "fit", timed):
        yield seconds


def _training_row(sample: Sample, method: str, calibrated: bool = False) -> Row:
    """Fit four fifths and predict the rest. The peer copies the features that doxa just chose."""
    model, _ = _trained(sample, method, 100)
    in_liblinear = []

    def ours(batch: Batch) -> float:
        (texts, labels), cut = _labelled(batch.rows), len(batch.rows) // 5
        with _svm_clock() as seconds:
            model.fit(texts[cut:], labels[cut:])
        in_liblinear.append(sum(seconds))
        return float(model.score(texts[:cut], labels[:cut]))

    def theirs(batch: Batch) -> float:
        (texts, labels), cut = _labelled(batch.rows), len(batch.rows) // 5
        texts, peer = segmented(texts, sample.language), pipeline_like(model, sample.language)
        if calibrated:
            peer.steps[-1] = ("calibrated", CalibratedClassifierCV(peer[-1], ensemble=False))
        return float(peer.fit(texts[cut:], labels[cut:]).score(texts[:cut], labels[:cut]))

    peer = "scikit-learn, calibrated" if calibrated else "scikit-learn"
    row = _row(sample, ours, theirs, peer, quality=lambda right, _: f"{right:.1%}")
    if any(in_liblinear):
        row["In `LinearSVC`"] = duration(np.median(in_liblinear))
    return {"Method": method, "Classes": len(model.classes_)} | row


def train() -> Iterator[Row]:
    for sample in SMALL:
        yield _training_row(sample, "nbsvm")
    for sample in (SMALL[0], SMALL[-1]):
        yield _training_row(sample, "nbsvm", calibrated=True)
    for corpus in ("en-tweets", "en-reuters", "en-newsgroups", "zh-hotel"):
        yield _training_row(Sample(corpus), "nbsvm")
    for sample in (Sample("en-imdb", 20_000), Sample("ko-movies", 5_000)):
        yield _training_row(sample, "nbsvm")


def methods() -> Iterator[Row]:
    for method in _OTHER_METHODS:
        for sample in (
            Sample("en-imdb", 300),
            Sample("en-reuters", 5_000),
            Sample("zh-hotel", 3_000),
        ):
            yield _training_row(sample, method)


def _prediction_row(sample: Sample, ours: TextClassifier, theirs: Any) -> Row:
    def peer(batch: Batch) -> Any:
        return theirs.predict(segmented(batch.texts, sample.language))

    return {"Method": ours.method} | _row(sample, lambda batch: ours.predict(batch.texts), peer)


def predict() -> Iterator[Row]:
    for single, small in zip(SINGLE, SMALL, strict=True):
        is_slow = single.corpus in ("zh-news", "ko-movies")
        models = _trained(single, "nbsvm", 300 if is_slow else 1_000)
        for sample in (single, small, Sample(single.corpus, 2_000 if is_slow else 10_000)):
            yield _prediction_row(sample, *models)
    for method in _OTHER_METHODS:
        models = _trained(SINGLE[0], method, 5_000)
        for sample in (SINGLE[0], SMALL[0]):
            yield _prediction_row(sample, *models)


def _explanation_row(sample: Sample, ours: TextClassifier, theirs: Any) -> Row:
    """The peer lists each text's n-grams with their weights. It does not find them in the text."""
    names, [svm] = theirs[0].get_feature_names_out(), theirs[-1].estimators_
    weights = (svm.svm_.coef_ * svm.ratio_)[0]

    def peer(batch: Batch) -> Any:
        X = theirs[0].transform(segmented(batch.texts, sample.language))
        rows, columns = X.nonzero()
        signed = np.sign(svm.decision_function(X))[rows] * weights[columns]
        return pd.DataFrame({"row": rows, "ngram": names[columns], "weight": signed})

    return _row(sample, lambda batch: ours.explain_words(batch.texts), peer)


def explain() -> Iterator[Row]:
    for corpus in ("en-sentences", "en-imdb", "zh-hotel", "ko-movies"):
        models = _trained(Sample(corpus), "nbsvm", 1_000)
        for size in (1, 300, 3_000):
            yield _explanation_row(Sample(corpus, size), *models)


def _rules_row(sample: Sample) -> Row:
    """Twenty rules, each ``(a OR b) AND NOT c``, of words that are fairly common."""
    tokenizer = Tokenizer()
    tokens = tokenizer.tokenize(sample.spare(300).texts)
    counts = Counter(term for terms in tokens.lists() for term in terms if term.isalpha())
    triples = np.reshape([term for term, _ in counts.most_common(160)[100:]], (20, 3)).tolist()
    rules = [(f"({a} OR {b}) AND NOT {c}", label) for label, (a, b, c) in enumerate(triples)]
    model, word = RuleClassifier(rules, n_jobs=1).fit(), re.compile(r"\w+")

    def peer(batch: Batch) -> list[int | None]:
        labels = []
        for text in segmented(batch.texts, sample.language):
            words = set(word.findall(text.lower()))
            hits = ((a in words or b in words) and c not in words for a, b, c in triples)
            labels.append(next((label for label, hit in enumerate(hits) if hit), None))
        return labels

    floor = ("`Tokenizer`", lambda batch: tokenizer.tokenize(batch.texts, n_jobs=1))
    return _row(sample, lambda batch: model.predict(batch.texts), peer, "`re`, sets", floor=floor)


def rules() -> Iterator[Row]:
    for sample in (SINGLE[0], SMALL[0], SMALL[1], Sample("en-imdb"), Sample("zh-hotel")):
        yield _rules_row(sample)


def _evaluation_row(sample: Sample) -> Row:
    model, pipeline = _trained(sample, "nbsvm", 100)

    def ours(batch: Batch) -> Any:
        return cross_validate(model, *_labelled(batch.rows), folds=5).predicted

    def theirs(batch: Batch) -> Any:
        texts, labels = _labelled(batch.rows)
        return cross_val_predict(pipeline, segmented(texts, sample.language), labels, cv=5)

    def quality(predicted: Any, batch: Batch) -> str:
        return f"{np.mean(predicted == _labelled(batch.rows)[1]):.1%}"

    return _row(sample, ours, theirs, quality=quality)


def evaluate() -> Iterator[Row]:
    yield _evaluation_row(SMALL[0])
    for corpus in ("en-tweets", "en-imdb", "zh-hotel", "ko-movies"):
        yield _evaluation_row(Sample(corpus, 2_000))


def _fit_and_predict(model: Any, X: Any, labels: Any) -> Any:
    return model.fit(X, labels).predict(X)


def matrices() -> Iterator[Row]:
    nbsvm = NBSVM(smoothing="proportional", beta=0.5, unit_length=True, tol=0.3)
    pairs = [(NaiveBayes(), MultinomialNB()), (nbsvm, OneVsRestClassifier(ScikitNBSVM()))]
    for sample in (SMALL[1], Sample("en-imdb", 10_000), Sample("en-newsgroups", 5_000)):
        texts, labels = _labelled(sample.first().rows)
        X = Vectorizer(weighting="boolean", ngram_range=(1, 2)).fit_transform(texts)
        for pair in pairs:
            ours, theirs = (partial(_fit_and_predict, own, X, np.array(labels)) for own in pair)
            row = versus(str(sample), ours, {"scikit-learn": theirs}, patience=_PATIENCE)
            yield {"Model": f"`{type(pair[0]).__name__}`"} | row


def _command_row(command: str, sample: Sample, folder: Path) -> Row:
    table, out = sample.first().write_csv(folder / "texts.csv", "label"), folder / "out.csv"
    our_model, their_model = folder / "model.doxa", folder / "model.joblib"
    ours, theirs = _trained(sample, "nbsvm", 1_000)
    save(ours, our_model)
    joblib.dump(theirs if command == "predict" else clone(theirs), their_model)
    arguments = {
        "train": [table, "--out", our_model],
        "evaluate": [table],
        "predict": [our_model, table, "--out", out],
    }[command]
    script = partial(run_script, _SCRIPT, command, sample.language, table, their_model, out)
    row = versus(
        str(sample),
        partial(run_doxa, command, *arguments, "--jobs", 1),
        {"scikit-learn": script},
        floor=import_floor(sample.language),
    )
    return {"Command": f"`doxa {command}`"} | row


def commands() -> Iterator[Row]:
    jobs = {
        "train": (SMALL[0], Sample("en-imdb", 10_000), Sample("zh-hotel")),
        "predict": (SINGLE[0], Sample("en-imdb", 20_000), SMALL[-1]),
        "evaluate": (SMALL[0], Sample("en-imdb", 2_000)),
    }
    with TemporaryDirectory() as folder:
        for command, samples in jobs.items():
            for sample in samples:
                yield _command_row(command, sample, Path(folder))
