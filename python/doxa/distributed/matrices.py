"""Shards of a matrix, held by the workers for a fit that passes over them many times."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from dask.delayed import Delayed
from distributed import Future

from doxa._base.errors import InputError
from doxa.distributed.checkpoints import digest
from doxa.distributed.shards import NO_ROWS, Batch, Shards, height, join
from doxa.distributed.tasks import Job, finish, start


class Facts(NamedTuple):
    """What the driver knows of a shard. ``mass`` is the sum of its entries."""

    n_rows: int
    n_columns: int
    mass: float
    digest: str


@dataclass(frozen=True)
class Held:
    """A matrix on the workers for each shard that has rows."""

    matrices: list[Future[Any]]
    facts: list[Facts]

    @classmethod
    def of(
        cls, shards: Shards, check: Callable[[Batch], Batch], n_shards: int | None = None
    ) -> Self:
        """Check and keep the shards, joined or cut into ``n_shards`` of them if that is given."""
        tasks = shards.each(Job(_whole, check))
        matrices, describe = start(_reshard(tasks, n_shards or len(tasks))), Job(_describe)
        facts = finish([describe.on(matrix) for matrix in matrices])
        filled = [at for at, own in enumerate(facts) if own is not None]
        if not filled:
            raise InputError(NO_ROWS)
        check_widths({facts[at].n_columns for at in filled})
        return cls([matrices[at] for at in filled], [facts[at] for at in filled])

    @property
    def n_columns(self) -> int:
        return self.facts[0].n_columns

    @property
    def digests(self) -> list[str]:
        return [facts.digest for facts in self.facts]


def _reshard(tasks: list[Delayed], count: int) -> list[Delayed]:
    if count == len(tasks):
        return tasks
    if count < len(tasks):
        job, groups = Job(_join_shards), np.array_split(np.arange(len(tasks)), count)
        return [job.on([tasks[at] for at in group]) for group in groups]
    job, cuts = Job(_cut), map(len, np.array_split(np.arange(count), len(tasks)))
    return [job.on(task, at, n) for task, n in zip(tasks, cuts, strict=True) for at in range(n)]


def _cut(matrix: Batch, part: int, n_parts: int) -> Batch:
    return matrix[height(matrix) * part // n_parts : height(matrix) * (part + 1) // n_parts]


def _whole(check: Callable[[Batch], Batch], batches: Iterator[Batch]) -> Batch:
    return _join_shards([check(_refuse_texts(batch)) for batch in batches])


def _refuse_texts(batch: Batch) -> Batch:
    if isinstance(batch, list) and isinstance(batch[0], str):
        raise InputError("expected a matrix, got texts: use texts.map(vectorizer.transform)")
    return batch


def _join_shards(matrices: list[Batch]) -> Batch:
    filled = [matrix for matrix in matrices if height(matrix)]
    check_widths({matrix.shape[1] for matrix in filled})
    return join(filled)


def check_widths(widths: set[int]) -> None:
    """Refuse shards that differ in their numbers of columns."""
    if len(widths) > 1:
        raise InputError("the shards must have the same columns: use one fitted Vectorizer")


def _describe(matrix: Batch) -> Facts | None:
    if not height(matrix):
        return None
    is_dense, (n_rows, n_columns) = isinstance(matrix, np.ndarray), matrix.shape
    arrays = [matrix] if is_dense else [matrix.indptr, matrix.indices, matrix.data]
    return Facts(n_rows, n_columns, float(arrays[-1].sum()), digest([n_columns, *arrays]))
