"""Times doxa beside its peers: the same data and threads, runs taken in turn, medians kept."""

import gc
import statistics
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat
from time import perf_counter
from typing import Any

from threadpoolctl import threadpool_limits

MOST_ROUNDS = 5
PATIENCE = 3.0


@dataclass(frozen=True)
class Finish:
    """An entrant's median time, and what it returned in the first round."""

    seconds: float
    rounds: int
    result: Any


def race(
    entrants: Mapping[str, Callable[..., Any]],
    threads: int = 1,
    inputs: Iterable[Any] | None = None,
    patience: float = PATIENCE,
) -> dict[str, Finish]:
    """Run each entrant in turn, round after round, until they have taken ``patience`` seconds.

    Each round passes the next of ``inputs`` to the entrants. Without them it passes nothing.
    ``threads`` caps BLAS and OpenMP: an entrant must pass it to its own library too.
    """
    rounds = repeat((), MOST_ROUNDS) if inputs is None else zip(inputs)
    times: dict[str, list[float]] = {name: [] for name in entrants}
    results: dict[str, Any] = {}
    gc.collect()
    # Otherwise the collector would charge an entrant for walking the corpora in memory.
    gc.freeze()
    try:
        with threadpool_limits(threads):
            for arguments in rounds:
                for name, run in entrants.items():
                    start = perf_counter()
                    result = run(*arguments)
                    times[name].append(perf_counter() - start)
                    results.setdefault(name, result)
                    del result
                if sum(map(sum, times.values())) > patience:
                    break
    finally:
        gc.unfreeze()
    return {
        name: Finish(statistics.median(seconds), len(seconds), results[name])
        for name, seconds in times.items()
    }
