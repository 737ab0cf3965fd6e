"""The benchmark ``distributed.memory`` measures whole processes, on a real corpus."""

import threading
import tracemalloc

import pandas as pd
import pyarrow as pa
import pyarrow.dataset

import doxa
from doxa.distributed import analyze
from doxa.distributed.analysis import spool

# Blank space is quick to read, but must be held like any other text.
TEXTS = [f"The lid of jar {row} is terrible.{' ' * 6000}Sad." for row in range(150)]


def most_held(job):
    """A job's peak in Python plus its peak in Arrow, and its result."""
    before = in_arrow = pa.total_allocated_bytes()
    is_done = threading.Event()

    def watch_arrow():  # Its own record of the peak cannot be reset.
        nonlocal in_arrow
        while not is_done.wait(0.002):
            in_arrow = max(in_arrow, pa.total_allocated_bytes())

    threading.Thread(target=watch_arrow).start()
    tracemalloc.start()
    try:
        result = job()
        return tracemalloc.get_traced_memory()[1] + in_arrow - before, result
    finally:
        tracemalloc.stop()
        is_done.set()


def test_the_client_holds_no_more_of_a_larger_input(client, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "LEARNED_BYTES", 300_000)
    for number in range(10):
        pd.DataFrame({"review": TEXTS}).to_parquet(tmp_path / f"{number}.parquet")
    model = doxa.analyze(TEXTS[:20]).model

    def peak(pattern):
        return most_held(lambda: analyze(tmp_path / pattern, tmp_path / "out", model=model))

    (small, _), (large, summary) = peak("0.parquet"), peak("*.parquet")
    # The scheduler lives in this process too, and takes about a megabyte for the further tasks.
    assert large - small < 9 * sum(map(len, TEXTS)) / 2
    assert "Counted 150 of 1,500 rows" in repr(summary)
    assert pyarrow.dataset.dataset(tmp_path / "out/rows").count_rows() == 1500
