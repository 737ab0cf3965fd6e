"""Threads and progress bars, for kernels and for loops in Python alike."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import NamedTuple

from doxa._base.errors import InputError

MAX_THREADS = 1024
#: What a step without a bar reports to. A background thread's raises once it should stop.
quiet_report: ContextVar[Callable[[float], object]] = ContextVar(
    "quiet_report", default=lambda share: None
)


class Run(NamedTuple):
    """What a step needs from its caller. ``report`` takes the share of the work that is done."""

    threads: int = 1
    report: Callable[[float], object] = lambda share: None


def count_threads(n_jobs: int | None) -> int:
    """Read ``n_jobs`` as scikit-learn does: None is 1, -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0 or n_jobs > MAX_THREADS:
        raise InputError(
            f"n_jobs must be from 1 to {MAX_THREADS}, or -1 for all cores, got {n_jobs!r}"
        )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(n_jobs if n_jobs > 0 else max(1, (cores or 1) + 1 + n_jobs))


@contextmanager
def running(step: str, n_jobs: int | None = 1, progress: bool = False) -> Iterator[Run]:
    """Give a step its threads and, with ``progress``, a bar on standard error."""
    threads = count_threads(n_jobs)
    if not progress:
        yield Run(threads, quiet_report.get())
        return

    from rich import get_console
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description:<24}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    console = get_console() if get_console().is_jupyter else Console(stderr=True)
    with Progress(*columns, console=console, redirect_stdout=False) as bars:
        # The bar pulses until the step first says how far it is.
        bar = bars.add_task(step, total=None)
        yield Run(threads, lambda share: bars.update(bar, total=1, completed=share))
        bars.update(bar, total=1, completed=1)
