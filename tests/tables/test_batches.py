import gzip
import io
import sys
import tracemalloc

import pandas as pd
import pyarrow as pa
import pytest

from doxa import InputError, read_table
from doxa._base import limits
from doxa.cli._options import Reading
from doxa.cli._output import write_result
from doxa.tables import as_table, lines, pieces, read_batches, source, write_table
from doxa.tables.cells import column_text
from tests.tables.test_delimited import FORMS
from tests.tables.test_formats import FILES


def cells(tables):
    return [
        (*row, flag)
        for table in tables
        for *row, flag in zip(*map(table.strings, table.frame), table.damaged, strict=True)
    ]


@pytest.mark.parametrize("name", [*FILES, *FORMS])
def test_batches_add_up_to_the_whole_file(saved, name):
    path = saved(FILES[name], name) if name in FILES else saved(FORMS[name])
    whole, batches = as_table(path), list(read_batches(path, 4))
    assert [len(batch.frame) for batch in batches] == [4, 2]
    assert cells(batches) == cells([whole])
    assert batches[0].notes == whole.notes


@pytest.mark.parametrize("name", ["table.csv.gz", "plain.xlsx", "lines.jsonl", "table.parquet"])
def test_standard_input_in_batches(saved, monkeypatch, name):
    path = saved(FILES[name], name)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert cells(read_batches("-", 3)) == cells([as_table(path)])


def test_damaged_rows_are_counted_across_batches(data):
    path = data / "exports/jd-phones-damaged.csv"
    whole = as_table(path, encoding="utf-8")
    batches = list(read_batches(path, 77, encoding="utf-8"))
    assert batches[-1].notes == whole.notes
    texts = [text for batch in batches for text in batch.strings("评论内容")]
    assert texts == whole.strings("评论内容")


@pytest.mark.parametrize("line", ["1,{}\n", '{{"review": "{}"}}\n'])
def test_memory_and_limits_do_not_depend_on_the_size_of_the_file(saved, monkeypatch, line):
    monkeypatch.setattr(source, "HEAD_BYTES", 2**16)
    monkeypatch.setattr(lines, "BLOCK_BYTES", 2**17)
    monkeypatch.setattr(limits, "ROWS", limits.Limit(5000, "rows"))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(1000, "bytes"))

    def peak(rows):
        path = saved(gzip.compress(line.format("fine " * 20).encode() * rows), "a.gz")
        tracemalloc.start()
        held = [pa.total_allocated_bytes() for _ in read_batches(path, 1000)]
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(held) == rows / 1000
        return most + max(held) - held[0]

    peak(1000)  # The detector loads its models once.
    assert peak(60_000) < 1.5 * peak(20_000)


def test_text_after_the_head_is_decoded_strictly(saved, monkeypatch):
    monkeypatch.setattr(source, "HEAD_BYTES", 1000)
    text = "review\n" + "fine\n" * 1000 + "很好\n"
    assert cells(read_batches(saved(text)))[-1] == ("很好", False)
    with pytest.raises(InputError, match="--encoding"):
        list(read_batches(saved(text.encode("gbk"))))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_a_column_that_a_late_batch_brings_is_written(tmp_path, suffix):
    frames = [pd.DataFrame({"review": ["good"]}), pd.DataFrame({"id": [7], "review": ["bad"]})]
    assert write_table(iter(frames), tmp_path / f"out{suffix}") == 2
    written = read_table(tmp_path / f"out{suffix}")
    assert list(map(column_text, map(written.get, written))) == [["good", "bad"], ["", "7"]]
    with pytest.raises(InputError, match="'id' first appears after the header"):
        write_result(iter(frames), None)


def test_a_failure_in_a_late_batch_leaves_no_output(tmp_path):
    def frames():
        yield pd.DataFrame({"review": ["good"]})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_table(frames(), tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []


def test_a_command_keeps_to_the_text_column_of_its_first_batch(saved, capsys):
    path = saved("a,b\nthe lid is loose,x\nboils very fast,y\n,a long note about nothing\n")
    batches = Reading().batches(path, 2)
    assert [b.texts for b in batches] == [["the lid is loose", "boils very fast"], [""]]
    assert "Read 3 rows" in capsys.readouterr().err


def test_long_rows_make_shorter_batches(saved, monkeypatch):
    monkeypatch.setattr(pieces, "BATCH_BYTES", 10_000)
    path = saved("review\n" + f"{'so fine ' * 120}\n" * 95 + f"{'very long ' * 2000}\n" * 3)
    batches = list(read_batches(path))
    assert max(len(batch.frame) for batch in batches) <= 10
    assert cells(batches) == cells([as_table(path)])
