import gzip
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from doxa import InputError, read_table
from doxa._base import limits
from tests.capped import refusals
from tests.tables.forms import ods_row, to_ods
from tests.tables.test_formats import FILES


def test_files_past_each_limit_are_refused_under_a_memory_cap(saved, tmp_path):
    with saved("", "huge.csv").open("wb") as file:
        file.truncate(2**32 + 1)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.getinfo("xl/sharedStrings.xml").file_size = 2**31 + 1
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "far apart"
    book.save(tmp_path / "corners.xlsx")
    pd.DataFrame({"text": np.zeros(10_000_001, bool)}).to_parquet(tmp_path / "tall.parquet")
    saved(gzip.compress(bytes(2**24)) * 129, "packed.csv.gz")
    saved(to_ods(ods_row(["word"], rows=1_000_000, columns=90)), "repeated.ods")
    saved("review\n" + "a" * 10_000_001, "long.csv")
    saved("id,review\n" + "1,fine\n" * 6000 + "2," + "a" * 10_000_001, "late.csv")
    saved(f'["{"a" * 10_000_001}"]', "long.json")
    saved("review" + ",a" * 20_000 + "\nfine" + ",1" * 20_000, "wide.csv")
    saved("id,review\n" + "1,fine\n" * 300 + 'a","b\n' * 20_000, "quotes.csv")
    expected = {
        "huge.csv": "limit of 4,294,967,296 bytes",
        "packed.xlsx": "limit of 2,147,483,648 bytes when unpacked",
        "packed.csv.gz": "limit of 2,147,483,648 bytes when unpacked",
        "corners.xlsx": "limit",
        "repeated.ods": "bytes of memory",
        "tall.parquet": "limit of 10,000,000 rows",
        "long.csv": "limit of 10,000,000 characters",
        "late.csv": "limit of 10,000,000 characters",
        "long.json": "limit of 10,000,000 characters",
        "wide.csv": "limit of 16,384 columns",
        "quotes.csv": "too many unclosed quotes",
    }
    messages = refusals("read_reviews", [tmp_path / name for name in expected])
    for (name, rule), message in zip(expected.items(), messages, strict=True):
        assert name in message
        assert rule in message


@pytest.mark.parametrize("name", ["table.csv.gz", "plain.xlsx", "lines.jsonl", "table.parquet"])
@pytest.mark.parametrize(("limit", "size"), [("ROWS", 6), ("CELLS", 30)])
def test_every_format_counts_its_rows_and_cells(saved, monkeypatch, name, limit, size):
    path = saved(FILES[name], name)
    monkeypatch.setattr(limits, limit, limits.Limit(size, "things"))
    assert len(read_table(path)) == 6
    monkeypatch.setattr(limits, limit, limits.Limit(5, "things"))
    with pytest.raises(InputError, match="over the limit of 5 things"):
        read_table(path)


def test_parquet_is_measured_with_its_repeats_spelled_out(saved, monkeypatch):
    path = saved(pd.DataFrame({"text": ["a" * 1000] * 5000}).to_parquet(), "a.parquet")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(10**6, "bytes"))
    with pytest.raises(InputError, match="over the limit"):
        read_table(path)


def test_a_pipe_is_measured_as_it_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"fine\n" * 100)))
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(99, "bytes"))
    with pytest.raises(InputError, match="standard input is over the limit"):
        read_table("-")


def test_a_text_of_a_million_characters_is_read(saved):
    text = "nice, but not cheap\n" * 50_000
    assert read_table(saved(f'id,review\n1,"{text}"\n2,ok\n'))["review"].tolist() == [text, "ok"]
