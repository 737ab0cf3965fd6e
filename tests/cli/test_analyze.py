import pandas as pd
import pytest

from doxa.cli import main

REVIEWS = "stars,shop,comment\n" + "".join(
    f"1,North,The price is too high for size {size}.\n5,South,Fast delivery of size {size}.\n"
    for size in range(25)
)


@pytest.fixture
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text(REVIEWS)
    return tmp_path


def test_the_summary_goes_to_stdout_and_the_choices_to_stderr(reviews, capsys):
    assert main(["analyze", "reviews.csv", "--out", "out"]) == 0
    out, err = capsys.readouterr()
    assert "Counted 50 of 50 rows" in out
    assert "25  50.0%  High price (rated 1.0, stands out in North)" in out
    assert "Took 'comment' as the text" in err
    assert {"report.html", "rows.csv", "mentions.csv"} <= {
        file.name for file in (reviews / "out").iterdir()
    }


def test_a_review_file_cannot_steer_the_terminal(reviews, capsys):
    frame = pd.read_csv("reviews.csv").replace("North", "\x1b[31mNorth")
    frame.to_json("reviews.json", orient="records")
    assert main(["analyze", "reviews.json"]) == 0
    assert "stands out in North" in capsys.readouterr().out


def test_a_saved_model_is_applied(reviews, capsys):
    assert main(["analyze", "reviews.csv", "--save-model", "shop.doxa", "--topics", "2"]) == 0
    (reviews / "next.txt").write_text("Way overpriced.\n")
    capsys.readouterr()
    assert main(["analyze", "next.txt", "--model", "shop.doxa", "--report-language", "ko"]) == 0
    assert "1 100.0%  High price" in capsys.readouterr().out
    assert '<html lang="ko">' in (reviews / "doxa-report/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "does not exist"),
        (["reviews.csv", "--text", "body"], "no column 'body'"),
        (["reviews.csv", "--topics", "0"], "at least 1"),
        (["reviews.csv", "--jobs", "0"], "n_jobs"),
        (["reviews.csv", "--themes", "missing.toml"], "missing.toml"),
        (["reviews.csv", "--model", "reviews.csv"], "not a file that doxa saved"),
        (["reviews.csv", "--out", "reviews.csv"], "is a file"),
        (["reviews.csv", "--save-model", "reviews.csv"], "is an input"),
    ],
)
def test_a_mistake_gets_one_sentence_and_no_output(reviews, capsys, arguments, cause):
    assert main(["analyze", *arguments]) != 0
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [file.name for file in reviews.iterdir()] == ["reviews.csv"]


def test_the_demo_says_that_its_reviews_are_made_up(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    assert "made up" in capsys.readouterr().out
    assert "made up" in (tmp_path / "report.html").read_text("utf-8")
