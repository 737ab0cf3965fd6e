"""Runs jobs in new processes, to count their imports or their memory."""

import multiprocessing
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

_THREAD_CAPS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")


def run_doxa(*arguments: object, threads: int = 1) -> str:
    """Run a doxa command, and return its output. ``threads`` caps only its libraries' threads."""
    return _run(["-m", "doxa", *arguments], threads)


def run_script(code: str, *arguments: object, threads: int = 1) -> str:
    """Run Python code, which finds ``arguments`` in ``sys.argv``, and return its output."""
    return _run(["-c", code, *arguments], threads)


def _run(arguments: list[object], threads: int) -> str:
    environment = os.environ | dict.fromkeys(_THREAD_CAPS, str(threads))
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return done.stdout


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    """Call a module's function in a new interpreter, which imports that module."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_megabytes() -> float:
    """The most memory that this process has held. Linux only."""
    # getrusage would not do: a child's figure starts at its parent's.
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def added_megabytes(job: Callable[[], Any]) -> float:
    """How far a job raises this process's memory, at its peak. Linux only."""
    Path("/proc/self/clear_refs").write_text("5")
    before = peak_megabytes()
    job()
    return peak_megabytes() - before
