import re
from pathlib import Path

import pandas as pd
import pytest

from doxa.cli import main

SUBJECTS = ["battery charge drains", "screen bright pixels", "物流 快递 包装"]
TEXTS = [f"{words} {words}" for words in SUBJECTS for _ in range(10)]
TEXTS += ["", "the of and", "!!!", "\x1b[31m=battery charge drains " * 9]


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"id": range(len(TEXTS)), "text": TEXTS}).to_csv("reviews.csv", index=False)


@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_every_row_gets_the_topic_that_is_printed(method, capsys):
    command = f"topics reviews.csv -k 3 --top 3 --method {method} --shares --out o.csv"
    assert main(command.split()) == 0
    printed, rows = capsys.readouterr().out, pd.read_csv("o.csv")
    assert "31 texts in 3 topics. 3 rows had no word to go by." in printed
    assert "\x1b" not in printed
    assert rows["id"].tolist() == list(range(len(TEXTS)))
    assert rows.loc[30:32, "topic":].isna().all(axis=None)
    assert rows.loc[:29, "topic_0":].sum(axis=1).tolist() == pytest.approx([1] * 30, abs=0.002)
    for words, (topic, name) in zip(
        SUBJECTS, rows.loc[:29:10, "topic":"topic_name"].values, strict=True
    ):
        assert set(name.split(", ")) == set(words.split())
        assert f"{topic:.0f}: {name} (" in printed


def test_the_number_of_topics_is_found(capsys):
    assert main(["topics", "reviews.csv", "--top", "3"]) == 0
    assert "in 3 topics" in capsys.readouterr().out


def test_seed_words_take_the_first_topics():
    seeds = ["--seed-words", "快递", "--seed-words", "Screen,pixels"]
    assert main(["topics", "reviews.csv", "-k", "3", *seeds, "--out", "o.csv"]) == 0
    assert pd.read_csv("o.csv")["topic"][:30:10].tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("-k 0 --out o.csv", "--topics must be"),
        ("-k 99 --out o.csv", "got 99"),
        ("--relevance 2 --out o.csv", "--relevance must be"),
        ("--seed-words zoom --out o.csv", "'zoom' is not in the vocabulary"),
        ("--text body --out o.csv", "body"),
        ("--out reviews.csv", "reviews.csv"),
        ("--shares", "needs --out"),
    ],
)
def test_bad_options_get_a_sentence_and_write_nothing(options, complaint, capsys):
    before = Path("reviews.csv").read_bytes()
    assert main(f"topics reviews.csv {options}".split()) == 1
    assert complaint in capsys.readouterr().err.splitlines()[-1]
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_particles_and_possessives_lead_no_topic(capsys):
    texts = ["배송이 빨랐고 포장도 좋았어요", "배송은 느렸고 포장이 별로였어요", "the kettle's lid"]
    pd.DataFrame({"text": texts}).to_csv("mixed.csv", index=False)
    assert main(["topics", "mixed.csv", "-k", "1", "--top", "20"]) == 0
    words = re.search(r"0: (.*) \(", capsys.readouterr().out)[1].split(", ")
    assert {"배송", "포장", "kettle"} <= set(words)
    assert [word for word in words if word[0] in "-'"] == []
