import pickle
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from doxa import InputError, Lexicon, LexiconScorer

SCORER = LexiconScorer()
EXAMPLE = {"clean": 2, "friendly": 3, "weak": -2, "superb": 5, "perfect": 4, "disaster": -4}


def raw(text, scorer=SCORER):
    return scorer.explain(text)["contribution"].sum()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The room was not very clean but the staff were friendly", 4.5),
        ("Although the plot is weak, the acting is superb", 4),
        ("A perfect disaster", -4),
    ],
)
def test_worked_examples(text, expected):
    assert raw(text, LexiconScorer(EXAMPLE, negation="shift", contrast=2)) == expected


def test_negative_weight_scales_only_negative_contributions():
    scorer = LexiconScorer(EXAMPLE, negative_weight=1.5)
    assert scorer.explain("weak, clean")["contribution"].tolist() == [-3, 2]


def test_cases_that_lexicon_tools_get_wrong(data):
    cases = pd.read_csv(data / "polarity-cases.tsv", sep="\t", skiprows=1)
    assert SCORER.score(cases["text"], cases["expected"]) >= 0.95


@pytest.mark.parametrize("blank", ["", "   ", "\u3000", "\n", None, np.nan])
@pytest.mark.parametrize("language", ["auto", "en", "zh", "ko"])
def test_blank_text_is_neutral_with_no_evidence(blank, language):
    scorer = LexiconScorer(language=language)
    assert scorer.predict([blank]).tolist() == ["neu"]
    assert scorer.decision_function([blank]).tolist() == [0]
    assert scorer.explain([blank]).empty


def test_no_texts_give_no_results():
    assert SCORER.predict([]).shape == SCORER.judge([]).scores.shape == (0,)


def test_apostrophes_and_capitals_do_not_matter():
    scores = SCORER.decision_function(
        ["isn't sturdy", "isn’t sturdy", "isnt sturdy", "ISN'T STURDY"]
    )
    assert len(set(scores)) == 1
    assert scores[0] < 0


@pytest.mark.parametrize("text", ["no scratches, no defects", "没有毛病", "불만 없어요"])
def test_a_negated_complaint_is_praise(text):
    assert (SCORER.explain(text)["contribution"] > 0).all()
    assert raw(text) > 0


def test_chinese_negation_and_degree():
    very, plain, negated, hedged = map(raw, ["非常满意", "满意", "不满意", "不是很满意"])
    assert very > plain > 0 > max(negated, hedged)
    assert min(map(raw, ["不错，漂亮", "特别漂亮", "无线漂亮"])) >= raw("漂亮")


@pytest.mark.parametrize(
    "text", ["Not heavy. Lovely colour.", "不重，颜色漂亮", "不重 颜色漂亮", "not big and lovely"]
)
def test_negation_stops_at_the_end_of_its_clause(text):
    last = SCORER.explain(text).iloc[-1]
    assert last["text"] in ("Lovely", "lovely", "漂亮")
    assert last["contribution"] == last["prior"] > 0


@pytest.mark.parametrize("pair", [("mug😍", "mug 😍"), ("❤", "❤\ufe0f"), ("👍", "👍🏽", "not 👍")])
def test_emoji_forms_score_alike(pair):
    [score] = set(SCORER.decision_function(list(pair)))
    assert score > 0


@pytest.mark.parametrize("unit", ["nice 😀 but not cheap ", "if not no very ", "不 很 "])
def test_time_is_linear(unit):
    def cost(repeats):
        start = time.process_time()
        SCORER.predict([unit * repeats])
        return time.process_time() - start

    # Processor time, with room to spare: quadratic growth would be a hundredfold.
    assert min(cost(50_000) for _ in range(3)) < 40 * np.mean([cost(5_000) for _ in range(3)])


@pytest.mark.parametrize(
    ("text", "label", "rules"),
    [
        ("It works really well", "pos", "intensified"),
        ("The strap is too purple", "neg", "excess"),
        ("It lacks charm", "neg", "negated"),
        ("It should be sturdy", "neg", "wish"),
        ("If it is good I will say so", "neu", "hypothetical"),
        ("Despite the dirty sink", "neg", "concession"),
        ("I cannot recommend them enough", "pos", ""),
        ("The staff couldn't have been ruder", "neg", ""),
        ("이보다 나쁠 수 없어요", "neg", ""),
        ("생각보다 감동이 없어요", "neg", None),
        ("It is not good enough", "neg", None),
        ("not-so-great", "neg", None),
        ("greeeeat", "pos", ""),
        ("房间干干净净", "pos", ""),
        ("好吃极了", "pos", "intensified"),
        ("친절하지 않아요", "neg", "negated"),
    ],
)
def test_each_rule_is_named(text, label, rules):
    assert SCORER.predict([text]).tolist() == [label]
    assert rules is None or SCORER.explain(text)["rules"].tolist() == [rules]


def test_explanations_point_into_the_text_as_typed():
    texts = ["<b>ＧＲＥＡＴ</b> &amp; 質量很差", "no opinion", "👎🏽 Stopped  working"]
    found = SCORER.explain(texts)
    assert found["row"].tolist() == [0, 0, 2, 2]
    assert found["text"].tolist() == ["ＧＲＥＡＴ", "差", "👎🏽", "Stopped  working"]
    assert [texts[row.row][row.start : row.end] for row in found.itertuples()] == [*found["text"]]


def test_a_score_does_not_grow_with_length():
    short, long = SCORER.decision_function(["Great. ", "Great. " * 2000])
    assert short == pytest.approx(long)


PIECES = [
    *["not", "no", "isn’t", "very", "too", "a", "bit", "but", "although", "if", "wish", "and"],
    *[".", "?!", ",", "good", "bad", "works", "well", "Mr.", "gooood", "not-bad", ":)", "👍🏽"],
    *["<br>", "&amp;", "can't", "enough", "lacks", "'s", "\u200b", "é", "10/10", "room", "xD"],
    *["\n", "\t", "\xa0", ""],
]
SENTENCES = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""]))).map(
    lambda pairs: "".join(map("".join, pairs))
)
EASTERN_PIECES = ["不", "很", "好", "极了", "但是", "就好了", "않다", "없다", "좋다"]
EASTERN = st.lists(st.sampled_from(EASTERN_PIECES)).map(" ".join)


@given(st.lists(SENTENCES | EASTERN | st.text(max_size=20), max_size=6))
def test_a_text_scores_the_same_alone_and_in_a_batch(texts):
    alone = [SCORER.decision_function([text])[0] for text in texts]
    assert SCORER.judge(texts).scores == pytest.approx(alone)


def test_real_texts_score_the_same_alone_and_in_a_batch(column):
    texts = column("en-tweets", sample=2000)
    alone = [SCORER.decision_function([text])[0] for text in texts]
    assert SCORER.decision_function(texts) == pytest.approx(alone)


def test_users_add_override_and_silence_entries():
    scorer = LexiconScorer(
        words={
            "Zippy": 2,
            "sick": 3,
            "cheap": 0,
            "runs hot": -2,
            "A+": 4,
            "降噪豆": 1,
            "쫀쫀해요": 2,
        },
        negators=["nae"],
    )
    texts = ["zippy", "sick", "cheap", "It runs hot", "A+", "降噪豆", "쫀쫀합니다", "nae good"]
    assert " ".join(scorer.predict(texts)) == "pos pos neu neg pos pos pos neg"
    assert SCORER.predict(["sick", "nae good"]).tolist() == ["neg", "pos"]


def test_changed_parameters_take_effect():
    scorer = LexiconScorer(words={"zippy": 2})
    assert scorer.predict(["zippy"]) == "pos"
    scorer.words["zippy"] = -2
    assert scorer.predict(["zippy"]) == "neg"
    assert scorer.set_params(lexicon=Lexicon({"a": 1}), words=None).predict(["good"]) == "neu"


def test_it_clones_and_pickles_after_use():
    scorer = LexiconScorer(words={"zippy": 2})
    scorer.predict(["zippy"])
    for copy in (clone(scorer), pickle.loads(pickle.dumps(scorer))):
        assert copy.predict(iter(["zippy"])) == "pos"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"negation": "drop"}, "negation must be one of"),
        ({"contrast": -1}, "contrast must be at least 0"),
        ({"contrast": [1]}, "contrast must be"),
        ({"language": "fr"}, "language must be one of"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"lexicon": "words.tsv"}, "Lexicon.load reads a file"),
        ({"words": {"good": 9}}, "the score of 'good' must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        LexiconScorer(**options).predict(["good"])


def test_one_string_is_not_a_list_of_texts():
    with pytest.raises(InputError, match="list or column"):
        SCORER.predict("good")
