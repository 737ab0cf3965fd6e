"""Rows that are spread over the workers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain
from typing import Any

import dask.bag
import numpy as np
import pandas as pd
from dask.delayed import Delayed
from distributed import Future
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix, issparse, vstack
from sklearn.base import BaseEstimator

from doxa._base.arrays import bounds_of
from doxa._base.errors import InputError
from doxa.distributed.tasks import FAN_IN, Job, add_up, finish, start

#: Some consecutive rows: a list of texts, a matrix, an array or a frame.
Batch = Any

NO_ROWS = "the input has no rows"


class Shards:
    """Texts, labels or the rows of a matrix, in order, in shards that stay on the workers.

    A shard is read and worked on a batch at a time. Nothing is computed until it is needed, and
    then it is computed again for each use, unless :meth:`persist` keeps it.
    """

    def __init__(self, sources: Sequence[Any], steps: Sequence[Job] = ()) -> None:
        # The first step opens a source as batches, and each further one transforms a batch.
        self._sources, self._steps = list(sources), list(steps) or [Job(iter)]

    @classmethod
    def of(cls, parts: Iterable[Any]) -> Shards:
        """Shards from matrices or lists, or from Dask futures or delayed values of them."""
        sources = [Job(_single).on(p) if _is_remote(p) else Job(_single, p).on() for p in parts]
        if not sources:
            raise InputError("there must be at least one shard")
        return cls(sources)

    def __len__(self) -> int:
        return len(self._sources)

    def __repr__(self) -> str:
        return f"<Shards: {len(self):,}>"

    def map(self, function: Callable[[Batch], Batch]) -> Shards:
        """Apply a function of rows, such as ``vectorizer.transform`` or ``model.predict``."""
        if isinstance(model := getattr(function, "__self__", None), BaseEstimator):
            function = getattr(for_worker(model), function.__name__)
        return Shards(self._sources, [*self._steps, Job(_apply, function)])

    def persist(self) -> Shards:
        """The same rows, kept in the workers' memory, or on their disks if that runs short."""
        return Shards(start(self.each(Job(list))))

    def gather(self) -> Batch:
        """All the rows, in this process's memory."""
        return join([batch for batches in finish(self.each(Job(list))) for batch in batches])

    def to_bag(self) -> dask.bag.Bag:
        """The rows as a Dask bag, with a partition for each shard."""
        return dask.bag.from_delayed(self.each(Job(_rows)))

    def each(self, job: Job, *others: Sequence[Any]) -> list[Delayed]:
        """For each shard, a task that calls ``job`` with its batches and its item of ``others``."""
        visit, nodes = Job(_visit), [step.node for step in self._steps]
        visit.name = job.name
        inputs = zip(self._sources, *others, strict=True)
        return [visit.on(job.node, nodes, *own) for own in inputs]

    def total(self, count: Callable[[Batch], Any], add: Callable[[Sequence[Any]], Any]) -> Any:
        """The sum of a ``count`` of each batch, of which nothing else leaves the workers."""
        totals = self.map(count).each(Job(_fold, add))
        [found] = finish([add_up(lambda parts: _fold(add, chain(*parts)), totals)])
        if not found:
            raise InputError(NO_ROWS)
        return found[0]

    def sample(self, most_rows: int, most_size: int, seed: int) -> Delayed:
        """A random sample in order, of about ``most_size`` characters or entries at most."""
        heights, sizes = np.array(finish(self.each(Job(_measure)))).T
        share = min(most_rows / max(heights.sum(), 1), most_size / (sizes.sum() + 1))
        return Job(_join_all).on(self.each(Job(_take), choose_rows(heights, share, seed)))


def choose_rows(
    heights: Sequence[int] | NDArray[Any], share: float, seed: int
) -> list[NDArray[Any]]:
    """A random share of all rows, as each part's own row numbers."""
    bounds = bounds_of(list(heights))
    if not (total := int(bounds[-1])):
        raise InputError(NO_ROWS)
    count = min(max(round(share * total), 1), total)
    rows = np.sort(np.random.default_rng(seed).choice(total, count, replace=False))
    parts = np.split(rows, np.searchsorted(rows, bounds[1:-1]))
    return [own - first for own, first in zip(parts, bounds, strict=False)]


def for_worker(model: Any) -> Any:
    """A copy that takes one thread and draws no bar, since Dask shares out the cores."""
    model = copy(model)
    for name, value in {"n_jobs": 1, "progress": False}.items():
        if hasattr(model, name):
            setattr(model, name, value)
    return model


def take_fit(model: Any, fitted: Any) -> None:
    """Give an estimator what a copy of it has learned."""
    vars(model).update({name: value for name, value in vars(fitted).items() if name.endswith("_")})


def height(batch: Batch) -> int:
    """The number of rows."""
    return int(batch.shape[0]) if hasattr(batch, "shape") else len(batch)


def join(batches: Sequence[Batch]) -> Batch:
    """Batches end to end."""
    if len(batches) == 1:
        return batches[0]
    if not batches or isinstance(batches[0], list):
        return list(chain(*batches))
    if isinstance(batches[0], pd.DataFrame | pd.Series):
        return pd.concat(batches, ignore_index=True)
    return vstack(batches, format="csr") if issparse(batches[0]) else np.concatenate(batches)


def aligned(batch: Batch) -> Batch:
    """A batch that kernels take, even if Dask has moved it between workers."""
    if not isinstance(batch, csr_array | csr_matrix):
        return batch
    is_aligned = all(part.flags.aligned for part in (batch.data, batch.indices, batch.indptr))
    return batch if is_aligned else batch.copy()


def _is_remote(part: Any) -> bool:
    return isinstance(part, Delayed | Future)


def _single(batch: Batch) -> list[Batch]:
    if not height(batch):
        return []
    return [csr_array(batch) if issparse(batch) else batch]


def _apply(function: Callable[[Batch], Batch], batch: Batch) -> Batch:
    """A job takes its function's name, which a partial or a callable object lacks."""
    return function(batch)


def _visit(job: Job, steps: list[Job], source: Any, *others: Any) -> Any:
    batches = map(aligned, steps[0].function(source))
    for step in steps[1:]:
        batches = map(step.function, batches)
    return job.function(batches, *others)


def _rows(batches: Iterator[Batch]) -> list[Any]:
    def rows(batch: Batch) -> Any:
        if isinstance(batch, pd.DataFrame):
            return batch.to_dict("records")
        return batch.tolist() if isinstance(batch, np.ndarray) else batch

    return [row for batch in batches for row in rows(batch)]


def _fold(add: Callable[[Sequence[Any]], Any], counts: Iterable[Any]) -> list[Any]:
    """The sum in a list, which is empty if there is nothing to add."""
    held: list[Any] = []
    for count in counts:
        held = [add([*held, count])] if len(held) == FAN_IN - 1 else [*held, count]
    return [add(held)] if len(held) > 1 else held


def _measure(batches: Iterator[Batch]) -> NDArray[np.int64]:
    totals = np.zeros(2, dtype=np.int64)
    for batch in batches:
        totals += height(batch), sum(map(len, batch)) if isinstance(batch, list) else batch.size
    return totals


def _take(batches: Iterator[Batch], rows: NDArray[np.intp]) -> list[Batch]:
    taken = []
    for batch in batches:
        own, rows = rows[rows < height(batch)], rows[rows >= height(batch)] - height(batch)
        taken.append([batch[row] for row in own] if isinstance(batch, list) else batch[own])
    return taken


def _join_all(parts: list[list[Batch]]) -> Batch:
    return join(list(chain(*parts)))
