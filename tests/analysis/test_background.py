import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest

from doxa import LDA
from doxa.analysis.background import in_background


def test_one_thread_starts_no_other():
    with in_background(lambda threads: threading.current_thread(), 1) as (wait, threads):
        assert (wait(), threads) == (threading.current_thread(), 1)


def test_a_failure_of_the_step_reaches_the_caller():
    with in_background(lambda threads: 1 / 0, 2) as (wait, _), pytest.raises(ZeroDivisionError):
        wait()


def test_an_interrupted_caller_stops_the_kernel():
    counts = np.random.default_rng(0).poisson(1, (200, 100))
    endless = LDA(5, n_iter=10_000_000)
    with pytest.raises(KeyboardInterrupt), in_background(lambda _: endless.fit(counts), 2) as both:
        raise KeyboardInterrupt
    wait, _ = both
    with pytest.raises(CancelledError):
        wait(timeout=60)
