import io
import sys
import tracemalloc

import pandas as pd
import pytest

import doxa
from doxa.cli import main
from doxa.tables import pieces, source

TEXTS = [
    f"{opinion}, says buyer {number}"
    for number in range(30)
    for opinion in ("Great sound", "Not good at all", "It came in a box", "Good but a bit slow")
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"id": range(150), "review": TEXTS + [""] * 30}).to_csv("in.csv", index=False)


def predict(*arguments):
    assert main(["predict", *arguments, "--out", "out.csv"]) == 0
    return doxa.read_table("out.csv")


@pytest.mark.parametrize("kind", ["classifier", "analyzer", "sentiment"])
def test_batches_change_nothing(kind, monkeypatch):
    labels = ["up", "down", "up", "down"] * 20 + ["up", "down", "down", "up"] * 10
    doxa.save(doxa.TextClassifier().fit(TEXTS, labels), "classifier")
    doxa.save(doxa.SentimentAnalyzer().fit(TEXTS), "analyzer")
    options = ["--explain", *["--review", "0.95"] * (kind == "classifier")]
    whole = predict(kind, "in.csv", *options)
    monkeypatch.setattr(pieces, "BATCH_BYTES", 400)
    pd.testing.assert_frame_equal(predict(kind, "in.csv", *options), whole)
    assert whole["id"].tolist() == list(range(150))
    if kind == "classifier":
        queue = whole.dropna(subset="doxa_review").sort_values("doxa_review")
        assert queue["doxa_review"].tolist() == list(range(1, len(queue) + 1))
        assert len(queue) > 20
        assert queue["confidence"].is_monotonic_increasing


def test_the_built_in_scorer_labels_a_pipe(monkeypatch):
    content = "review\nGreat sound\nNot good at all\nIt came in a box\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    rows = predict("sentiment", "-", "--explain")
    assert rows["sentiment"].tolist() == ["pos", "neg", "neu"]
    assert rows["why"][:2].tolist() == ["Great", "good"]
    scores = doxa.LexiconScorer().decision_function(rows["review"])
    assert rows["sentiment_score"].tolist() == scores.round(4).tolist()


def test_a_sentiment_model_has_no_review_queue(capsys):
    assert main(["predict", "sentiment", "in.csv", "--review", "0.9"]) == 1
    assert "--review needs a classifier" in capsys.readouterr().err


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "BATCH_BYTES", 100_000)
    monkeypatch.setattr(pieces, "PIECE_CELLS", 500)
    monkeypatch.setattr(source, "HEAD_BYTES", 2**14)

    def peak(rows):
        (tmp_path / "big.csv").write_text("id,review\n" + f"1,{'a very good tea ' * 25}\n" * rows)
        tracemalloc.start()
        assert main(["predict", "sentiment", "big.csv", "--out", "out.csv"]) == 0
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(10)  # The lexicon is loaded once.
    assert peak(24_000) < 1.3 * peak(6000)
