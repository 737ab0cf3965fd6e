"""Run the benchmarks, and rewrite their tables in docs/benchmarks.md and its pages.

The benchmark AREA.NAME is the function NAME in benches/peers/AREA.py, which yields a table's rows.
"""

import argparse
import importlib
import multiprocessing
import time

from benches import pages
from benches.processes import in_new_process


def measure(name: str) -> list[pages.Row]:
    # Peers start their workers in the platform's usual way, not in the way this process started.
    multiprocessing.set_start_method(None, force=True)
    area, _, function = name.partition(".")
    return list(getattr(importlib.import_module(f"benches.peers.{area}"), function)())


def main() -> None:
    page_of = {name: page for page in pages.pages() for name in pages.marked(page)}
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__)
    parser.add_argument("wanted", nargs="*", metavar="AREA[.NAME]", help="default: all")
    names = []
    for wanted in parser.parse_args().wanted or page_of:
        found = [name for name in page_of if wanted in (name, name.partition(".")[0])]
        if not found:
            parser.error(f"there is no benchmark {wanted!r}; choose from {', '.join(page_of)}")
        names += found

    for name in names:
        start = time.perf_counter()
        # So that no benchmark gains from the words that an earlier one left in doxa's caches.
        rows = in_new_process(measure, name)
        pages.write(page_of[name], name, rows)
        print(
            f"{name}, in {time.perf_counter() - start:.0f} s\n\n{pages.table(rows)}\n", flush=True
        )
