"""What the other benchmarks ran on, and how long doxa takes to start there."""

import os
import platform
import re
import subprocess
import tomllib
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

from benches.pages import Row, duration
from benches.processes import run_doxa, run_script
from benches.race import race

_LIBRARIES = "numpy scipy pandas pyarrow polars scikit-learn textblob rjieba kiwipiepy dask"


def versions() -> Iterator[Row]:
    processor = dict(re.findall(r"(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    vectors = [name for name in ("avx2", "avx512f") if name in processor["flags"].split()]
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    rust = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    facts = {
        "Machine": f"{os.cpu_count()} cores of {processor['model name']} "
        f"(family {processor['cpu family']}; {', '.join(vectors)}), {gigabytes:.0f} GB",
        "System": f"{system}, Python {platform.python_version()}, Rust {rust}",
        "Libraries": _installed(_LIBRARIES.split()),
        "Other peers": _installed(project["dependency-groups"]["peers"]),
    }
    return ({"Part": part, "What ran": fact} for part, fact in facts.items())


def _installed(packages: Iterable[str]) -> str:
    return ", ".join(f"{package} {version(package)}" for package in packages)


def startup() -> Iterator[Row]:
    jobs = {
        "`import sklearn`": partial(run_script, "import sklearn"),
        "`import doxa`": partial(run_script, "import doxa"),
        "`doxa --help`": partial(run_doxa, "--help"),
    }
    finishes = race(jobs, patience=15)
    for name, finish in finishes.items():
        share = finish.seconds / finishes["`import sklearn`"].seconds
        yield {
            "New process": name,
            "Time": duration(finish.seconds),
            "Share of the first": f"{share:.2f}",
            "Runs": finish.rounds,
        }
