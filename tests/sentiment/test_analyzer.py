from functools import cache

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from benches.polarity import balanced_accuracy, skewed
from doxa import InputError, LexiconScorer, SentimentAnalyzer, Tokenizer, read_table

PRAISE = ["Great kettle", "I love it", "Works perfectly", "Excellent value", "Very happy with it"]
BLAME = ["Terrible kettle", "It broke", "Waste of money", "Not good", "Very disappointed"]


def made_up(copies):
    """Reviews in which "zorby" goes with praise and "gronky" with blame."""
    return [
        f"{opinion} and {word}, size {size}."
        for opinions, word in ((PRAISE, "zorby"), (BLAME, "gronky"))
        for opinion in opinions
        for size in range(copies)
    ]


@pytest.fixture(scope="module")
def corpus(column):
    @cache
    def read(name, size):
        return Tokenizer().tokenize(column(name, sample=size)), np.array(
            column(name, "label", size)
        )

    return read


@pytest.fixture(scope="module")
def fitted(corpus):
    tokens, _ = corpus("en-imdb", 2000)
    return SentimentAnalyzer().fit(tokens), tokens


def test_it_learns_the_words_of_its_corpus():
    analyzer = SentimentAnalyzer().fit(made_up(40))
    good, bad = analyzer.decision_function(["zorby", "gronky"])
    assert good > 0 > bad
    assert analyzer.predict(["A kettle"]) == "neu"
    assert analyzer.lexicon_["zorby"] > 0 > analyzer.lexicon_["gronky"]
    assert LexiconScorer().predict(["zorby"]) == "neu"


def test_words_that_the_user_fixed_are_not_relearnt():
    analyzer = SentimentAnalyzer(words={"zorby": 0, "gronky": 3}).fit(made_up(40))
    assert analyzer.predict(["zorby", "gronky"]).tolist() == ["neu", "pos"]


@pytest.mark.parametrize(
    ("name", "size", "least"),
    [
        ("en-movies", 2000, 87),
        ("en-sentences", 10_662, 76),
        ("zh-hotel", 7766, 87),
        ("zh-shopping", 8000, 90),
        ("ko-movies", 3000, 78),
        ("en-tweets", 14_284, 86),
    ],
)
def test_accuracy_without_labels(corpus, name, size, least):
    tokens, labels = corpus(name, size)
    accuracy = balanced_accuracy(SentimentAnalyzer().fit(tokens).decision_function(tokens), labels)
    assert accuracy >= least
    assert accuracy > balanced_accuracy(LexiconScorer().decision_function(tokens), labels) + 1


@pytest.mark.parametrize("positive", [0.9, 0.5, 0.1])
@pytest.mark.parametrize(("name", "size"), [("en-imdb", 2000), ("zh-shopping", 8000)])
def test_the_negative_share_is_right(corpus, name, size, positive):
    tokens, labels = corpus(name, size)
    rows = skewed(labels, positive)
    predicted = SentimentAnalyzer().fit_predict(tokens.take(rows))
    is_called = predicted != "neu"
    assert np.mean(predicted[is_called] == "neg") == pytest.approx(1 - positive, abs=0.06)
    assert is_called.mean() > 0.8
    assert np.mean(predicted[is_called] == labels[rows][is_called]) > 0.85


def test_labels_help_and_teach_how_much_is_neutral(corpus):
    tokens, labels = corpus("en-tweets", 14_284)
    train, test = tokens.take(np.arange(10_000)), tokens.take(np.arange(10_000, len(tokens)))
    guessed, taught = (
        SentimentAnalyzer().fit(train, y).judge(test) for y in (None, labels[:10_000])
    )
    truth = labels[10_000:]
    assert balanced_accuracy(taught.scores, truth) > balanced_accuracy(guessed.scores, truth) + 1
    assert np.mean(taught.labels == "neu") == pytest.approx(np.mean(truth == "neu"), abs=0.08)


@pytest.mark.parametrize(
    ("good", "bad"), [("pos", "neg"), (" Positive", "NEGATIVE"), (5, 1), (9, 2), (1, 0), ("5", "1")]
)
def test_labels_and_ratings_overrule_the_lexicon(good, bad):
    texts = [f"a {word} film, part {part}" for word in ("scary", "sweet") for part in range(150)]
    labels = [good] * 150 + [bad] * 149 + [None]
    analyzer = SentimentAnalyzer().fit(texts, labels)
    assert analyzer.predict(["a scary film", "a sweet film"]).tolist() == ["pos", "neg"]


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ([], None, "no texts"),
        (["a", "b"], ["pos"], "2 texts but 1 labels"),
        (["a", "b"], ["pos", "spam"], "got 'spam'"),
        (["a", "b"], [5, 5], "only one class, pos"),
        (["a", "b"], [0, 70], "got 0 to 70"),
    ],
)
def test_bad_labels_are_refused(texts, labels, message):
    with pytest.raises(InputError, match=message):
        SentimentAnalyzer().fit(texts, labels)


def test_it_must_be_fitted_and_works_in_scikit_learn():
    with pytest.raises(NotFittedError):
        SentimentAnalyzer().predict(["good"])
    labels = ["pos"] * 20 + ["neg"] * 20
    assert cross_val_score(SentimentAnalyzer(), made_up(4), labels, cv=2).min() == 1


@pytest.mark.parametrize("others", [[], made_up(10)])
def test_blank_texts_are_neutral_with_no_evidence(others):
    blanks = ["", "   ", "\u3000", "\n", None]
    labels, scores, evidence = SentimentAnalyzer().fit(blanks + others).judge(blanks)
    assert set(labels) == {"neu"}
    assert not scores.any()
    assert evidence.frame().empty


@pytest.mark.parametrize("name", ["en-sentences", "zh-shopping"])
def test_twenty_texts_do_about_as_well_as_the_lexicon(column, name):
    texts, labels = column(name, sample=400), np.array(column(name, "label", 400))
    batches = (texts[first : first + 20] for first in range(0, 400, 20))
    scores = np.concatenate([SentimentAnalyzer().fit(X).decision_function(X) for X in batches])
    plain = LexiconScorer().decision_function(texts)
    assert balanced_accuracy(scores, labels) > balanced_accuracy(plain, labels) - 2


def test_no_complaints_are_invented_in_a_happy_corpus(corpus):
    assert set(SentimentAnalyzer().fit_predict(made_up(30)[:150])) == {"pos"}
    tokens, labels = corpus("zh-shopping", 8000)
    happy = tokens.take(np.flatnonzero(labels == "pos"))
    analyzer = SentimentAnalyzer().fit(happy)
    assert np.mean(analyzer.predict(happy) == "neg") < 0.07
    assert analyzer.predict(["质量很差，非常失望", "Awful."]).tolist() == ["neg", "neg"]


def test_a_plain_complaint_is_found_however_happy_the_others_are(data):
    reviews = read_table(data / "exports" / "amazon-alexa.tsv")["verified_reviews"]
    analyzer = SentimentAnalyzer().fit(reviews)
    assert set(analyzer.predict(["Not good at all!", "It is very slow"])) == {"neg"}


def test_each_language_of_a_mixed_corpus_does_as_well_as_alone(column):
    parts = [column(name, sample=500) for name in ("en-sentences", "zh-shopping", "ko-movies")]
    mixed = [text for texts in zip(*parts, strict=True) for text in texts] + ["Это хорошо"]
    analyzer = SentimentAnalyzer().fit(mixed)
    labels, scores, evidence = analyzer.judge(mixed)
    assert np.sign(evidence.totals().round(9)).tolist() == np.sign(scores).tolist()
    assert labels[-1] == "neu"
    for first, texts in enumerate(parts):
        assert np.mean(labels[first:-1:3] == SentimentAnalyzer().fit_predict(texts)) > 0.95
    assert {"good", "不错", "좋다"} <= analyzer.lexicon_.keys()


def test_scores_labels_and_explanations_agree(fitted):
    analyzer, tokens = fitted
    texts = tokens.texts[:100]
    labels, scores, _ = analyzer.judge(texts)
    assert (np.abs(scores) < 1).all()
    assert (scores[labels == "pos"] > 0).all()
    assert (scores[labels == "neg"] < 0).all()
    found = analyzer.explain(texts)
    assert np.tanh(found.groupby("row")["contribution"].sum() / 1.5).tolist() == pytest.approx(
        scores
    )
    assert [texts[row.row][row.start : row.end] for row in found.itertuples()] == [*found["text"]]


def test_a_score_depends_on_neither_batch_nor_repetition(fitted):
    analyzer, tokens = fitted
    texts = tokens.texts[:10]
    scores = analyzer.decision_function(texts)
    assert [analyzer.decision_function([text])[0] for text in texts] == pytest.approx(scores)
    repeated = analyzer.decision_function([f"{text}\n" * 5 for text in texts])
    assert repeated == pytest.approx(scores, abs=0.05)


def test_threads_change_nothing(corpus):
    tokens = corpus("en-imdb", 2000)[0].take(np.arange(400))
    one, two = (SentimentAnalyzer(n_jobs=n_jobs).fit(tokens) for n_jobs in (1, 2))
    assert one.decision_function(tokens).tolist() == two.decision_function(tokens).tolist()
    assert one.lexicon_.scores == two.lexicon_.scores
