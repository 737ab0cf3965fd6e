"""Estimators that are sums over documents, and so equal those fitted on one machine."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from doxa._base.arrays import Indices
from doxa._base.errors import InputError
from doxa.classify import NaiveBayes
from doxa.classify.labels import Labels, check_labels, find_classes
from doxa.distributed.matrices import check_widths
from doxa.distributed.shards import Batch, Shards, for_worker, height, take_fit
from doxa.distributed.tasks import Job, add_up, finish
from doxa.features.vectorizer import Vectorizer
from doxa.features.vocabulary import Vocabulary

#: N-grams, how many documents hold each, and how many documents there are.
Survey = tuple[Vocabulary, Indices, int]


def fit_vectorizer(model: Vectorizer, texts: Shards) -> None:
    """Limits on document frequency apply to the sums, so no shard drops a term by itself."""
    if model.phrases or model.zones:
        raise InputError("phrases and zones are not available on a cluster; name phrases in terms")
    model._prepare()
    model._conclude(*texts.total(partial(_survey, for_worker(model)), _join_surveys))


def _survey(model: Vectorizer, texts: list[str]) -> Survey:
    return *model._survey(texts), height(texts)


def _join_surveys(surveys: Sequence[Survey]) -> Survey:
    return *Vocabulary.join([own[:2] for own in surveys]), sum(own[2] for own in surveys)


def fit_naive_bayes(model: NaiveBayes, counts: Shards, labels: Shards) -> None:
    """Each shard is counted against all the classes, which it need not hold."""
    if len(counts) != len(labels):
        raise InputError(f"{len(counts)} shards need as many shards of labels, got {len(labels)}")
    classes = find_classes(labels.total(_distinct, _join_distinct))
    job = Job(_count_classes, clone(model), classes)
    [total] = finish([add_up(_join_models, counts.each(job, labels.each(Job(_all_labels))))])
    take_fit(model, total)


def _distinct(labels: Batch) -> Labels:
    return np.unique(check_labels(labels))


def _join_distinct(parts: Sequence[Labels]) -> Labels:
    return _distinct([label for part in parts for label in part.tolist()])


def _all_labels(batches: Iterator[Batch]) -> Labels:
    return check_labels(label for batch in batches for label in batch)


def _count_classes(
    blank: NaiveBayes, classes: Labels, batches: Iterator[Batch], labels: Labels
) -> NaiveBayes:
    model: NaiveBayes = clone(blank)
    done = 0
    for batch in batches:
        own = labels[done : done + height(batch)]
        done += height(batch)
        if done <= len(labels):
            model.partial_fit(batch, own, classes)
    if done != len(labels):
        raise InputError(f"a shard has {done:,} rows, but {len(labels):,} labels")
    return model


def _join_models(models: Sequence[NaiveBayes]) -> Any:
    first, *others = [model for model in models if hasattr(model, "classes_")] or models[:1]
    total = copy(first)
    for other in others:
        check_widths({total.n_features_in_, other.n_features_in_})
        total.class_count_ = total.class_count_ + other.class_count_
        total.feature_count_ = total.feature_count_ + other.feature_count_
    return total
