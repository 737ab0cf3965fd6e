import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from doxa import ChiSquareSelector, InputError, NaiveBayes, TextClassifier, Vectorizer
from doxa.classify import Evaluation, RuleClassifier, cross_validate


def test_the_scores_of_the_worked_example():
    confusion = np.array([[8, 1, 1], [2, 3, 1], [0, 1, 3]])
    truth, predicted = np.divmod(np.repeat(np.arange(9), confusion.ravel()), 3)
    result = Evaluation(truth, predicted, np.ones(20), np.arange(20) % 2, [])
    scores = result.scores()
    assert result.confusion().to_numpy().tolist() == confusion.tolist()
    assert scores["precision"][:3].tolist() == pytest.approx([0.8, 0.6, 0.6])
    assert scores["recall"][:3].tolist() == pytest.approx([0.8, 0.5, 0.75])
    f1 = [0.8, 0.545455, 0.666667, 0.7, 0.670707, 0.696970]
    assert scores["f1"].tolist() == pytest.approx(f1, abs=1e-6)
    assert result.scores(2)["f2"][:3].tolist() == pytest.approx([0.8, 0.517241, 0.714286], abs=1e-6)


@pytest.mark.parametrize(
    "model",
    [
        TextClassifier(imbalance="oversample"),
        make_pipeline(Vectorizer(ngram_range=(2, 2)), ChiSquareSelector(threshold=3), NaiveBayes()),
    ],
)
def test_random_labels_cannot_be_learnt_even_from_repeated_texts(model, noisy):
    texts, labels = noisy(300)
    copies = texts + [text.upper() for text in texts]
    result = cross_validate(model, copies, np.tile(np.roll(labels, 1), 2), folds=3)
    assert result.fold_accuracies.mean() == pytest.approx(0.5, abs=0.08)
    assert result.folds[:300].tolist() == result.folds[300:].tolist()


def test_the_worst_mistake_is_the_mislabelled_text():
    texts = [f"{word} item {number}" for word in ("good", "bad") for number in range(15)]
    labels = ["pos"] * 15 + ["neg"] * 14 + ["pos"]
    [worst] = cross_validate(TextClassifier(), texts, labels, folds=3, n_mistakes=1).mistakes
    assert (worst.row, worst.truth, worst.predicted) == (29, "pos", "neg")
    assert worst.explanation.words.nlargest(1, "weight")["word"].item() == "bad"


def test_given_folds_are_used(noisy):
    result = cross_validate(TextClassifier("nb"), *noisy(40), folds=["May", "June"] * 20)
    assert result.folds.tolist() == [1, 0] * 20


@pytest.mark.parametrize(
    ("folds", "message"),
    [(1, "folds must be"), (5, "5 folds need"), ([0, 1], "one fold"), (2, "single class")],
)
def test_impossible_folds_are_refused(folds, message):
    with pytest.raises(InputError, match=message):
        cross_validate(TextClassifier(), list("abcd"), [0, 0, 0, 1], folds=folds)


def test_rules_alone_are_scored_only_if_they_label_every_text():
    rules, texts = RuleClassifier(["good -> a", "bad -> b"]), ["good", "bad", "good one", "bad one"]
    assert cross_validate(rules, texts, list("abab"), folds=2).fold_accuracies.tolist() == [1, 1]
    with pytest.raises(InputError, match="no rule matches 1 text; give a fallback"):
        cross_validate(rules, [*texts, "fine"], list("ababa"), folds=2)
