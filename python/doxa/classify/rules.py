"""Hand-written rules, tried in order, with a model for the texts that none of them matches."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags

from doxa._base.arrays import Floats
from doxa._base.checks import check_texts
from doxa._base.errors import InputError
from doxa.classify.calibration import NOTHING_ACCEPTED, Threshold
from doxa.classify.expressions import evaluate, find_phrases, parse
from doxa.classify.labels import Labels, Positions, check_labels, find_classes
from doxa.classify.text import TextClassifier, queue_below
from doxa.text.tokenizer import Tokenizer
from doxa.text.user_terms import read_words

Rules = Sequence[str | tuple[str, Any]] | PathLike[str]
NO_MATCH = -1


class RuleClassifier(ClassifierMixin, BaseEstimator):
    """Label a text by the first rule that it satisfies. Rules need no training.

    Parameters
    ----------
    rules : list or path
        Each is ``"expression -> label"`` or an ``(expression, label)`` pair; a file has one a
        line, and comments that begin with ``#``. An expression joins words and phrases by ``NOT``,
        ``AND`` and ``OR``, which bind in that order, and by brackets. Words next to each other
        form a phrase, as does anything in double quotes.
    fallback : classifier of texts, optional
        Labels the texts that match no rule; without it they get None. ``fit(texts, labels)``
        trains a copy of it. Otherwise it is used as it is.
    language : {"auto", "en", "zh", "ko"}, default="auto"
    n_jobs : int or None, default=-1

    Attributes
    ----------
    classes_ : ndarray
        The labels of the rules and of the fallback.
    rules_ : list of (list of str, label)
        The parsed rules.
    fallback_ : classifier or None

    Examples
    --------
    >>> rules = RuleClassifier(["(refund OR money back) AND NOT thanks -> billing"])
    >>> rules.predict(["I want my money back", "Got the refund, thanks"]).tolist()
    ['billing', None]
    """

    def __init__(
        self, rules: Rules, *, fallback: Any = None, language: str = "auto", n_jobs: int | None = -1
    ) -> None:
        self.rules = rules
        self.fallback = fallback
        self.language = language
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str] | None = None, y: Iterable[Any] | None = None) -> Self:
        """Read the rules and, if there are labels, train the fallback on all the texts."""
        tokenizer = Tokenizer(self.language)
        rules = [(parse(expression, tokenizer), label) for expression, label in _read(self.rules)]
        fallback = self.fallback
        if fallback is not None and y is not None:
            labels = check_labels(y)
            find_classes(labels)
            fallback = clone(fallback).fit(X, labels)
        if fallback is not None and not hasattr(fallback, "classes_"):
            raise InputError("the fallback is not trained: call fit with texts and their labels")
        learnt = [] if fallback is None else list(np.asarray(fallback.classes_).tolist())
        self.rules_ = [(steps, _as_learnt(label, learnt)) for steps, label in rules]
        self.classes_ = np.unique(check_labels([label for _, label in self.rules_] + learnt))
        self.fallback_ = fallback
        return self

    def match(self, X: Iterable[str]) -> Positions:
        """The position of the rule that decides each text, or -1."""
        tokens = Tokenizer(self.language).tokenize(X, n_jobs=self.n_jobs)
        expressions = [steps for steps, _ in self._ready().rules_]
        holders, deciders = find_phrases(expressions, tokens), np.full(len(tokens), NO_MATCH)
        for position, steps in reversed(list(enumerate(expressions))):
            deciders[evaluate(steps, holders)] = position
        return deciders

    def predict(self, X: Iterable[str]) -> Labels:
        """The label of each text."""
        ready, texts = self._ready(), check_texts(X)
        deciders = ready.match(texts)
        labels = np.array([*(label for _, label in ready.rules_), None], dtype=object)[deciders]
        if len(rest := np.flatnonzero(deciders == NO_MATCH)):
            if ready.fallback_ is None:
                return labels
            labels[rest] = ready.fallback_.predict([texts[row] for row in rest])
        return labels.astype(ready.classes_.dtype)

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """A rule is certain. With no rule and no fallback, the classes are equally likely."""
        ready, texts = self._ready(), check_texts(X)
        return ready._probabilities(texts, ready.match(texts))

    def threshold(self, target_accuracy: float = 0.95) -> Threshold:
        """That of a ``TextClassifier`` as the fallback. With any other, no confidence is enough."""
        fallback = self._ready().fallback_
        if isinstance(fallback, TextClassifier):
            return fallback.threshold(target_accuracy)
        return NOTHING_ACCEPTED

    def review_queue(self, X: Iterable[str], target_accuracy: float = 0.95) -> pd.DataFrame:
        """The row, label and confidence of the texts for a person to label, least sure first.

        They are the texts that match no rule and fall below ``threshold``.
        """
        ready, texts = self._ready(), check_texts(X)
        deciders = ready.match(texts)
        least = ready.threshold(target_accuracy).confidence
        queue = queue_below(least, ready._probabilities(texts, deciders), ready.classes_)
        is_unmatched = deciders[queue["row"]] == NO_MATCH
        queue = queue.iloc[np.flatnonzero(is_unmatched)].reset_index(drop=True)
        return queue.assign(label=None, confidence=0.0) if ready.fallback_ is None else queue

    def _probabilities(self, texts: list[str], deciders: Positions) -> Floats:
        codes = np.searchsorted(self.classes_, [label for _, label in self.rules_])
        shares = np.zeros((len(texts), len(self.classes_)))
        matched, rest = np.flatnonzero(deciders != NO_MATCH), np.flatnonzero(deciders == NO_MATCH)
        shares[matched, codes[deciders[matched]]] = 1
        if self.fallback_ is None:
            shares[rest] = 1 / len(self.classes_)
        elif len(rest):
            columns = np.searchsorted(self.classes_, self.fallback_.classes_)
            shares[np.ix_(rest, columns)] = self.fallback_.predict_proba([texts[at] for at in rest])
        return shares

    def _ready(self) -> Self:
        """This classifier if it is fitted, or else a fitted copy."""
        if hasattr(self, "rules_"):
            return self
        return type(self)(**self.get_params(deep=False)).fit()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.requires_fit = False
        return tags


def _as_learnt(label: Any, learnt: list[Any]) -> Any:
    """The model's own form of a rule's label, which may be a number or be in another case."""
    alike = (known for known in learnt if str(known).casefold() == str(label).casefold())
    return label if label in learnt else next(alike, label)


def _read(rules: Rules) -> list[tuple[str, Any]]:
    if isinstance(rules, PathLike):
        rules = [line for line in read_words(rules) if not line.startswith("#")]
    elif isinstance(rules, str) or not isinstance(rules, Sequence):
        raise InputError(f"rules must be a list, or the Path of a file, got {rules!r}")
    if not rules:
        raise InputError("there must be at least one rule")
    pairs = []
    for rule in rules:
        match [part.strip() for part in rule.rsplit("->", 1)] if isinstance(rule, str) else rule:
            case [str(expression), label] if label not in ("", None):
                pairs.append((expression, label))
            case _:
                raise InputError(f"a rule must look like 'expression -> label', got {rule!r}")
    return pairs
