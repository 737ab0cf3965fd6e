"""Run doxa beside its peers: ``python -m benches [AREA[.NAME] ...] [--threads 1 2]``."""

import argparse
import importlib
import inspect
import pkgutil

from benches import peers
from benches.race import Settings


def main() -> None:
    areas = [area.name for area in pkgutil.iter_modules(peers.__path__) if area.name[0] != "_"]
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__)
    parser.add_argument("names", nargs="*", default=areas, help=f"default: {' '.join(areas)}")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    for request in arguments.names:
        area, _, wanted = request.partition(".")
        if area not in areas:
            parser.error(f"there is no area {area!r}; choose from {', '.join(areas)}")
        module = importlib.import_module(f"{peers.__name__}.{area}")
        benchmarks = {
            name: function
            for name, function in inspect.getmembers(module, inspect.isfunction)
            if function.__module__ == module.__name__ and name[0] != "_"
        }
        if wanted and wanted not in benchmarks:
            parser.error(f"{area} has no {wanted!r}; choose from {', '.join(benchmarks)}")
        for name in [wanted] if wanted else benchmarks:
            for threads in arguments.threads:
                benchmarks[name](Settings(threads, arguments.repeats))


if __name__ == "__main__":
    main()
