import json
import re

import dask.bag
import dask.dataframe
import pandas as pd
import pyarrow.parquet
import pytest

import doxa
from doxa import InputError
from doxa.cli import main
from doxa.distributed import analyze
from doxa.distributed.analysis import job, repeats, spool
from tests.distributed.faults import die_once, interrupt

pytestmark = pytest.mark.usefixtures("client")

SHORT_TABLES = ["themes", "aspects", "groups", "topics", "clusters"]


@pytest.fixture(scope="module")
def reviews(data):
    """An export whose duplicates are hundreds of rows from their originals."""
    return doxa.read_table(data / "exports/amazon-alexa.tsv")[:1100]


@pytest.fixture(scope="module")
def local(reviews):
    return doxa.analyze(reviews, n_jobs=1)


@pytest.fixture(scope="module")
def parts(reviews, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    for number in range(4):
        reviews[275 * number : 275 * (number + 1)].to_parquet(folder / f"{number}.parquet")
    return folder / "*.parquet"


def as_text(table):
    return table.map(doxa.tables.cells.cell_text).astype(object).reset_index(drop=True)


def assert_same_result(summary, local):
    out = summary.report.parent
    rows = pd.read_parquet(out / "rows")
    assert rows.pop("row").tolist() == list(range(len(local.rows)))
    for name, table in [
        ("rows", rows),
        *((n, pd.read_parquet(out / n)) for n in ("mentions", "passages")),
    ]:
        pd.testing.assert_frame_equal(as_text(table.round(3)), as_text(local.table(name).round(3)))
        assert len(set(map(pyarrow.parquet.read_schema, (out / name).iterdir()))) == 1
    for name in SHORT_TABLES:
        ours, theirs = (
            table.drop(columns="quote", errors="ignore")
            for table in (summary.tables[name], local.table(name))
        )
        pd.testing.assert_frame_equal(as_text(ours.round(9)), as_text(theirs.round(9)))
    assert sorted(re.findall(r"\w+", repr(summary))) == sorted(re.findall(r"\w+", repr(local)))
    assert not list(out.glob(".*"))


def test_the_result_equals_that_of_one_machine(parts, local, tmp_path, monkeypatch):
    monkeypatch.setattr(repeats, "RANGE_ROWS", 400)
    assert (local.rows["status"] == "duplicate").sum() > 300
    summary = analyze(parts, tmp_path, n_jobs=1)
    assert_same_result(summary, local)
    assert len(list(tmp_path.glob("rows/*.parquet"))) == 4
    assert "random sample" not in summary.report.read_text("utf-8").split("<script")[0]


def test_a_large_input_is_learned_from_a_sample_and_counted_whole(
    parts, reviews, tmp_path, monkeypatch
):
    monkeypatch.setattr(spool, "LEARNED_ROWS", 400)
    summary = analyze(parts, tmp_path, n_jobs=1)
    assert summary.model.n_learned < 400
    assert_same_result(summary, doxa.analyze(reviews, model=summary.model))
    page = summary.report.read_text("utf-8")
    assert "a random sample of 400 rows" in page
    assert "of 1,100 rows" in page
    positions = json.loads(re.search(r'"positions": ?(\[.*?\])', page)[1])
    assert len(set(positions)) == 400
    assert positions[-1] > 1000


def test_a_killed_worker_loses_and_doubles_no_row(parts, local, tmp_path, monkeypatch):
    label, mark = job.Labeller.label, tmp_path / "killed"

    def label_and_die(labeller, number, *rest):
        tallies = label(labeller, number, *rest)
        if number == 2:
            die_once(mark)
        return tallies

    monkeypatch.setattr(job, "Job", lambda *parts: swapped(parts, label_and_die))
    assert_same_result(analyze(parts, tmp_path / "out", model=local.model), local)
    assert mark.exists()


def swapped(parts, replacement):
    function, *arguments = parts
    if function.__name__ == "label":
        return doxa.distributed.tasks.Job(replacement, function.__self__)
    return doxa.distributed.tasks.Job(function, *arguments)


def test_an_interrupted_run_is_resumed(parts, local, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(job.totals, "whole_tables", interrupt)
        with pytest.raises(KeyboardInterrupt):
            analyze(parts, tmp_path, n_jobs=1)
    [kept] = tmp_path.iterdir()
    written = [path.stat().st_mtime_ns for path in sorted(kept.glob("rows/*"))]
    monkeypatch.delattr(job.AnalysisModel, "learn")
    assert_same_result(analyze(parts, tmp_path, n_jobs=1), local)
    assert [path.stat().st_mtime_ns for path in sorted(tmp_path.glob("rows/*"))] == written


def test_files_that_differ_make_one_table(local, tmp_path):
    files = {
        "1.csv": "id,stars,day,review\n1,5,01/02/2024,Love the sound\n2,1,03/02/2024,It broke\n",
        "2.csv": "id,stars,day,review\n007,,,\n",
        "3.csv": "id,stars,day,review\n",
        "4.jsonl": '{"review": "Awful", "stars": 1.5, "day": "13/02/2024", "row": 9}\n{"rev\n',
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    summary = analyze(
        tmp_path / "*.*", tmp_path / "out", model=local.model, text="review", tables="xlsx"
    )
    rows = as_text(pd.read_parquet(tmp_path / "out/rows"))
    assert rows["id"].tolist() == ["1", "2", "007", "", ""]
    assert rows["status"].tolist() == ["ok", "ok", "blank", "ok", "damaged"]
    assert (rows["row"][3], rows["doxa_row"][3]) == ("9", "3")
    assert any(note.startswith("'4.jsonl': Kept and flagged 1") for note in summary.notes)
    assert (tmp_path / "out/tables.xlsx").exists()


def test_dataframes_and_bags_are_analyzed_and_old_parts_go(reviews, local, tmp_path):
    few = reviews[:60]
    expected = doxa.analyze(few, model=local.model)
    summary = analyze(dask.dataframe.from_pandas(few, npartitions=3), tmp_path, model=local.model)
    assert_same_result(summary, expected)
    (tmp_path / "rows/notes.txt").write_text("mine")
    analyze(dask.bag.from_sequence(["", "Love it"], npartitions=2), tmp_path, model=local.model)
    assert sorted(path.name for path in (tmp_path / "rows").iterdir()) == [
        *("notes.txt", "part-000000.parquet", "part-000001.parquet")
    ]
    with pytest.raises(InputError, match="is an input, and would be replaced"):
        analyze(tmp_path / "rows/*.parquet", tmp_path)


def test_a_refusal_leaves_nothing_behind(parts, tmp_path):
    with pytest.raises(InputError, match="has no column 'comment'"):
        analyze(parts, tmp_path / "out", text="comment")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("option", ["--scheduler", "--workers"])
def test_the_command(client, option, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for part in "ab":
        lines = (f"1,The price is too high for size {part}{size}.\n" for size in range(20))
        (tmp_path / f"{part}.csv").write_text("stars,comment\n" + "".join(lines))
    value = client.scheduler.address if option == "--scheduler" else "1"
    assert main(["analyze", "*.csv", option, value, "--out", "out", "--save-model", "m"]) == 0
    assert "Counted 40 of 40 rows" in capsys.readouterr().out
    assert len(pd.read_parquet("out/rows")) == 40
    assert doxa.analyze(["too high"], model="m").model.n_learned == 40
    assert main(["analyze", "*.csv"]) == 1
    assert "add --workers" in capsys.readouterr().err
