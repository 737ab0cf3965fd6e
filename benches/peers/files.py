"""Reading and writing tables beside pandas, pyarrow and polars, each on one thread."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

os.environ["POLARS_MAX_THREADS"] = "1"  # polars reads this when it is imported.

import opencc
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
from python_calamine import CalamineWorkbook

from benches import corpora
from benches.pages import Row
from benches.processes import added_megabytes, in_new_process, run_script
from benches.sweep import Job, versus
from doxa.tables import read_batches, read_reviews, read_table, write_table

MILLION = 1_000_000
# A corpus, how many rows of it (None for all), a suffix and an encoding.
_READ = [
    ("en-imdb", 1, ".csv", "utf-8"),
    ("en-imdb", 300, ".csv", "utf-8"),
    ("zh-shopping", 300, ".csv", "gb18030"),
    ("ko-movies", 300, ".csv", "cp949"),
    ("en-imdb", None, ".csv", "utf-8"),
    ("en-reuters", None, ".tsv", "utf-8"),
    ("en-reuters", None, ".csv", "utf-16"),
    ("zh-news", None, ".csv", "utf-8"),
    ("zh-shopping", None, ".csv", "gb18030"),
    ("zh-shopping", None, ".csv", "cp950"),
    ("ko-movies", None, ".csv", "cp949"),
    ("en-tweets", MILLION, ".csv", "utf-8"),
    ("en-imdb", 300, ".jsonl", "utf-8"),
    ("zh-news", None, ".jsonl", "utf-8"),
    ("en-tweets", MILLION, ".jsonl", "utf-8"),
    ("zh-shopping", None, ".json", "utf-8"),
    ("en-imdb", 300, ".parquet", ""),
    ("en-tweets", MILLION, ".parquet", ""),
    ("en-imdb", 300, ".xlsx", ""),
    ("en-tweets", None, ".xlsx", ""),
    ("ko-movies", 300, ".txt", "utf-8"),
    ("en-tweets", MILLION, ".txt", "utf-8"),
]
_WRITTEN = [
    ("en-imdb", 1, ".csv"),
    ("en-imdb", 300, ".csv"),
    ("en-reuters", None, ".csv"),
    ("zh-news", None, ".csv"),
    ("ko-movies", None, ".csv"),
    ("en-tweets", MILLION, ".csv"),
    ("en-imdb", 300, ".jsonl"),
    ("zh-shopping", None, ".jsonl"),
    ("en-imdb", 300, ".xlsx"),
    ("en-tweets", None, ".xlsx"),
]
_PATIENCE = 1.5


def reading() -> Iterator[Row]:
    with _one_thread_in_a_folder() as folder:
        for corpus, rows, suffix, encoding in _READ:
            path = _save(_reviews(corpus, rows), folder / f"reviews{suffix}", encoding)
            kind = f"{suffix} {encoding}".strip()
            yield {"File": kind} | _race_readers(_label(corpus, rows, path), path, encoding)
        for name, encoding in [("amazon-alexa.tsv", "utf-8"), ("hotel-reviews-gbk.csv", "gb18030")]:
            path = corpora.data_folder() / "exports" / name
            yield {"File": f"{path.suffix} {encoding}"} | _race_readers(name, path, encoding)


def _race_readers(label: str, path: Path, encoding: str) -> Row:
    ours, peers = partial(read_table, path), _readers(path, encoding)
    if path.stat().st_size < 2**21:  # The first of each format, which pays for any imports.
        for read in (ours, *peers.values()):
            read()
    return versus(label, ours, peers, quality=lambda rows: f"{len(rows):,}", patience=_PATIENCE)


def _readers(path: Path, encoding: str) -> dict[str, Job]:
    if path.suffix in (".csv", ".tsv"):
        delimiter = "\t" if path.suffix == ".tsv" else ","
        return {
            "pandas": partial(pd.read_csv, path, sep=delimiter, encoding=encoding),
            "polars": partial(
                pl.read_csv, path, separator=delimiter, encoding=encoding.replace("utf-8", "utf8")
            ),
            "pyarrow": partial(
                pyarrow.csv.read_csv,
                path,
                pyarrow.csv.ReadOptions(use_threads=False, encoding=encoding),
                pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
            ),
        }
    return {
        ".jsonl": {
            "polars": partial(pl.read_ndjson, path),
            "pyarrow": partial(pyarrow.json.read_json, path),
        },
        ".json": {"pandas": partial(pd.read_json, path), "polars": partial(pl.read_json, path)},
        ".parquet": {
            "pandas": partial(pd.read_parquet, path),
            "polars": partial(pl.read_parquet, path),
            "pyarrow": partial(pyarrow.parquet.read_table, path),
        },
        ".xlsx": {
            "pandas": partial(pd.read_excel, path, engine="calamine"),
            "calamine": partial(_read_sheet, path),
        },
        ".txt": {
            "polars": partial(pl.read_lines, path),
            "str.split": lambda: path.read_text(encoding).split("\n"),
        },
    }[path.suffix]


def _read_sheet(path: Path) -> list[Any]:
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
    return sheet.to_python()[1:]


def reading_in_new_process() -> Iterator[Row]:
    scripts = {
        name: f"import sys, {name}; {name}.{function}(sys.argv[1])"
        for name, function in [
            ("doxa", "read_table"),
            ("pandas", "read_csv"),
            ("polars", "read_csv"),
        ]
    }
    with _one_thread_in_a_folder() as folder:
        for corpus, rows in [("en-imdb", 300), ("zh-news", None), ("en-tweets", MILLION)]:
            path = _save(_reviews(corpus, rows), folder / "reviews.csv", "utf-8")
            jobs = {name: partial(run_script, code, path) for name, code in scripts.items()}
            floor = ("Importing pandas", partial(run_script, "import os, pandas; os._exit(0)"))
            yield versus(_label(corpus, rows, path), jobs.pop("doxa"), jobs, floor=floor)


_HOLDERS: dict[str, Callable[[Path], Any]] = {
    "`read_table`": read_table,
    "`read_reviews`, with the texts as Python strings": read_reviews,
    "`read_batches`": lambda path: sum(1 for _ in read_batches(path)),
    "pandas": pd.read_csv,
    "polars": pl.read_csv,
}


def memory() -> Iterator[Row]:
    with _one_thread_in_a_folder() as folder:
        path = _save(_reviews("en-tweets", MILLION), folder / "reviews.csv", "utf-8")
        for name in _HOLDERS:
            megabytes = in_new_process(_megabytes_to_read, name, path)
            yield {_label("en-tweets", MILLION, path): name, "Added memory": f"{megabytes:,.0f} MB"}


def _megabytes_to_read(name: str, path: Path) -> float:
    with _one_thread_in_a_folder():
        return added_megabytes(partial(_HOLDERS[name], path))


def writing() -> Iterator[Row]:
    with _one_thread_in_a_folder() as folder:
        for corpus, rows, suffix in _WRITTEN:
            frame, path = _reviews(corpus, rows), folder / f"reviews{suffix}"
            ours, peers = _writers(frame.head(1), path)
            for write in (ours, *peers.values()):
                write()
            row = versus(_label(corpus, rows), *_writers(frame, path), patience=_PATIENCE)
            yield {"File": suffix} | row


def _writers(frame: pd.DataFrame, path: Path) -> tuple[Job, dict[str, Job]]:
    """Each peer starts from a table of its own kind. pandas is the slowest at CSV and JSON."""
    in_polars, in_arrow = pl.from_pandas(frame), pa.table(frame)
    peers = {
        ".csv": {
            "polars": partial(in_polars.write_csv, path),
            "pyarrow": partial(pyarrow.csv.write_csv, in_arrow, path),
        },
        ".jsonl": {"polars": partial(in_polars.write_ndjson, path)},
        ".xlsx": {
            "pandas": partial(frame.to_excel, path, index=False, engine="xlsxwriter"),
            "polars": partial(in_polars.write_excel, path),
        },
    }
    return partial(write_table, frame, path), peers[path.suffix]


@contextmanager
def _one_thread_in_a_folder() -> Iterator[Path]:
    pa.set_cpu_count(1)
    with pd.option_context("mode.max_threads", 1), tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _reviews(corpus: str, rows: int | None) -> pd.DataFrame:
    """A shop's export around the texts of a corpus, which repeat if they are too few."""
    texts = [row["text"] for row in corpora.shuffled(corpus)]
    ids = pd.Series(range(rows or len(texts)))
    times = pa.array(pd.to_datetime(1_700_000_000 + 37 * ids, unit="s")).cast(pa.string())
    return pd.DataFrame(
        {
            "id": ids,
            "product": pd.Series([f"Model {number}" for number in range(40)]).array[ids % 40],
            "rating": 1 + ids % 5,
            "date": pd.array(times, dtype="str"),
            "review": list(islice(cycle(texts), len(ids))),
        }
    )


def _save(frame: pd.DataFrame, path: Path, encoding: str) -> Path:
    if encoding == "cp950":
        frame = frame.assign(review=frame["review"].map(opencc.OpenCC("s2t").convert))
    if path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    elif path.suffix == ".txt":
        path.write_text("\n".join(frame["review"].str.replace(r"\s", " ", regex=True)), encoding)
    else:
        write_table(frame, path)
        path.write_bytes(path.read_bytes().decode("utf-8-sig").encode(encoding, "replace"))
    return path


def _label(corpus: str, rows: int | None, path: Path | None = None) -> str:
    label = f"{rows:,} of {corpus}" if rows else f"All of {corpus}"
    size = path.stat().st_size / 1e6 if path else 0
    return f"{label}, {size:,.0f} MB" if size >= 1 else label
