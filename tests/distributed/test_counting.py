import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pytest

import doxa
from doxa import InputError, LexiconScorer, NaiveBayes, SentimentAnalyzer, Vectorizer
from doxa.distributed import Shards, fit, induce_lexicon, read_labels, read_texts

pytestmark = pytest.mark.usefixtures("client")

FRAME = pd.DataFrame(
    {
        "stars": [1 + row // 10 for row in range(50)],
        "review": [f"the lid is {'not ' * (row % 2)}good, says buyer {row}" for row in range(50)],
    }
)


@pytest.fixture(scope="module")
def texts(column):
    return column("en-sentences", sample=1200) + column("zh-hotel", sample=300) + ["", "!"]


def assert_same_matrix(ours, theirs):
    assert ours.shape == theirs.shape
    assert (ours != theirs).nnz == 0


@pytest.mark.parametrize(
    ("n_shards", "options"),
    [
        (2, {}),
        (32, {"ngram_range": (1, 2), "min_df": 3, "max_df": 0.2, "weighting": "tfidf"}),
        (3, {"max_features": 500, "stop_words": "auto", "reduce": "stem", "mark_negation": True}),
        (3, {"analyzer": "char", "ngram_range": (2, 3), "min_df": 0.01}),
    ],
)
def test_counts_equal_those_of_one_machine(texts, split, n_shards, options):
    shards, local = split(texts, n_shards), Vectorizer(**options).fit(texts)
    model = fit(Vectorizer(**options), shards)
    assert model.vocabulary_ == local.vocabulary_
    np.testing.assert_array_equal(model.idf_, local.idf_)
    assert_same_matrix(shards.map(model.transform).gather(), local.transform(texts))


def test_shards_may_be_empty_or_hold_no_term():
    model = fit(Vectorizer(), Shards.of([[], ["", "?"], ["fine tea"]]))
    assert (model.vocabulary_, model.n_documents_) == ({"fine": 0, "tea": 1}, 3)
    with pytest.raises(InputError, match="no terms are left in 2 documents"):
        fit(Vectorizer(), Shards.of([[""], ["?"]]))
    with pytest.raises(InputError, match="no rows"):
        fit(Vectorizer(), Shards.of([[], []]))


@pytest.mark.parametrize("n_shards", [2, 32])
def test_naive_bayes_equals_one_machine_though_shards_lack_classes(planted, split, n_shards):
    labels = sorted(["tea", "cake", "jam"] * 200)
    local = NaiveBayes(binary=True).fit(planted, labels)
    model = fit(NaiveBayes(binary=True), split(planted, n_shards), split(labels, n_shards))
    np.testing.assert_array_equal(model.feature_count_, local.feature_count_)
    np.testing.assert_array_equal(model.predict_proba(planted), local.predict_proba(planted))


def test_labels_must_line_up_with_rows(planted, split):
    with pytest.raises(InputError, match=r"300 rows, but 250 labels"):
        fit(NaiveBayes(), split(planted, 2), split([0, 1] * 250, 2))
    with pytest.raises(InputError, match="as many shards"):
        fit(NaiveBayes(), split(planted, 2), split([0, 1] * 300, 3))


@pytest.mark.parametrize(
    ("n_shards", "seeds"),
    [(2, ()), (32, (["good", "好"], ["bad", "差"]))],
    ids=["builtin", "seeds"],
)
def test_lexicons_equal_those_of_one_machine(texts, split, n_shards, seeds):
    lexicon = induce_lexicon(split(texts, n_shards), *seeds)
    local = doxa.induce_lexicon(texts, *seeds)
    assert len(local) > 1000
    assert dict(lexicon) == dict(local)
    assert lexicon.top(50) == local.top(50)


def test_sentiment_equals_one_machine(texts, split):
    shards = split(texts, 3)
    pairs = [
        (LexiconScorer(), LexiconScorer()),
        (fit(SentimentAnalyzer(), shards), SentimentAnalyzer().fit(texts)),
    ]
    for model, local in pairs:
        scores = shards.map(model.decision_function).gather()
        np.testing.assert_allclose(scores, local.decision_function(texts), atol=1e-9)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_files_are_read_in_the_order_of_their_numbers(tmp_path, suffix):
    for part in range(11):  # The last has no rows.
        rows, path = FRAME[5 * part : 5 * part + 5], tmp_path / f"part-{part}.{suffix}"
        rows.to_parquet(path) if suffix == "parquet" else doxa.tables.write_table(rows, path)
    assert read_texts(tmp_path / f"*.{suffix}").gather() == FRAME["review"].tolist()
    assert read_labels(tmp_path / f"*.{suffix}", "stars").gather() == FRAME["stars"].tolist()


def test_dataframes_and_bags_are_sources():
    frame, texts = dask.dataframe.from_pandas(FRAME, npartitions=3), FRAME["review"].tolist()
    bags = (
        dask.bag.from_sequence(rows, npartitions=3) for rows in (texts, FRAME.to_dict("records"))
    )
    for source in (frame, frame["review"], *bags):
        assert read_texts(source).gather() == texts
    shards = read_texts(frame).persist()
    counts = shards.map(fit(Vectorizer(), shards).transform)
    model = fit(NaiveBayes(), counts, read_labels(frame["stars"]))
    assert counts.map(model.predict).to_bag().compute() == FRAME["stars"].tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read_texts("nowhere/*.csv"), "no file matches nowhere"),
        (lambda: read_texts(FRAME), "expected a glob"),
        (lambda: fit(Vectorizer(), ["a text"]), "takes Shards"),
        (lambda: fit(Vectorizer(phrases=True), Shards.of([["a"]])), "not available on a cluster"),
        (lambda: fit(NaiveBayes(), Shards.of([["a"]])), "needs labels"),
        (lambda: fit(doxa.PLSA(2), Shards.of([["a"]])), "PLSA cannot be fitted"),
        (lambda: fit(Vectorizer(), Shards.of([["a"]]), checkpoint="x"), "only KMeans and LDA"),
    ],
)
def test_misuse_gets_a_sentence(call, message):
    with pytest.raises(InputError, match=message):
        call()
