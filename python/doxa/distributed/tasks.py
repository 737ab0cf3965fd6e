"""Work as Dask tasks. Each is a pure function, which Dask runs again if its result is lost."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cached_property, partial
from typing import Any

import cloudpickle
import dask
from dask.delayed import Delayed
from distributed import Future, KilledWorker, as_completed, get_worker, wait
from distributed.comm import CommClosedError

from doxa._base.run import running
from doxa.distributed import connection
from doxa.distributed.connection import ClusterError, Watch, check_version, current_client

#: Results that one task adds up.
FAN_IN = 8
_GATHER_SECONDS = 15
_FAILED = ("error", "cancelled")


class Job:
    """A function with its fixed arguments, which Dask neither searches nor copies for each task.

    It travels as plain bytes. Arrays that Dask packs can arrive misaligned, which kernels refuse.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.name = function.__name__.strip("_<>").replace("_", "-")
        self.version = connection.VERSION
        self._packed: bytes = cloudpickle.dumps(partial(function, *arguments), protocol=4)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("name", "version", "_packed")}

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The function, once a worker needs it."""
        function: Callable[..., Any] = cloudpickle.loads(self._packed)
        return function

    @cached_property
    def node(self) -> Delayed:
        """The job as a part of a graph."""
        node: Delayed = dask.delayed(self, traverse=False)
        return node

    def on(self, *inputs: Any) -> Delayed:
        """The task that calls the function, with further arguments that other tasks may supply."""
        key = f"{self.name}-{uuid.uuid4().hex}"
        task: Delayed = dask.delayed(perform)(self.node, *inputs, dask_key_name=key)
        return task


def perform(job: Job, *inputs: Any) -> Any:
    """Run on a worker, which may have joined after the cluster was checked."""
    check_version(get_worker().address, connection.VERSION, job.version)
    return job.function(*inputs)


def add_up(add: Callable[[Sequence[Any]], Any], tasks: Sequence[Delayed]) -> Delayed:
    """Join results a few at a time, in an order that no worker's pace can change."""
    job = Job(add)
    while len(tasks) > 1:
        tasks = list(map(job.on, in_groups(tasks)))
    return tasks[0]


def in_groups(items: Sequence[Any]) -> list[list[Any]]:
    """Neighbours, as many at a time as one task adds up."""
    return [list(items[at : at + FAN_IN]) for at in range(0, len(items), FAN_IN)]


def start(tasks: Sequence[Delayed]) -> list[Future[Any]]:
    """Have the workers compute results and keep them."""
    # A model is large, and belongs in the graph so that the loss of a worker cannot lose it.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "100GB"}):
        return list(current_client().compute(list(tasks), optimize_graph=False))


def finish(tasks: Sequence[Delayed]) -> list[Any]:
    """The results, brought here and copied out of Dask's buffers."""
    return deepcopy(results(start(tasks)))


def results(futures: list[Future[Any]], check: Callable[[], None] = lambda: None) -> list[Any]:
    """Wait for the results. Meanwhile ``check`` may raise, as does a cluster that cannot work."""
    watch, patience = Watch(), _GATHER_SECONDS
    with explaining_failures():
        while True:
            for future in futures:
                if future.status in _FAILED:
                    future.result()  # Raises what the task did.
            with suppress(TimeoutError):
                wait(futures, timeout=1)
                # A result can be lost before it is fetched, and might never be computed again.
                gather = partial(watch.client.gather, futures, asynchronous=True)
                patience *= 2
                return list(watch.client.sync(gather, callback_timeout=patience))
            check()
            watch.check()


def finish_each(tasks: Sequence[Delayed], step: str, progress: bool) -> Iterator[tuple[int, Any]]:
    """The place and result of each task as it ends, so that few results are here at once."""
    with running(step, progress=progress) as run, explaining_failures():
        places = {future: place for place, future in enumerate(start(tasks))}
        ended, watch = as_completed(list(places)), Watch()
        while places:
            if not ended.has_ready():
                time.sleep(0.02)
                watch.check()
                continue
            future = next(ended)
            yield places.pop(future), future.result()
            run.report(1 - len(places) / len(tasks))


@contextmanager
def explaining_failures() -> Iterator[None]:
    """Turn what Dask raises into a sentence."""
    try:
        yield
    except KilledWorker as error:
        raise ClusterError(
            f"{error.allowed_failures + 1} workers died on the same piece of work, most likely "
            "for lack of memory; give each worker more, or cut the input into smaller files"
        ) from error
    except (CancelledError, CommClosedError) as error:
        raise ClusterError("the scheduler was lost, or cancelled the work") from error
