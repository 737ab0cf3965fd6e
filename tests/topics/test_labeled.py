import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import doxa
from doxa import InputError, LabeledLDA, NaiveBayes

WORDS = ["cheap", "bill", "spicy", "sweet", "waiter"]
COUNTS = [[3, 2, 0, 0, 0], [1, 1, 2, 2, 0], [0, 0, 0, 0, 4]]
LABELS = [["price"], ["taste", "price"], ["service"]]


def test_the_worked_example():
    # Chinese, Beijing, Shanghai, Macao, Tokyo, Japan.
    counts = [[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]]
    model = LabeledLDA(alpha=0.5, eta=1, inference_tol=0).fit(counts, list("cccj"))
    assert model.components_[0] == approx(np.array([6, 2, 2, 2, 1, 1]) / 14)
    assert model.components_[1] == approx(np.array([2, 1, 1, 1, 2, 2]) / 9)
    assert model.transform([[3, 0, 0, 0, 1, 1]])[0] == approx([0.479216, 0.520784], abs=1e-5)


def test_one_label_a_document_is_naive_bayes(planted):
    labels = planted.shares.argmax(axis=1)
    topics = LabeledLDA(eta=0.3, n_iter=3).fit(planted.counts, labels).components_
    bayes = NaiveBayes(alpha=0.3).fit(planted.counts, labels)
    assert np.log(topics) == approx(bayes.feature_log_prob_)


def test_topics_go_by_label_also_after_loading(tmp_path):
    doxa.save(LabeledLDA().fit(COUNTS, LABELS), tmp_path / "tags.doxa")
    model = doxa.load(tmp_path / "tags.doxa")
    assert model.classes_ == ["price", "service", "taste"]
    assert (model.document_topics_ > 0).tolist() == [[1, 0, 0], [1, 0, 1], [0, 1, 0]]
    assert set(model.label_words(WORDS, 2)["taste"]) == {"spicy", "sweet"}
    new = [[0, 1, 0, 0, 2], [0] * 5]
    assert model.transform(new)[0].argmax() == model.topic_of("service")
    assert model.predict(new) == [["service", "price"], []]
    assert [list(tags) for tags in model.suggest(new, 1)] == [["service"], []]
    assert model.explain(new, WORDS) == [{"service": ["waiter"], "price": ["bill"]}, {}]


def test_several_labels_a_document_recover_the_planted_topics(planted):
    labels = [np.flatnonzero(row > 0.02) if at % 5 else [] for at, row in enumerate(planted.shares)]
    model = LabeledLDA(n_iter=50).fit(planted.counts, labels)
    assert np.abs(model.components_ - planted.topics).sum(axis=1).max() < 0.16


def test_the_background_takes_the_words_of_every_label():
    means = np.repeat([[6, 0, 0, 4], [0, 6, 0, 4], [0, 0, 6, 4]], 20, axis=0)
    counts = np.random.default_rng(0).poisson(means)
    model = LabeledLDA(background=True).fit(counts, np.repeat(list("abc"), 20))
    words = model.label_words(["a", "b", "c", "the"], 1)
    assert words == {"a": ["a"], "b": ["b"], "c": ["c"], "(background)": ["the"]}
    assert model.predict([[1, 0, 0, 9]]) == [["a"]]


def test_labels_may_be_a_table_of_marks():
    marks = pd.DataFrame({"price": [1, 1, 0], "taste": [0, 1, 0], "service": [0, 0, 1]})
    from_lists, from_marks = (LabeledLDA().fit(COUNTS, labels) for labels in (LABELS, marks))
    assert np.array_equal(from_marks.components_, from_lists.components_)


@pytest.mark.parametrize(
    ("labels", "complaint"), [(LABELS[:2], "labels for 2"), ([[], None, ""], "number of labels")]
)
def test_bad_labels_are_refused(labels, complaint):
    with pytest.raises(InputError, match=complaint):
        LabeledLDA().fit(COUNTS, labels)


def test_tags_of_reuters(column):
    texts, labels = (column("en-reuters", field, 4000) for field in ("text", "labels"))
    counts = doxa.Vectorizer(min_df=3, stop_words="auto").fit_transform(texts)
    found = LabeledLDA(n_iter=50).fit(counts[:3000], labels[:3000]).predict(counts[3000:])
    marks = MultiLabelBinarizer().fit(labels).transform
    assert f1_score(marks(labels[3000:]), marks(found), average="micro") > 0.72
