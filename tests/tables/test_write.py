import csv
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from doxa import InputError, read_table
from doxa.tables import with_results, write_table, write_workbook

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1+1", "\t=1", "{=1+1}", "<r><t>x</t></r>"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".json", ".jsonl"])
def test_a_table_reads_back_unchanged(tmp_path, suffix):
    texts = ["很好👍", "좋아요", 'a "b",\tc\nd', "None", None, "https://example.com"]
    frame = pd.DataFrame({"review": texts, "n": range(-3, 3), "score": [-0.5, np.nan] * 3})
    write_table(frame, tmp_path / f"new/out{suffix}")
    pd.testing.assert_frame_equal(read_table(tmp_path / f"new/out{suffix}"), frame)


def test_csv_has_a_bom_and_no_formula(tmp_path):
    write_table(pd.DataFrame({"=name": [*FORMULAS[:6], "-5", "a=b"]}), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["\ufeff'=name", *(f"'{cell}" for cell in FORMULAS[:6]), "-5", "a=b"]


def test_a_workbook_keeps_formulas_as_text(tmp_path):
    frames = {"rows": pd.DataFrame({"=name": FORMULAS}), "more": pd.DataFrame({"id": [10**17 + 1]})}
    write_workbook(frames, tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = [(cell.value, cell.data_type) for cell in book["rows"]["A"]]
    assert cells == [(text, "s") for text in ["=name", *FORMULAS]]
    assert book["more"]["A2"].value == "100000000000000001"


def test_json_keeps_lists_and_text_and_has_no_nan(tmp_path):
    frame = pd.DataFrame(
        {"a": pd.Series(["=1\ud83d"], dtype=object), "b": [np.array([1, 2])], "c": np.inf}
    )
    write_table(frame, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == [
        {"a": "=1\ud83d", "b": [1, 2], "c": None}
    ]


def test_the_input_is_never_replaced_by_any_of_its_names(saved, tmp_path):
    source = saved("review\nfine\n")
    (tmp_path / "link").symlink_to(tmp_path)
    for name in ("reviews.csv", "link/reviews.csv", "absent/../reviews.csv"):
        with pytest.raises(InputError, match="is an input"):
            write_table(pd.DataFrame({"a": [1]}), tmp_path / name, inputs=[source])
    assert source.read_text() == "review\nfine\n"


def test_nor_is_a_file_that_standard_input_comes_from(saved):
    source = saved("review\nfine\n")
    script = "import sys, doxa.tables; doxa.tables.check_output(sys.argv[1], ['-'])"
    with source.open() as file:
        command = [sys.executable, "-c", script, source]
        done = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert "is an input" in done.stderr


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_table(pd.DataFrame({"review": ["fine"]}), "~/out.csv")
    assert read_table("~/out.csv").equals(read_table(tmp_path / "out.csv"))
    with pytest.raises(InputError, match="is an input"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "out.csv", inputs=["~/out.csv"])


def test_a_failure_leaves_the_old_file_and_nothing_else(saved, tmp_path):
    old = saved("old", "out.xlsx")
    with pytest.raises(InputError, match="row 2 has a text of 40,000 characters"):
        write_table(pd.DataFrame({"text": ["fine", "a" * 40_000]}), old)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


@pytest.mark.parametrize(
    ("name", "message"),
    [("out.doc", "must end in .csv"), ("reviews.csv/a.csv", "cannot be written")],
)
def test_a_bad_output_path_gets_a_sentence(saved, tmp_path, name, message):
    saved("a file")
    with pytest.raises(InputError, match=message):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / name)


def test_results_never_overwrite_input_columns():
    frame = pd.DataFrame({"topic": ["theirs"], "doxa_topic": ["last run's"]})
    joined = with_results(frame, {"topic": [3], "status": ["ok"]})
    assert joined.columns.tolist() == ["topic", "doxa_topic", "doxa_doxa_topic", "status"]
    assert joined.iloc[0].tolist() == ["theirs", "last run's", 3, "ok"]
    assert frame.shape == (1, 2)


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_numbers_that_arrow_cannot_hold(tmp_path, suffix):
    columns = {"swapped": np.array([1, 2], ">i4"), "sparse": pd.arrays.SparseArray([1, 2])}
    write_table(pd.DataFrame(columns), tmp_path / f"out{suffix}")
    assert read_table(tmp_path / f"out{suffix}").to_numpy().tolist() == [[1, 1], [2, 2]]
