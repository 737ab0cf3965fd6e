"""``doxa train``, ``evaluate`` and ``cluster``."""

from pathlib import Path

import pandas as pd
import pytest

import doxa
from doxa.cli import main

SUBJECTS = {
    "billing": "refund my invoice",
    "Shipping": "parcel came late",
    "<i>fit": "sleeve is tight",
}
ROWS = [
    (f"{words} {team[-1]}{team[1]}{number}", team)
    for team, words in SUBJECTS.items()
    for number in range(12)
]
ROWS += [
    ("<script>refund</script> my invoice &lt;b&gt;", "shipping "),
    ("", "billing"),
    ("the", ""),
]


@pytest.fixture(autouse=True)
def tickets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(ROWS, columns=["text", "team"]).to_csv("tickets.csv", index=False)
    Path("rules.txt").write_text("lawyer OR gi11 OR gh11 OR ti11 -> legal\n")


def run(command):
    return main(command.split())


def test_a_trained_model_predicts_and_obeys_its_rules(capsys):
    assert run("train tickets.csv --label team --out m.doxa --rules rules.txt --method svm") == 0
    assert "Left out 2 rows" in capsys.readouterr().err
    assert doxa.load("m.doxa").classes_.tolist() == ["<i>fit", "Shipping", "billing", "legal"]
    Path("new.txt").write_text("A late parcel\nMy lawyer wants a refund\n")
    assert run("predict m.doxa new.txt --out new.csv") == 0
    assert pd.read_csv("new.csv")["prediction"].tolist() == ["Shipping", "legal"]


def test_the_subfolders_of_a_folder_are_its_labels():
    for number, (text, team) in enumerate(ROWS[:24]):
        Path("mail", team).mkdir(parents=True, exist_ok=True)
        Path("mail", team, f"{number}.txt").write_text(text)
    assert run("train mail --out m.doxa") == 0
    assert doxa.load("m.doxa").predict(["A late parcel"]).tolist() == ["Shipping"]


def test_evaluation_prints_scores_and_draws_its_mistakes(capsys):
    assert run("evaluate tickets.csv --label team --folds 3 --out rows.csv --page e.html") == 0
    out = capsys.readouterr().out
    assert "Accuracy 97." in out
    assert "macro average" in out
    assert "Row 37 is Shipping, but was taken for billing" in out
    assert "Misled by: invoice" in out or "Misled by: refund" in out
    rows, page = pd.read_csv("rows.csv"), Path("e.html").read_text("utf-8")
    assert (len(rows), set(rows["fold"])) == (37, {1, 2, 3})
    assert 'class="confusion"' in page
    assert "<i>fit" not in page
    assert "<script>refund" not in page


def test_rules_are_evaluated_with_their_model(capsys):
    assert run("evaluate tickets.csv --label team --folds 3 --rules rules.txt --page e.html") == 0
    out = capsys.readouterr().out
    assert out.count("taken for legal (100.0% sure)") == 3
    assert out.count("Misled by") == 1


@pytest.mark.parametrize("options", ["-k 3", "-k 3 --method kmeans", ""])
def test_clusters_are_named_and_every_row_is_written(options, capsys):
    assert run(f"cluster tickets.csv --text text --out rows.csv --page c.html {options}") == 0
    assert "37 texts in 3 clusters. 2 rows had no word" in capsys.readouterr().out
    rows = pd.read_csv("rows.csv")
    assert rows["cluster"].isna().tolist() == [False] * 37 + [True] * 2
    assert rows[:36].groupby("team")["cluster"].nunique().tolist() == [1, 1, 1]
    assert "invoice" in rows["cluster_name"][0]
    assert rows["cluster_name"][0] in Path("c.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train tickets.csv --label group --out m.doxa", "'group'"),
        ("train tickets.csv --label text --text team --out m.doxa", "holds no classes"),
        ("train tickets.csv --label team --out m.doxa --rules none.txt", "none.txt"),
        ("train tickets.csv --label team --out rules.txt --rules rules.txt", "rules.txt"),
        ("evaluate tickets.csv --label team --folds 99 --out rows.csv", "99 folds need"),
        ("evaluate tickets.csv --label team --page e.png", "must end in .html"),
        ("cluster tickets.csv -k 99 --out rows.csv", "only 37 distinct"),
        ("cluster tickets.csv --method kmeans", "needs --clusters"),
    ],
)
def test_a_mistake_gets_a_sentence_and_writes_nothing(command, message, capsys):
    assert run(command) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert sorted(path.name for path in Path().iterdir()) == ["rules.txt", "tickets.csv"]
