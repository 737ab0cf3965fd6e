"""Cross-validation in which nothing about a text is learnt before it is tested (Kohavi 1995)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from doxa._base.arrays import Floats
from doxa._base.checks import Seed, check_integer, check_number, check_seed, check_texts
from doxa._base.errors import InputError
from doxa._base.messages import counted
from doxa._base.run import running
from doxa.classify.explanation import Explanation
from doxa.classify.labels import Labels, Positions, check_labels, deal_folds, find_classes
from doxa.classify.rules import NO_MATCH, RuleClassifier
from doxa.classify.text import TextClassifier
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens


class Mistake(NamedTuple):
    """A wrong prediction. Only a ``TextClassifier`` explains it, against the true label."""

    row: int
    truth: Any
    predicted: Any
    confidence: float
    explanation: Explanation | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What each text was predicted to be while its fold was held out, and the worst mistakes."""

    truth: Labels
    predicted: Labels
    confidence: Floats
    folds: Positions
    mistakes: list[Mistake]

    @property
    def classes(self) -> Labels:
        """Every label that is true of a text or was predicted."""
        return np.union1d(self.truth, self.predicted)

    @property
    def fold_accuracies(self) -> Floats:
        """The accuracy on each fold."""
        return np.bincount(self.folds, self.truth == self.predicted) / np.bincount(self.folds)

    def confusion(self) -> pd.DataFrame:
        """Counts pooled over the folds: a row for each true class, a column for each prediction."""
        counts = confusion_matrix(self.truth, self.predicted, labels=self.classes)
        return pd.DataFrame(counts, index=self.classes, columns=self.classes)

    def scores(self, beta: float = 1.0) -> pd.DataFrame:
        """Precision, recall, F and size of each class, then micro, macro and weighted averages."""
        options = {"beta": check_number("beta", beta, above=0), "zero_division": 0}
        by_class = precision_recall_fscore_support(
            self.truth, self.predicted, average=None, **options
        )
        rows = list(zip(self.classes.tolist(), *by_class, strict=True))
        for average in ("micro", "macro", "weighted"):
            *means, _ = precision_recall_fscore_support(
                self.truth, self.predicted, average=average, **options
            )
            rows.append((f"{average} average", *means, len(self.truth)))
        columns = ["class", "precision", "recall", f"f{beta:g}", "texts"]
        return pd.DataFrame(rows, columns=columns).astype({"texts": int})


def cross_validate(
    classifier: Any,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    folds: int | ArrayLike = 10,
    n_mistakes: int = 10,
    random_state: Seed = 0,
    progress: bool = False,
) -> Evaluation:
    """Train a fresh copy of a classifier of texts for each fold, and test it on that fold.

    Parameters
    ----------
    classifier : estimator with ``predict_proba``
    texts, labels
    folds : int or array of shape (n_texts,), default=10
        A number of stratified folds, which keep the copies of a text together; or each text's fold.
    n_mistakes : int, default=10
        How many of the most confident mistakes to keep. Copies of a text count as one.
    """
    texts = check_texts(texts)
    truth = check_labels(labels)
    check_integer("n_mistakes", n_mistakes, at_least=0)
    if len(texts) != len(truth):
        raise InputError(f"{len(texts)} texts need one label each, got {len(truth)}")
    codes = np.searchsorted(find_classes(truth), truth)
    fold_of = _assign_folds(folds, texts, codes, check_seed(random_state))
    _refuse_unlabelled(classifier, texts)
    documents = _tokenize_once(classifier, texts, progress)

    def take(rows: Positions) -> Tokens | list[str]:
        return documents.take(rows) if isinstance(documents, Tokens) else [texts[at] for at in rows]

    predicted, confidence = np.empty(len(texts), dtype=object), np.empty(len(texts))
    worst: list[int] = []
    explanations: dict[int, Explanation | None] = {}
    n_folds = fold_of.max() + 1
    with running("Cross-validating", 1, progress) as run:
        for fold in range(n_folds):
            train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
            model = clone(classifier).fit(take(train), truth[train])
            probabilities = model.predict_proba(take(test))
            predicted[test] = model.classes_[probabilities.argmax(axis=1)].tolist()
            confidence[test] = probabilities.max(axis=1)
            wrong = test[predicted[test] != truth[test]]
            fresh = _worst_rows(wrong, texts, confidence)[:n_mistakes]
            worst = sorted([*worst, *fresh], key=lambda row: -confidence[row])[:n_mistakes]
            # A fold's model is not kept, so whatever is among the worst so far is explained now.
            for row in set(fresh).intersection(worst):
                explanations[row] = _explain(model, texts[row], truth[row].item())
            run.report((fold + 1) / n_folds)
    mistakes = [
        Mistake(row, truth[row].item(), predicted[row], float(confidence[row]), explanations[row])
        for row in worst
    ]
    return Evaluation(truth, check_labels(predicted), confidence, fold_of, mistakes)


def _worst_rows(rows: Positions, texts: list[str], confidence: Floats) -> list[int]:
    """The most confident first, and only one copy of each text."""
    firsts: dict[str, int] = {}
    for row in rows[np.argsort(-confidence[rows], kind="stable")].tolist():
        firsts.setdefault(texts[row], row)
    return list(firsts.values())


def _assign_folds(
    folds: int | ArrayLike, texts: list[str], codes: Positions, seed: int
) -> Positions:
    if np.ndim(folds):
        names, fold_of = np.unique(folds, return_inverse=True)
        if fold_of.shape != codes.shape or len(names) < 2:
            raise InputError("folds must name one fold for each text, and at least two in all")
    else:
        k = check_integer("folds", folds, at_least=2)
        plain = [" ".join(text.casefold().split()) for text in texts]
        keys, distinct = pd.factorize(np.array(plain, dtype=object))
        if k > len(distinct):
            raise InputError(f"{k} folds need as many distinct texts, got {len(distinct)}")
        fold_of = deal_folds(codes, keys, k, np.random.default_rng(seed))
    if any(np.ptp(codes[fold_of != fold]) == 0 for fold in range(fold_of.max() + 1)):
        raise InputError("one of the folds leaves a single class to train on; label more texts")
    return fold_of


def _refuse_unlabelled(classifier: Any, texts: list[str]) -> None:
    """Rules alone give some texts no label, and scoring those as any class would be wrong."""
    if isinstance(classifier, RuleClassifier) and classifier.fallback is None:
        unmatched = int(np.count_nonzero(classifier.match(texts) == NO_MATCH))
        if unmatched:
            raise InputError(f"no rule matches {counted(unmatched, 'text')}; give a fallback")


def _tokenize_once(classifier: Any, texts: list[str], progress: bool) -> Tokens | list[str]:
    """Tokenizing learns nothing from the corpus, so the folds can share it."""
    if not isinstance(classifier, TextClassifier):
        return texts
    options = classifier.features or {}
    tokenizer = Tokenizer(options.get("language", "auto"), terms=options.get("terms"))
    return tokenizer.tokenize(texts, n_jobs=classifier.n_jobs, progress=progress)


def _explain(model: Any, text: str, truth: Any) -> Explanation | None:
    if isinstance(model, RuleClassifier) and model.match([text])[0] == NO_MATCH:
        model = model.fallback_
    if not isinstance(model, TextClassifier):
        return None
    return model.explain(text, rival=truth if truth in model.classes_ else None)
