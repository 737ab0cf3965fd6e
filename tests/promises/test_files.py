"""What every command promises about the files that it reads and writes."""

import csv
import html
import os
import subprocess
import sys

import pandas as pd
import pytest

import doxa
from doxa.cli import main
from doxa.cli.demo import SAMPLE

COMMANDS = {
    "analyze": ["analyze", "--out", "out"],
    "lexicon": ["lexicon", "--out", "out/words.csv"],
    "topics": ["topics", "-k", "3", "--out", "out/rows.csv"],
    "cluster": ["cluster", "--out", "out/rows.csv"],
    "train": ["train", "--label", "product", "--out", "out/model.doxa"],
    "predict": ["predict", "model.doxa", "--out", "out/rows.csv"],
    "evaluate": ["evaluate", "--label", "product", "--out", "out/rows.csv"],
}


@pytest.fixture
def reviews(tmp_path, monkeypatch):
    """Reviews that a spreadsheet would run, of a product whose name would colour a terminal."""
    monkeypatch.chdir(tmp_path)
    frame = doxa.read_table(SAMPLE).dropna().head(60)
    frame["review"] = ["=@+-"[row % 4] + text for row, text in enumerate(frame["review"])]
    frame["product"] = ["=\x1b[1m水壶" if row % 2 else "토스터👍" for row in range(60)]
    frame.to_csv("clean.csv", index=False)
    doxa.save(doxa.TextClassifier("nb").fit(frame["review"], frame["product"]), "model.doxa")
    return frame


def written(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.suffix != ".html"}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_messy_file_gives_the_clean_result_and_text_stays_text(
    command, reviews, tmp_path, capsys
):
    table = reviews.to_csv(index=False, sep=";", lineterminator="\r\n")
    (tmp_path / "messy.txt").write_bytes(f"Spring export\r\n\r\n{table}\r\n".encode("utf-16"))
    results = []
    for name in ("clean.csv", "messy.txt"):
        assert main([*COMMANDS[command], name]) == 0
        results.append(written(tmp_path / "out"))
    assert results[0] == results[1] != {}
    assert "\x1b" not in "".join(capsys.readouterr())
    for path in (tmp_path / "out").glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell[:1] in ("=", "@")]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_input_is_never_replaced(command, reviews, tmp_path, capsys):
    name = "out/rows.csv" if command == "analyze" else COMMANDS[command][-1]
    (tmp_path / "out").mkdir()
    before = (tmp_path / "clean.csv").rename(name).read_bytes()
    assert main([*COMMANDS[command], name]) == 1
    assert "is an input" in capsys.readouterr().err
    assert (tmp_path / name).read_bytes() == before


def test_entities_and_line_break_tags_change_no_result():
    texts = doxa.read_table(SAMPLE)["review"].dropna().head(100).str.replace(". ", ".\n")
    scraped = texts.map(html.escape).str.replace("\n", "<br />")
    assert scraped.str.contains("&#x27;").any()
    plain, marked_up = (doxa.analyze(each).rows.drop(columns="text") for each in (texts, scraped))
    pd.testing.assert_frame_equal(marked_up, plain)


@pytest.mark.parametrize("console", ["ascii", "gbk"])
def test_a_legacy_locale_writes_the_same_files(console, reviews, tmp_path):
    assert main(["analyze", "clean.csv", "--out", "usual"]) == 0
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-m", "doxa", "analyze", "clean.csv", "--out", "legacy"],
        env=os.environ | legacy | {"PYTHONIOENCODING": console},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert written(tmp_path / "legacy") == written(tmp_path / "usual")
