import pytest

from doxa import Lexicon
from doxa.cli import main

REVIEWS = "id,comment\n" + "".join(
    f"{size},It is good and zorby in size {size}\n{size},It is bad and gronky in size {size}\n"
    for size in range(10)
)


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text(REVIEWS)


@pytest.mark.parametrize("method", ["polarityrank", "pmi"])
def test_the_lexicon_is_shown_and_saved(method, capsys):
    assert main(["lexicon", "reviews.csv", "--method", method, "--out", "words.tsv"]) == 0
    assert "zorby" in capsys.readouterr().out
    lexicon = Lexicon.load("words.tsv")
    assert lexicon["zorby"] > 0 > lexicon["gronky"]


def test_why_shows_the_seeds_behind_a_word(capsys):
    seeds = ["--positive", "zorby,crisp", "--negative", "gronky"]
    assert main(["lexicon", "reviews.csv", *seeds, "--why", "bad"]) == 0
    out, err = capsys.readouterr()
    _, line = out.splitlines()
    assert line.startswith("bad")
    assert "gronky" in line
    assert "not words of the texts: crisp" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "words.xlsx"], "must end in .tsv"),
        (["--out", "reviews.csv"], "reviews.csv"),
        (["--out", "words.tsv", "--positive", "good"], "both positive and negative"),
        (["--out", "words.tsv", "--why", "kettle"], "'kettle' is not in this lexicon"),
        (["--parses", "missing.conllu"], "missing.conllu"),
    ],
)
def test_a_mistake_gets_a_sentence_and_writes_nothing(arguments, message, capsys, tmp_path):
    assert main(["lexicon", "reviews.csv", *arguments]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert [file.read_text() for file in tmp_path.iterdir()] == [REVIEWS]
