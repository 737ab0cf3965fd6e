"""Times doxa beside its peers: the same data and threads, runs taken in turn, medians reported."""

import gc
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Settings:
    """What the command line asked for."""

    threads: int
    repeats: int


@dataclass(frozen=True)
class Entrant:
    """``run`` is timed. ``quality`` describes what it returned, off the clock."""

    run: Callable[[], Any]
    quality: Callable[[Any], str]


def race(title: str, entrants: Mapping[str, Entrant], settings: Settings) -> None:
    """Print a table of times. Ratios compare each entrant with the first, which is doxa."""
    seconds: dict[str, list[float]] = {name: [] for name in entrants}
    quality = {}
    with threadpool_limits(settings.threads):
        for _ in range(settings.repeats):
            for name, entrant in entrants.items():
                gc.collect()
                start = time.perf_counter()
                result = entrant.run()
                seconds[name].append(time.perf_counter() - start)
                if name not in quality:
                    quality[name] = entrant.quality(result)
                del result
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    ours = next(iter(medians.values()))
    print(f"\n{title}; {settings.threads} thread(s), median of {settings.repeats}\n")
    print("| Library | Seconds | Time / doxa's | Quality |\n| --- | ---: | ---: | --- |")
    for name, median in medians.items():
        print(f"| {name} | {median:.3g} | {median / ours:.1f} | {quality[name]} |", flush=True)
