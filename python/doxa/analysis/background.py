"""Runs one step in a second thread, while the caller gets on with others."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

from doxa._base.run import count_threads, quiet_report

T = TypeVar("T")


@contextmanager
def in_background(
    step: Callable[[int], T], n_jobs: int | None
) -> Iterator[tuple[Callable[[], T], int]]:
    """Start ``step`` with half of the threads. Yields a wait for its result, and the other half.

    With one thread, the step runs when it is waited for. If the caller leaves early, as after
    Ctrl-C, the step's kernels stop too.

    >>> with in_background(lambda threads: f"{threads} there", 5) as (wait, threads):
    ...     print(threads, "here,", wait())
    3 here, 2 there
    """
    threads = count_threads(n_jobs)
    if threads == 1:
        yield lambda: step(1), 1
        return
    is_abandoned = Event()

    def stop_if_abandoned(share: float) -> None:
        if is_abandoned.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(1, initializer=quiet_report.set, initargs=(stop_if_abandoned,))
    try:
        yield pool.submit(step, threads // 2).result, threads - threads // 2
    finally:
        is_abandoned.set()
        pool.shutdown(wait=False)
