"""Reading a CSV file of reviews of 50 words each, beside pandas and pyarrow.

Each library runs in a new process, so that its peak memory is its own and its import is timed too.
The peers are told the encoding, the delimiter and the text column, and parse no ratings or dates.
"""

import csv
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benches.corpora import column
from benches.race import Entrant, Settings, race

_READERS = {
    "doxa": "from doxa.tables import read_reviews; texts = read_reviews(path).texts",
    "doxa, in batches": "from doxa import read_batches; "
    "texts = range(sum(len(table.strings('review')) for table in read_batches(path)))",
    "pandas": "import pandas; texts = pandas.read_csv(path)['review'].tolist()",
    "pyarrow": "from pyarrow import csv; options = csv.ReadOptions(use_threads=False); "
    "texts = csv.read_csv(path, options)['review'].to_pylist()",
}
_REPORT = """
peak = next(line for line in open('/proc/self/status') if line.startswith('VmHWM'))
print(f'{len(texts):,} texts, peak memory {int(peak.split()[1]) // 1024:,} MB', end='')
"""


def reading(settings: Settings) -> None:
    if settings.threads > 1:
        return  # doxa and pandas read on one thread.
    texts = [" ".join(text.split()[:50]) for text in column("en-imdb", sample=20_000)]
    for rows in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "reviews.csv")
            _write(path, texts, rows)
            entrants = {
                name: Entrant(partial(_run, code, path), str) for name, code in _READERS.items()
            }
            race(f"Reading {rows:,} rows, {path.stat().st_size / 2**20:.0f} MB", entrants, settings)


def _write(path: Path, texts: list[str], rows: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "product", "rating", "date", "review"])
        for n in range(rows):
            time = f"2024-{1 + n % 12:02}-{1 + n % 28:02} {n % 23:02}:{n % 59:02}:{n % 53:02}"
            writer.writerow([n, f"Model {n % 40}", 1 + n % 5, time, texts[n % len(texts)]])


def _run(code: str, path: Path) -> str:
    script = f"path = {str(path)!r}\n{code}\n{_REPORT}"
    return subprocess.check_output([sys.executable, "-c", script], text=True)
