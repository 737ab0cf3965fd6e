import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import doxa
from doxa import AspectMiner, InputError

PHONES = [
    "great battery life",
    "battery life is poor",
    "great screen",
    "the screen is great",
    "my friend called",
    "my friend left",
]


def mentions(texts, **options):
    found = AspectMiner(**options).fit_extract(texts)
    return [(texts[m.row][m.start : m.end], m.polarity) for m in found.itertuples()]


def test_frequent_judged_phrases_are_aspects_and_their_parts_are_not():
    summary = AspectMiner().fit(PHONES).summarize(PHONES).set_index("aspect")
    scores = doxa.Lexicon.builtin()
    assert summary[["pos", "neg", "neu"]].T.to_dict("list") == {
        "battery life": [1, 1, 0],
        "screen": [2, 0, 0],
    }
    assert summary["score"].to_dict() == pytest.approx(
        {"battery life": (scores["great"] + scores["poor"]) / 2, "screen": scores["great"]}
    )
    assert summary.loc["battery life", ["best", "worst"]].tolist() == PHONES[:2]
    assert summary.loc["screen", "worst"] == ""


def test_a_frequent_noun_that_draws_no_opinion_is_no_aspect():
    texts = ["the plumber called", "the plumber left", "lovely strap", "the strap is awful"]
    assert AspectMiner().fit(texts).aspects_ == ["strap"]


def test_part_of_a_longer_aspect_needs_three_mentions_of_its_own():
    texts = ["great wrist strap"] * 2 + ["awful strap"] * 2
    assert AspectMiner().fit(texts).aspects_ == ["wrist strap"]
    assert AspectMiner().fit([*texts, "nice strap"]).aspects_ == ["strap", "wrist strap"]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("The lens is sharp but the strap is flimsy.", "lens", "strap"),
        ("镜头很清晰，但肩带很差", "镜头", "肩带"),
        ("鏡頭很清晰，但肩帶很差", "鏡頭", "肩帶"),
        ("렌즈는 좋은데 끈은 별로예요", "렌즈", "끈"),
        ("😀😀 Great food and awful service", "food", "service"),
        ("Low price, small portions", "price", "portions"),
    ],
)
def test_each_aspect_of_a_sentence_has_its_own_polarity(text, first, second):
    assert mentions([text]) == [(first, "pos"), (second, "neg")]


def test_fitting_and_extracting_at_once_takes_an_iterator_and_any_threads():
    at_once = AspectMiner(n_jobs=1).fit_extract(iter(PHONES))
    assert len(at_once) == 4
    assert at_once.equals(AspectMiner(n_jobs=2).fit(PHONES).extract(PHONES))


def test_a_mention_points_to_its_opinion():
    text = "The lens is superb but the strap is flimsy."
    found = AspectMiner().fit([text]).extract([text])
    assert [text[m.opinion_start : m.opinion_end] for m in found.itertuples()] == [
        "superb",
        "flimsy",
    ]


def test_a_mention_with_no_opinion_is_neutral():
    found = AspectMiner().fit(PHONES).extract(["It has a screen."])
    assert found[["polarity", "score", "opinion_start"]].to_numpy().tolist() == [["neu", 0, -1]]


@pytest.mark.parametrize(
    "text",
    ["The service was a bit slow, but they were friendly.", "It has a timer, but I love it."],
)
def test_praise_beyond_a_contrast_does_not_rub_off(text):
    assert [polarity for _, polarity in mentions([text])] == ["neg"]


def test_a_sentiment_model_judges_sentences_with_no_opinion_word():
    texts = ["The waiter didn't come back.", "Great waiter."]
    assert mentions(texts)[0] == ("waiter", "neg")
    assert mentions(texts, sentiment=None)[0] == ("waiter", "neu")
    assert mentions([texts[0] + " We sat." * 4, texts[1]])[0] == ("waiter", "neu")


def test_variants_and_synonyms_are_one_aspect_under_the_commonest_name():
    texts = ["Great prices", "the price is awful", "the cost is great", "价格不错", "bad set-up"]
    miner = AspectMiner().fit([*texts, "great setup", "great setup"])
    assert miner.extract(texts)["aspect"].tolist() == ["price"] * 4 + ["setup"]


def test_what_reviewers_buy_is_no_aspect():
    texts = ["I bought this blender. Great blender.", "great jug", "awful jug"] * 3
    assert AspectMiner().fit(texts).aspects_ == ["jug"]


def test_product_names_are_no_aspects():
    texts = ["great blender", "awful blender", "great jug", "awful jug"]
    assert AspectMiner(ignore=["Acme Blender"]).fit(texts).aspects_ == ["jug"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("The cords are awful", "cords"),
        ("充电线很差", "充电线"),
        ("충전 케이블이 별로예요", "충전 케이블"),
    ],
)
def test_own_aspects_are_found_by_any_of_their_words(text, word):
    aspects = {"wiring": ["cord", "充电线", "충전 케이블"], "lid": "cap"}
    found = AspectMiner(aspects).fit([]).extract([text, "great screen"])
    assert found[["aspect", "polarity"]].to_numpy().tolist() == [["wiring", "neg"]]
    assert text[found["start"][0] : found["end"][0]] == word


def test_own_aspects_can_come_from_a_file(tmp_path):
    (tmp_path / "aspects.txt").write_text("battery life\r\nstrap\r\n", encoding="utf-8-sig")
    assert mentions(PHONES, aspects=tmp_path / "aspects.txt") == [
        ("battery life", "pos"),
        ("battery life", "neg"),
    ]


SENTENCES = {
    "the soup was cold": "food",
    "lovely soup and bread": "food",
    "we waited an hour": "service",
    "we waited for ages": "service",
    "we waited for cold soup": ["food", "service"],
    "my aunt lives nearby": [],
    "my aunt came along": "other",
}


def test_trained_classes_catch_aspects_that_are_never_named():
    miner = AspectMiner().fit(list(SENTENCES), list(SENTENCES.values()))
    texts = ["waited half an hour", "we waited for the soup", "my aunt"]
    assert miner.classes_ == ["food", "service"]
    assert miner.predict(texts) == [["service"], ["food", "service"], ["other"]]
    assert miner.predict_proba(texts).shape == (3, 2)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["food"], "2 texts but 1 labels"),
        (["food", "food"], "every text is labelled 'food'"),
        (["food", 3], "label 1 must be a class name"),
        ([[], "other"], "at least one class"),
    ],
)
def test_unusable_labels_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        AspectMiner().fit(["good soup", "bad soup"], labels)


def test_misuse_is_explained():
    with pytest.raises(NotFittedError):
        AspectMiner().extract(PHONES)
    with pytest.raises(InputError, match="give their labels"):
        AspectMiner().fit(PHONES).predict(PHONES)
    with pytest.raises(InputError, match="min_count"):
        AspectMiner(min_count=0).fit(PHONES)
    with pytest.raises(InputError, match="at least one aspect"):
        AspectMiner([]).fit(PHONES)


@pytest.mark.parametrize("texts", [[], [""], [None, " ", "!!!"], ["great"], ["screen"]])
def test_texts_with_nothing_to_find_give_empty_tables(texts):
    miner = AspectMiner().fit(texts)
    assert miner.extract(texts).empty
    assert miner.summarize(texts).empty
    assert AspectMiner().fit(PHONES).extract(texts)["polarity"].isin(["neu"]).all()


def test_a_miner_survives_cloning_pickling_and_saving(tmp_path):
    texts, labels = [*SENTENCES, *PHONES], [*SENTENCES.values(), *[[]] * len(PHONES)]
    miner = AspectMiner().fit(texts, labels)
    doxa.save(miner, tmp_path / "miner.doxa")
    copies = clone(miner).fit(texts, labels), pickle.loads(pickle.dumps(miner))
    for copy in (*copies, doxa.load(tmp_path / "miner.doxa")):
        assert copy.extract(texts).equals(miner.extract(texts))
        assert np.array_equal(copy.predict_proba(texts), miner.predict_proba(texts))
