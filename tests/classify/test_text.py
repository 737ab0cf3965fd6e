import pickle
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from doxa import (
    NBSVM,
    ChiSquareSelector,
    InputError,
    NaiveBayes,
    RuleClassifier,
    TextClassifier,
    Vectorizer,
)
from doxa.classify import CosineNeighbours
from doxa.classify.explanation import strongest_words

METHODS = ["nbsvm", "nb", "binary-nb", "svm", "maxent", "knn"]
MATRIX_MODELS = [NaiveBayes(), NBSVM(), CosineNeighbours()]


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


def test_naive_bayes_gives_the_textbook_probability(textbook):
    model = TextClassifier("nb", characters=False).fit(textbook.texts, textbook.labels)
    assert model.predict_proba([textbook.query])[0, 0] == pytest.approx(0.689759, abs=1e-6)


def test_a_title_counts_double(textbook):
    model = TextClassifier("nb", features={"zones": {"title": 2, "body": 1}}, characters=False)
    model.fit(pd.DataFrame({"title": "", "body": textbook.texts}), textbook.labels)
    query = {"title": ["Tokyo"], "body": ["Chinese Chinese Chinese Japan"]}
    assert model.predict_proba(query)[0, 0] == pytest.approx(0.416784, abs=1e-6)


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.6, 0.3, 0.1)])
def test_confidence_is_accuracy(method, noisy, shares):
    model = TextClassifier(method, characters=False).fit(*noisy(1000, shares))
    texts, labels = noisy(2000, shares, seed=1)
    right, confidence = model.predict(texts) == labels, model.predict_proba(texts).max(axis=1)
    assert right.mean() > max(shares) + 0.02
    for half in np.array_split(np.argsort(confidence), 2):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.06)


def test_copies_of_a_text_do_not_inflate_the_held_out_accuracy(noisy):
    texts, labels = noisy(200)
    model = TextClassifier().fit(texts * 5, np.tile(np.roll(labels, 1), 5))
    assert model.held_out_correct_.mean() < 0.62


def test_the_texts_outside_the_review_queue_reach_the_target(noisy):
    model = TextClassifier().fit(*noisy(2000))
    texts, labels = noisy(2000, seed=1)
    queue = model.review_queue(texts, 0.9)
    right = model.predict(texts) == labels
    assert right.mean() < 0.85
    assert np.delete(right, queue["row"]).mean() == pytest.approx(0.9, abs=0.03)
    assert queue["confidence"].is_monotonic_increasing


@pytest.mark.parametrize("imbalance", ["weights", "undersample", "oversample"])
def test_a_rare_class_can_be_treated_as_equal(imbalance, noisy):
    training, (texts, labels) = noisy(1000, (0.9, 0.1)), noisy(2000, (0.9, 0.1), seed=1)
    plain, even = (
        TextClassifier(imbalance=how).fit(*training).predict(texts)[labels == 1].mean()
        for how in (None, imbalance)
    )
    assert even > max(0.55, plain + 0.25)


def test_the_weights_of_the_words_add_up_to_the_log_odds(method, noisy):
    texts, labels = noisy(100, (0.4, 0.3, 0.3))
    model, text = TextClassifier(method).fit(texts, labels), f"Unheard <br> {texts[0]}  W3 w3!"
    why = model.explain(text)
    [logs] = model.predict_log_proba([text])
    assert why.label == model.predict([text])[0]
    assert why.words["weight"].sum() + why.bias == pytest.approx(logs[why.label] - logs[why.rival])
    assert all(text[start:end] == word for word, start, end, _ in why.words.to_numpy())
    if method in ("svm", "maxent", "knn"):
        [empty] = model.predict_log_proba([""])
        offsets = model.calibration_.biases[why.label] - model.calibration_.biases[why.rival]
        ratio = np.divide(*model.calibration_.slopes(np.array([model._matrix([text]).nnz, 0])))
        expected = offsets + ratio * (empty[why.label] - empty[why.rival] - offsets)
        assert why.bias == pytest.approx(expected, abs=1e-6)


def test_many_texts_are_explained_as_each_is_alone(method, noisy, monkeypatch):
    monkeypatch.setattr("doxa.classify.text._EXPLAINED_AT_ONCE", 4)
    texts, labels = noisy(30, (0.4, 0.3, 0.3))
    model = TextClassifier(method).fit([*texts, "화면이 나빠요"], [*labels, 0])
    queries = ["", texts[0], "zzz", f" {texts[1]} <br> ", " ", "화면이 나빴다 w3", texts[2], ""]
    words = model.explain_words(queries)
    for row, query in enumerate(queries):
        own = words[words["row"] == row].drop(columns="row").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, model.explain(query).words)
    assert set(words["row"]) == {1, 3, 5, 6}
    assert list(model.explain_words([])) == list(words)


def test_the_strongest_words_sum_their_uses_and_favour_the_label():
    uses = {"row": [0, 0, 0, 0, 2, 2], "word": list("abacab"), "weight": [2, 3, 2, 1, -1, 1]}
    assert strongest_words(pd.DataFrame(uses), 3, 2) == [{"a": 4, "b": 3}, {}, {"b": 1}]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_explanation_points_into_the_original_text(form):
    model = TextClassifier().fit(["화면이 좋아요", "화면이 나빠요"], ["pos", "neg"])
    text = unicodedata.normalize(form, "😀😀 ＵＳＢ 화면이 좋아요")
    why = model.explain(text)
    word, start, end, _ = why.words.nlargest(1, "weight").to_numpy()[0]
    assert (why.label, word) == ("pos", text[start:end])
    assert unicodedata.normalize("NFC", word) in "좋아요"


@pytest.mark.parametrize(
    "pair", [("clean", "not clean"), ("好吃", "不好吃"), ("좋아요", "안 좋아요")]
)
def test_negation_survives_the_stop_lists(method, pair):
    model = TextClassifier(method, features={"stop_words": "auto"}).fit(pair, ["pos", "neg"])
    assert model.predict(pair).tolist() == ["pos", "neg"]


@pytest.mark.parametrize(
    ("texts", "query"),
    [
        (["屏幕 好", "屏幕 贵"], "但 贵"),
        (["맛 은 좋고", "값 도 싸요"], "값"),
        (["The screen is bright", "the fan", "屏幕很亮电池很差"], "电池"),
        (["这个软件的质量很好", "这个软件的质量很差"], "這個軟件的質量很差"),
        (["很好🙋🏻‍♀️", "很好👨‍👩‍👧下次再来"], "\ud83d🙋🏻‍♀️下次再来"),
        (["ㅋ" * 50_000 + "★", "好" * 50_000, "a" * 50_000, "loud fan"], "loud"),
    ],
    ids=["one character", "one syllable", "unsegmented", "traditional", "emoji", "no spaces"],
)
def test_words_in_every_form_tell_the_last_text_from_the_others(texts, query):
    model = TextClassifier(characters=False).fit(texts, range(len(texts)))
    assert model.predict([query]).tolist() == [model.explain(query).label] == [len(texts) - 1]


@pytest.mark.parametrize(
    "model",
    [
        *map(TextClassifier, METHODS),
        *(make_pipeline(Vectorizer(), model) for model in MATRIX_MODELS),
        RuleClassifier(["bad -> neg"], fallback=TextClassifier()),
    ],
)
def test_one_class_is_refused_by_name(model):
    with pytest.raises(InputError, match="only one class, 'pos'"):
        model.fit(["good", "great", "fine", "lovely", "superb"], ["pos"] * 5)


def test_a_text_with_no_known_word_goes_to_the_largest_class(method):
    model = TextClassifier(method).fit(["fan", "lens", "zoom", "focus"], list("abbb"))
    assert model.predict(["", None, "zzz"]).tolist() == ["b"] * 3
    assert model.predict_proba([]).shape == (0, 2)
    assert model.explain("").words.empty


def test_threads_and_pickling_change_nothing(method, noisy):
    texts, labels = noisy(300)
    one, two = (TextClassifier(method, n_jobs=n).fit(iter(texts), labels) for n in (1, 2))
    two = pickle.loads(pickle.dumps(two))
    assert one.predict_proba(texts).tolist() == two.predict_proba(texts).tolist()


def test_a_grid_search_over_methods(noisy):
    pipeline = Pipeline([("clean", FunctionTransformer()), ("model", TextClassifier())])
    search = GridSearchCV(pipeline, {"model__method": ["knn", "nb"]}, cv=2, scoring="roc_auc")
    assert search.fit(*noisy(600)).best_params_ == {"model__method": "nb"}


@pytest.mark.parametrize("model", MATRIX_MODELS, ids=repr)
def test_a_grid_search_over_a_pipeline_of_matrices(model, noisy):
    steps = [("count", Vectorizer()), ("select", ChiSquareSelector(threshold=0)), ("model", model)]
    search = GridSearchCV(Pipeline(steps), {"select__max_features": [1, 60]}, cv=2)
    assert search.fit(*noisy(1000)).best_params_ == {"select__max_features": 60}


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({"method": "forest"}, [0, 1], "method must be"),
        ({"C": 0}, [0, 1], "C must be"),
        ({"features": {"ngrams": 2}}, [0, 1], "options of Vectorizer, got 'ngrams'"),
        ({}, [0, 1, 1], "2 texts need one label each, got 3"),
        ({}, ["pos", None], "label 1 is missing"),
        ({}, ["pos", 1], "mixed"),
        ({}, [[0, 1], [1, 0]], "a single label"),
    ],
)
def test_bad_input_is_named(options, labels, message):
    with pytest.raises(InputError, match=message):
        TextClassifier(**options).fit(["good", "bad"], labels)
