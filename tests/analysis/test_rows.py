import sys

import pandas as pd
import pytest

import doxa

LONG = "The handle came off in my hand after two weeks and nobody answered my emails."
OTHER = "Boils quickly and quietly, and it looks lovely on the worktop next to the toaster."


def statuses(source, **options):
    return doxa.analyze(source, **options).rows["status"].tolist()


def test_emptied_reviews_keep_their_place_and_get_no_topic():
    texts = ["bright screen", "", "the of and", "!!!", "weak battery"]
    result = doxa.analyze(texts)
    rows = result.rows
    assert rows["text"].tolist() == texts
    assert rows["status"].tolist() == ["ok", "blank", "no-terms", "no-terms", "ok"]
    assert rows["topic"].isna().tolist() == [False, True, True, True, False]
    assert rows["cluster"].isna().tolist() == [False, True, True, True, False]
    assert "Counted 4 of 5 rows (2 ok, 2 no-terms, 1 blank)" in repr(result)


@pytest.mark.parametrize("language", ["auto", "en", "zh", "ko"])
def test_blank_reviews_are_neutral(language, tmp_path):
    result = doxa.analyze(["", "   ", "\u3000", "\n", None], language=language)
    assert set(result.rows["status"]) == {"blank"}
    assert set(result.rows["sentiment"]) == {"neu"}
    assert set(result.rows["sentiment_score"]) == {0}
    assert result.write(tmp_path).exists()


@pytest.mark.parametrize(
    "texts",
    [
        ["good"],
        ["👍", "👎"],
        ["12", "34"],
        ["loud fan", "tiny font", "fast shipping"],
        ["fast shipping"] * 50 + ["tiny font", "loud fan"],
        [f"w{number}x" for number in range(300)],
        ["half an emoji \ud83d is bad", "a null \x00 is good"],
    ],
)
def test_tiny_and_odd_inputs_get_as_many_groups_as_fit(texts, tmp_path):
    result = doxa.analyze(texts)
    assert set(result.rows["status"]) == {"ok"}
    assert max(len(result.topics), len(result.clusters)) <= len(set(texts))
    assert result.write(tmp_path).exists()


def test_asking_for_too_many_topics_names_both_numbers():
    with pytest.raises(doxa.InputError, match=r"3.*10"):
        doxa.analyze(["loud fan", "tiny font", "fast shipping"], n_topics=10)


def test_a_long_review_exported_twice_is_scored_but_not_counted():
    result = doxa.analyze([LONG, OTHER, LONG])
    assert result.rows["status"].tolist() == ["ok", "ok", "duplicate"]
    first, _, again = result.rows.drop(columns="status").to_dict("records")
    assert again == first
    assert result.topics["count"].sum() == 2


def test_the_same_words_on_another_day_or_product_are_another_review():
    days = ["2025-01-01", "2025-01-02", "2025-01-01", "2025-01-01"]
    frame = pd.DataFrame({"review": [LONG] * 4, "date": days, "product": list("AABA")})
    assert statuses(frame, group="product") == ["ok", "ok", "ok", "duplicate"]


def test_short_texts_that_merely_repeat_are_not_duplicates():
    frame = pd.DataFrame({"review": ["Love it", LONG, "Love it", OTHER], "date": "2025-01-01"})
    assert set(statuses(frame)) == {"ok"}
    assert set(statuses(["好评", "好评", "好评"])) == {"ok"}


def test_a_short_text_is_a_duplicate_inside_a_block_that_was_exported_twice():
    assert statuses(["Love it", LONG, "Love it", LONG]) == ["ok", "ok", "duplicate", "duplicate"]


def test_a_short_text_is_a_duplicate_if_its_order_number_repeats():
    frame = pd.DataFrame(
        {"order": [7, 8, 9, 7], "review": ["Love it", "Love it", "Meh", "Love it"]}
    )
    assert statuses(frame) == ["ok", "ok", "ok", "duplicate"]


def test_other_languages_are_flagged_and_not_judged():
    rows = doxa.analyze(["Great sound", "Очень плохой звук", "とてもいい商品です"]).rows
    assert rows["status"].tolist() == ["ok", "unsupported", "unsupported"]
    assert rows["sentiment"].tolist() == ["pos", "neu", "neu"]


def test_korean_without_its_extra_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    result = doxa.analyze(["Great sound", "배송이 빨라요"])
    assert result.rows["status"].tolist() == ["ok", "unsupported"]
    assert "pip install" in repr(result)
    assert "pip install" in result.write(tmp_path).read_text("utf-8")


def test_damaged_rows_are_kept_and_not_counted(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_bytes(b"review,stars\nGreat sound,5\nAwful \xff sound,1\nPoor bass,2\nNice look,4\n")
    result = doxa.analyze(path, encoding="utf-8")
    assert result.rows["status"].tolist() == ["ok", "damaged", "ok", "ok"]
    assert result.topics["count"].sum() == 3


def test_the_inputs_own_columns_are_never_overwritten():
    frame = pd.DataFrame({"review": [LONG, OTHER], "status": ["new", "old"], "topic": [8, 9]})
    before = frame.copy()
    rows = doxa.analyze(frame.set_axis([5, 3])).rows
    pd.testing.assert_frame_equal(rows[list(frame)], before)
    assert rows["doxa_status"].tolist() == ["ok", "ok"]
    assert "doxa_topic" in rows


def test_a_title_is_read_too_and_offsets_name_their_column():
    frame = pd.DataFrame(
        {
            "title": ["Terrible battery", "Lovely screen", "The battery is..."],
            "review": ["😀 The screen is sharp.", "", "The battery is awful."],
        }
    )
    result = doxa.analyze(frame, text="review", title="title")
    assert set(result.rows["status"]) == {"ok"}
    found = result.mentions[["row", "column", "text"]].to_numpy().tolist()
    assert found == [
        [0, "title", "battery"],
        [0, "review", "screen"],
        [1, "title", "screen"],
        [2, "review", "battery"],
    ]
    for mention in result.mentions.itertuples():
        assert frame.loc[mention.row, mention.column][mention.start : mention.end] == mention.text


@pytest.mark.parametrize(("title", "sentiment"), [("Bad", "neg"), ("Bad...", "neu")])
def test_a_title_that_only_begins_like_its_review_is_read(title, sentiment):
    frame = pd.DataFrame({"title": [title], "review": ["Badminton racket for my son"]})
    assert doxa.analyze(frame, text="review", title="title").rows["sentiment"][0] == sentiment


def test_a_lone_surrogate_stops_nothing(tmp_path):
    cells = {"text": ["Too \ud800 noisy", "So noisy \udc00"] * 2, "product": ["a\ud800", "b"] * 2}
    result = doxa.analyze(pd.DataFrame(cells, dtype=object), group="product")
    assert result.rows["text"].tolist() == cells["text"]
    assert result.rows["sentiment"].eq("neg").all()
    assert sorted(result.groups["name"]) == ["a?", "b"]
    for tables in ("csv", "json", "xlsx"):
        assert result.write(tmp_path, tables=tables).exists()
