import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doxa
from doxa import InputError
from doxa.aspects import ThemeMiner

REVIEWS = {
    "Way overpriced.": -1,
    "Looks great, but the price is too high.": 0,
    "价格太贵了": -0.5,
    "The lid leaks and it is so noisy.": -1,
    "It leaked on day one.": -1,
    "Terrible noise.": -0.5,
    "Awful.": -1,
    "I went back to my kettle.": -1,
    "Sleek design and fast delivery.": 1,
    "Delivery was quick.": 1,
    "": -1,
}
TEXTS, RATINGS = list(REVIEWS), list(REVIEWS.values())


def rows_by_name(miner, texts, ratings=None, kind="complaint"):
    found = miner.extract(texts, ratings)
    names = [*(theme.name for theme in miner.themes_), None]
    groups = found[found["kind"] == kind].groupby("theme")["row"]
    return {names[theme]: sorted(set(rows)) for theme, rows in groups}


def complaints(texts, ratings=None, **options):
    return rows_by_name(ThemeMiner(**options).fit(texts, ratings), texts, ratings)


def test_wordings_and_languages_meet_in_named_themes_and_the_rest_is_counted():
    miner = ThemeMiner().fit(TEXTS, RATINGS)
    assert rows_by_name(miner, TEXTS, RATINGS) == {
        "High price": [0, 1, 2],
        "Leaks": [3, 4],
        "Noise": [3, 5],
        None: [6, 7],
    }
    assert rows_by_name(miner, TEXTS, RATINGS, "praise") == {
        "Attractive look": [1, 8],
        "Good delivery": [8, 9],
    }
    assert miner.themes_[0].key == "price"


def test_a_mention_has_its_clause_and_its_telling_words():
    text = "😀 Looks great, but honestly the price is too high for me!"
    found = ThemeMiner().fit(TEXTS, RATINGS).extract([text], [0])
    [line] = found[found["kind"] == "complaint"].itertuples()
    assert text[line.start : line.end] == "honestly the price is too high for me"
    assert text[line.focus_start : line.focus_end] == "price is too high"


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["设施陈旧", "设施有点旧了", "房间太老旧", "设施很差"], "设施陈旧"),
        (["房间太小", "房间不大", "客房小了点"], "房间小"),
        (["没有早餐", "早餐一般", "早餐的种类少"], "早餐欠佳"),
        (["배송이 너무 느려요", "택배가 별로예요"], "배송 불만"),
        (
            ["It won't connect.", "The wifi is awful.", "Keeps disconnecting."],
            "Connection problems",
        ),
        (
            ["The strap is awful.", "Terrible straps.", "I hate the leather strap."],
            "Strap problems",
        ),
        (
            ["It won't turn off.", "Won't turn off!", "You can't turn off the thing."],
            "Won't turn off",
        ),
        (["It wobbles.", "Wobbles a lot."], "Wobbles"),
        (["遥控器很差", "遥控器太差了", "遥控器不好"], "遥控器问题"),
        (["Tiny trunk.", "The trunk is small, but I love the superb handling."], "Small trunk"),
        (["It is too small.", "Far too tiny."], "Too small"),
        (["The zipper broke.", "Broken zipper.", "The zipper came off."], "Broken zipper"),
        (["拉链坏了", "拉链是坏的"], "拉链故障"),
        (["The lid leaks.", "Leaky lid."], "Leaking lid"),
        (["The lid doesn't seal.", "Its lid won't seal."], "Lid doesn't seal"),
        (["The knob is wobbly.", "Wobbly knob."], "Wobbly knob"),
        (["The USB port jams.", "The USB port jammed."], "USB port jams"),
        (["The handle gets hot.", "Its handle got too hot."], "Handle gets hot"),
        (["No cradle!", "There is no cradle."], "Missing cradle"),
        (["Hard to fold.", "It is difficult to fold.", "Hard to fold up."], "Hard to fold"),
        (["Shipping was slow.", "It arrived late."], "Slow delivery"),
        (["Shipping was slow.", "The courier was terrible."], "Delivery problems"),
        (["掉色严重", "一洗就褪色"], "掉色"),
        (["사이즈가 생각보다 작아요", "사이즈가 너무 작네요"], "너무 작음"),
        (["充电速度太慢", "充电：很差"], "充电问题"),
        (["The sound on these is terrible.", "Awful sound."], "Poor sound"),
        (["It is not cheap.", "Overpriced."], "High price"),
    ],
)
def test_one_complaint_in_several_wordings_is_one_theme(texts, name):
    assert complaints(texts) == {name: list(range(len(texts)))}


def test_a_leading_quality_is_set_apart_from_other_complaints_of_its_subject():
    texts = ["The room is tiny."] * 3 + ["The room was awful."] * 3
    assert complaints(texts) == {"Small room": [0, 1, 2], "Other room complaints": [3, 4, 5]}


@pytest.mark.parametrize(
    "text",
    [
        "No leaks and it isn't noisy.",
        "The price is low.",
        "The prices are cheap.",
        "My small child loves it.",
        "I can't imagine better food.",
        "It is small.",
        "价格不贵，没有异味",
        "房间可以看到小鸟",
        "소음이 없어요",
        "My old one leaked.",
        "It is not hard to fold.",
        "It holds a charge.",
        "一点卡顿都没有",
        "网上说发热",
        "掉电很慢",
    ],
)
def test_happy_reviews_raise_no_false_complaint(text):
    assert complaints([text] * 3, [1] * 3) == {}


def test_ratings_decide_faint_opinions_but_not_clear_ones():
    texts = ["The screen is small."] * 4 + ["Love it, but the screen is terrible."]
    assert complaints(texts, [-1, -1, 1, 1, 1]) == {"Screen problems": [0, 1, 4]}


def test_a_subject_that_only_unhappy_reviews_mention_is_a_complaint():
    texts = ["I asked for a refund."] * 12 + ["It has a screen."] * 36
    assert complaints(texts, [-1] * 18 + [1] * 30)["Returns and refunds"] == list(range(12))


def test_the_commonest_noun_is_the_product_only_if_it_is_named_without_being_judged():
    texts = ["The strap is awful.", "The buckle is awful."] * 50
    assert set(complaints(texts)) == {"Strap problems", "Buckle problems"}
    texts = ["I bought a kayak. The kayak is awful.", "My kayak has an awful rudder."] * 50
    assert set(complaints(texts)) == {"Rudder problems", None}


def test_a_measure_that_only_describes_or_softens_is_no_complaint():
    assert complaints(["Lovely, and we got a small dessert for free."] * 3) == {}
    assert list(complaints(["有点小失望"] * 3)) == [None]
    assert list(complaints(["Superb and lovely, but small portions."] * 3)) == ["Small portions"]


def test_a_part_may_be_named_more_often_than_the_product():
    texts = ["It has a basket. The basket is awful.", "The storage basket is awful, as baskets go."]
    assert set(complaints(texts * 50)) == {"Basket problems"}


def test_a_subject_followed_by_a_negator_is_a_complaint_only_in_a_low_review():
    texts = ["The waiter didn't come back."] * 4
    assert complaints(texts, [-1, -1, 1, 1]) == {"Poor service": [0, 1]}


def test_a_noun_of_two_senses_takes_the_one_that_the_corpus_has():
    either = ["味道很差"] * 2
    assert complaints([*either, *["很难闻"] * 3]) == {"有异味": [0, 1, 2, 3, 4]}
    assert complaints([*either, *["很难吃"] * 3]) == {"味道差": [0, 1, 2, 3, 4]}


def test_product_names_and_plot_events_are_no_themes():
    assert list(complaints(["Awful blender."] * 3, ignore=["Acme Blender"])) == [None]
    film = "The acting is awful. He finds a broken doll in a dirty attic."
    assert set(complaints([film] * 3)) == {"Poor acting", None}


@pytest.mark.parametrize(("language", "name"), [("zh", "价格贵"), ("ko", "비싼 가격")])
def test_names_come_in_the_language_asked_for(language, name):
    assert ThemeMiner(language=language).fit(TEXTS, RATINGS).themes_[0].name == name


def test_the_best_quote_is_a_plain_sentence_rather_than_a_word_or_a_rant():
    texts = [
        "Overpriced.",
        "I think the price is too high.",
        "The price is too high.",
        "The price is an outrageous disgusting insult to every last one of us who paid for it",
    ]
    found = ThemeMiner().fit(texts).extract(texts)
    assert found.loc[found["typicality"].idxmax(), "row"] in (1, 2)


def test_a_saved_model_reads_new_reviews(tmp_path):
    doxa.save(ThemeMiner().fit(TEXTS, RATINGS), tmp_path / "themes.doxa")
    texts = ["The jug drips.", "Rude staff.", "너무 비싸요"]
    assert rows_by_name(doxa.load(tmp_path / "themes.doxa"), texts) == {
        "Leaks": [0],
        None: [1],
        "High price": [2],
    }


PIECES = (
    "the price lid is too not no won't connect small leaks great and , . 房间 很 小 不了 的 贵 了点"
)


@pytest.fixture(scope="module")
def miner():
    return ThemeMiner().fit(TEXTS, RATINGS)


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=6).map(" ".join), max_size=4))
def test_a_review_is_read_alike_in_any_batch(miner, texts):
    together = miner.extract(texts, [0] * len(texts))
    for row, text in enumerate(texts):
        alone = miner.extract([text], [0]).assign(row=row)
        pd.testing.assert_frame_equal(
            together[together["row"] == row].reset_index(drop=True), alone, check_dtype=False
        )


@settings(max_examples=20)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=6).map(" ".join), max_size=6))
def test_any_corpus_gives_themes_with_names_of_their_own_and_reviews(texts):
    miner = ThemeMiner().fit(texts * 2)
    assert len({(theme.kind, theme.name) for theme in miner.themes_}) == len(miner.themes_)
    assert set(miner.extract(texts)["theme"]) - {-1} == set(range(len(miner.themes_)))


@pytest.mark.parametrize("texts", [[], [""], [None, " ", "!!!"], ["screen"]])
def test_texts_with_no_opinion_give_no_theme(texts):
    miner = ThemeMiner().fit(texts)
    assert miner.themes_ == []
    assert miner.extract(texts).empty
    assert set(miner.extract(TEXTS)["theme"]) == {-1}


@pytest.mark.parametrize(
    ("ratings", "message"),
    [([1], r"shape \(2,\)"), ([5, np.nan], "from -1 to 1, got 5"), (["a", "b"], "be numbers")],
)
def test_unusable_ratings_are_refused(ratings, message):
    with pytest.raises(InputError, match=message):
        ThemeMiner().fit(["good", "bad"], ratings)


@pytest.fixture
def edited(tmp_path):
    def fit(toml, encoding="utf-8"):
        (tmp_path / "themes.toml").write_text(toml, encoding=encoding)
        miner = ThemeMiner(edits=tmp_path / "themes.toml").fit(TEXTS, RATINGS)
        (tmp_path / "themes.toml").unlink()
        return miner

    return fit


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_themes_are_renamed_and_merged_by_name_or_key(edited, encoding):
    miner = edited('[[complaint]]\nname = "硬件"\nreplaces = ["LEAKS", "noise", "Rust"]', encoding)
    assert rows_by_name(miner, TEXTS, RATINGS)["硬件"] == [3, 4, 5]
    assert miner.unmatched_ == ["Rust"]


def test_a_pinned_theme_comes_first_even_if_nobody_raises_it(edited):
    miner = edited(
        """
        [[complaint]]
        name = "Switched to a rival"
        words = ["kettles"]
        pin = true
        [[complaint]]
        name = "Burns"
        words = "scalded"
        pin = true
        """
    )
    assert [(theme.name, theme.pinned) for theme in miner.themes_[:3]] == [
        ("Switched to a rival", True),
        ("Burns", True),
        ("High price", False),
    ]
    assert rows_by_name(miner, TEXTS, RATINGS)["Switched to a rival"] == [7]
    assert rows_by_name(miner, ["It scalded me", "Better than a kettle"])["Burns"] == [0]


def test_a_hidden_theme_leaves_its_complaints_with_none(edited):
    found = rows_by_name(
        edited('[[complaint]]\nname = "High\xa0price"\nhide = true'), TEXTS, RATINGS
    )
    assert "High price" not in found
    assert found[None] == [0, 1, 2, 6, 7]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("name = ", "cannot read the themes"),
        ('[[theme]]\nname = "x"', "'complaint', 'praise', got 'theme'"),
        ('[complaint]\nname = "x"', r"the line \[\[complaint\]\]"),
        ("[[praise]]\npin = true", "needs a name"),
        ('[[praise]]\nname = "x"\nmerge = []', "got 'merge'"),
        ('[[praise]]\nname = "x"\npin = "yes"', "true or false"),
        ('[[praise]]\nname = "x"\nwords = [1]', "words in quotes"),
    ],
)
def test_a_faulty_file_is_explained(edited, toml, message):
    with pytest.raises(InputError, match=message):
        edited(toml)
