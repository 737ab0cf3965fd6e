"""Reaching a cluster or starting one, and checking that its workers can do the work."""

import logging
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version

import dask
from distributed import Client, LocalCluster, default_client

from doxa._base.checks import check_integer, check_number
from doxa._base.errors import DoxaError, InputError

VERSION = version("doxa")
#: How long a cluster may be without any worker, as while a lost one restarts.
WORKER_SECONDS = 90


class ClusterError(DoxaError):
    """The cluster cannot be reached, or cannot finish the work."""


@contextmanager
def connect(
    scheduler: str | None = None,
    *,
    workers: int | None = None,
    memory: int | str = "auto",
    timeout: float = 15,
) -> Iterator[Client]:
    """Use the scheduler at an address, or start ``workers`` that only this machine can reach.

    ``memory`` limits each started worker, as in ``"2GB"``, and ``timeout`` is how many seconds to
    try the address. Any other Dask ``Client`` serves as well.
    """
    if (scheduler is None) == (workers is None):
        raise InputError("give either a scheduler's address or a number of workers")
    with ExitStack() as stack:
        if scheduler is None:
            client = Client(stack.enter_context(_local_cluster(workers, memory)))
        else:
            client = _reach(scheduler, check_number("timeout", timeout, above=0))
        check_workers(stack.enter_context(client))
        yield client


@contextmanager
def _local_cluster(workers: int | None, memory: int | str) -> Iterator[LocalCluster]:
    n_workers = check_integer("workers", workers, at_most=1024)
    with (
        tempfile.TemporaryDirectory(prefix="doxa-", ignore_cleanup_errors=True) as scratch,
        # Dask listens for HTTP even without a dashboard. Here it has nothing to serve.
        dask.config.set(
            {f"distributed.{node}.http.routes": [] for node in ("scheduler", "worker")}
        ),
        # Its profiler, which only a dashboard shows, adds tens of megabytes a minute to a worker.
        dask.config.set({"distributed.worker.profile.enabled": False}),
        LocalCluster(
            n_workers=n_workers,
            threads_per_worker=1,
            memory_limit=memory,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=scratch,
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def _reach(address: str, timeout: float) -> Client:
    try:
        return Client(address, timeout=timeout)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{address!r} is not a scheduler's address, such as tcp://HOST:8786 ({error})"
        ) from None
    except OSError:
        raise ClusterError(
            f"no Dask scheduler answered at {address} within {timeout:g} s; "
            "check the address, and that the scheduler is running"
        ) from None


def current_client() -> Client:
    """The client that was opened last."""
    try:
        return default_client()
    except ValueError:
        raise ClusterError("there is no cluster: work inside `with connect(...)`") from None


def check_workers(client: Client) -> dict[str, int]:
    """The threads of each worker. Refuses a cluster with no workers, or with another doxa."""
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise ClusterError(f"the scheduler has had no worker for {WORKER_SECONDS} s") from None
    # This must run where doxa is absent, so it is no function of ours.
    found = client.run(version, "doxa", on_error="return")
    for address, theirs in found.items():
        if not isinstance(theirs, OSError):  # One that has just died is no obstacle.
            check_version(address, theirs if isinstance(theirs, str) else None, VERSION)
    threads: dict[str, int] = client.nthreads()
    return threads or check_workers(client)


class Watch:
    """Dask waits for ever if no worker is left, or if all have paused for lack of memory."""

    def __init__(self) -> None:
        self.client = current_client()
        # Looks are counted, a second apart, so that time spent suspended is not held against it.
        self._looked_at, self._idle_looks = time.monotonic(), 0

    def check(self) -> None:
        """Raise once no worker has been able to work for some time."""
        if (now := time.monotonic()) - self._looked_at < 1:
            return
        self._looked_at, workers = now, self.client.scheduler_info(-1)["workers"].values()
        # A worker that has paused still ends the tasks that it began.
        if any(
            w["status"] == "running" or w["metrics"]["task_counts"].get("executing")
            for w in workers
        ):
            self._idle_looks = 0
            return
        self._idle_looks += 1
        if self._idle_looks > WORKER_SECONDS:
            raise ClusterError(
                "every worker has paused for lack of memory; give each at least 1 GB"
                if workers
                else f"the scheduler has had no worker for {WORKER_SECONDS} s"
            )


def check_version(worker: str, theirs: str | None, ours: str) -> None:
    """Another release might tokenize or sample otherwise, and so spoil the sums."""
    if theirs != ours:
        raise ClusterError(
            f"the worker at {worker} has {f'doxa {theirs}' if theirs else 'no doxa'}, but this "
            f"machine has doxa {ours}; install the same release on every machine"
        )
