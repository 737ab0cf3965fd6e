import numpy as np
import pandas as pd
import pytest

from doxa import InputError
from doxa.tables import read_reviews, write_table
from doxa.tables.dates import parse_dates
from doxa.tables.ratings import parse_ratings

N = 40
TEXTS = [f"The strap came loose after {n} days of light use" for n in range(N)]
STARS = [5, 4, 5, 1, 3] * 8
DAYS = [f"2024-03-{n % 28 + 1:02}" for n in range(N)]


def taken(frame, **options):
    reviews = read_reviews(pd.DataFrame(frame), **options)
    return {role: choice.column for role, choice in reviews.choices.items()}


@pytest.mark.parametrize(
    "names",
    [
        "review_id reviewerName product_title helpful_votes reviewer_score review_headline "
        "review_body seller_response review_date",
        "评论编号 用户昵称 商品名称 评论数 用户评分 评论标题 评论内容 商家回复 评论时间",
        "評論編號 會員暱稱 產品名稱 點讚數 評分 標題 評論內容 店家回覆 評論日期",
        "리뷰번호 작성자 상품명 추천수 별점 제목 리뷰내용 판매자답변 작성일",
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_each_role_is_picked_among_lookalikes(names, step):
    names = names.split()
    cells = [
        [f"R{n}X9" for n in range(N)],
        ["Ann Lee", "Bo Kim", "Cy Wu", "Di Ng"] * 10,
        [f"Acme {size} stainless steel sports watch with a spare strap and a case" for size in "SM"]
        * 20,
        STARS[::-1],
        STARS,
        [f"Loose strap {n}" for n in range(N)],
        TEXTS,
        [
            f"Dear customer {n}, we are so sorry to hear it, please write to our team"
            for n in range(N)
        ],
        DAYS,
    ]
    roles = {"group": 2, "rating": 4, "title": 5, "text": 6, "date": 8}
    frame = dict(list(zip(names, cells, strict=True))[::step])
    assert taken(frame) == {role: names[at] for role, at in roles.items()}


def test_content_decides_where_names_say_nothing():
    long_names = [
        f"{size} edition of the stainless steel sports watch with a case" for size in "ABCD"
    ]
    links = [f"https://example.com/a/long/path/to/the/review/page/{n}" for n in range(N)]
    frame = {0: range(N), 1: links, 2: long_names * 10, 3: DAYS, 4: STARS, 5: TEXTS}
    assert taken(frame) == {"text": 5, "rating": 4, "date": 3, "group": 2}


def test_labels_counts_and_codes_get_no_role():
    frame = {
        "text": TEXTS,
        "label": ["pos", "neg"] * 20,
        "quantity": STARS,
        "zip": range(45000, 45040),
    }
    assert taken(frame) == {"text": "text"}


def test_two_text_columns_are_told_with_the_option_that_settles_it():
    reviews = read_reviews(pd.DataFrame({"liked": TEXTS, "disliked": [f"{t} too" for t in TEXTS]}))
    sentence = "Took 'disliked' as the text, rather than 'liked'; use --text COLUMN to change that."
    assert reviews.notes == [sentence]


def test_options_override_and_switch_off_choices():
    frame = {"Review Text": TEXTS, "Note": TEXTS, "stars": STARS, "date": DAYS}
    assert taken(frame, text=" note", rating="none", date=False) == {"text": "Note"}


def test_a_rating_with_one_value_is_left_out():
    reviews = read_reviews(pd.DataFrame({"text": TEXTS, "rating": 5}))
    assert reviews.ratings is None
    assert "5 in every row" in reviews.choices["rating"].sentence


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "body"}, "no column 'body'; its columns are 'text', 'stars', 'shop'"),
        ({"rating": "shop"}, "'shop' holds no ratings"),
        ({"date": "shop"}, "'shop' holds no dates"),
        ({"scale": "ten"}, "--scale must run from worst to best"),
        ({"date_order": "dym"}, "--date-order must be one of"),
    ],
)
def test_a_wrong_option_gets_a_sentence(options, message):
    with pytest.raises(InputError, match=message):
        taken({"text": TEXTS, "stars": STARS, "shop": "Acme"}, **options)


def test_a_table_without_text_is_refused():
    with pytest.raises(InputError, match=r"no column .* holds text"):
        taken({"product": ["Red kettle", "Blue kettle"] * 20, "rating": STARS, "feedback": 1})


@pytest.mark.parametrize(
    "cell",
    [
        *(4, 4.0, "4,0", " ４ ", "4 out of 5", "4.0 out of 5 stars", "4/5", "Rated 4 stars"),
        *("★★★★", "★★★★☆", "⭐️⭐️⭐️⭐️", "Four Stars", "4星", "四星", "4分", "star4", "满意"),
        *("4점", "별 4개", "5점 만점에 4점", "별 5개 중 4개", "4 - Satisfied"),
    ],
)
def test_spellings_of_four_stars(cell):
    values, scale, _ = parse_ratings(pd.Series([cell], dtype=object))
    assert (values.tolist(), scale) == ([4], (1, 5))


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        ([1, 10, 5.5], [1, 5, 3]),
        ([0, 10, 5], [1, 5, 3]),
        ([0, 100, 50], [1, 5, 3]),
        ([10, 50, 30], [1, 5, 3]),
        ([0, 1, 1], [1, 5, 5]),
        ([-1, 1, 0], [1, 5, 3]),
        (["1/10", "4/10"], [1, 7 / 3]),
        (["25%", "50%"], [2, 3]),
        (["差评", "好评", "中评"], [1, 5, 3]),
        ([1, 2, 2], [1, 2, 2]),
        ([1, 4, 7] * 7, [1, 3, 5] * 7),
        (["四星半", "3星半"], [4.5, 3.5]),
    ],
)
def test_any_scale_is_stretched_to_five_stars(cells, stars):
    reviews = read_reviews(pd.DataFrame({"text": "fine", "rating": cells}))
    np.testing.assert_allclose(reviews.stars, stars)


def test_the_scale_is_told_and_can_be_given():
    frame = pd.DataFrame({"text": "fine", "score": [1, 4]})
    assert "from 1 to 5; use --scale" in read_reviews(frame).notes[-1]
    assert read_reviews(frame, scale="1-4").stars.tolist() == [1, 5]


@pytest.mark.parametrize("stray", ["n/a", "#DIV/0!", "99", "-1", "0", "inf", "2024-01-05"])
def test_a_stray_rating_is_missing_and_counted(stray):
    reviews = read_reviews(pd.DataFrame({"text": TEXTS, "rating": [stray, *STARS[1:]]}))
    np.testing.assert_array_equal(reviews.stars, [np.nan, *STARS[1:]])
    assert f"Could not read 1 value, such as {stray!r}" in reviews.notes[-1]


@pytest.mark.parametrize(
    "cell",
    [
        *("2018-07-31", "2018/7/31 23:59", "2018-07-31T23:30:00-08:00", "2018.07.31.", "20180731"),
        *("31/07/2018", "7/31/2018 9:05 PM", "31.07.2018", "7/31/18", "07 31, 2018", "31-Jul-18"),
        *("July 31st, 2018", "31 July 2018", "Reviewed in Canada on July 31, 2018"),
        *("Tue Jul 31 10:00:00 +0000 2018", "Tue, 31 Jul 2018 10:00:00 GMT"),
        *(
            "2018年7月31日",
            "２０１８年０７月３１日 10:00",
            "2018년 7월 31일 화요일",
            "2018. 7. 31. 오후 3:04",
        ),
        *(43312, "43312.75", 20180731, 1533038400, 1533038400000, "1533038400"),
        pd.Timestamp("2018-07-31 23:30", tz="America/Los_Angeles"),
    ],
)
def test_spellings_of_one_day(cell):
    assert parse_dates(pd.Series([cell, None])).days.astype(str).tolist() == ["2018-07-31", "NaT"]


def test_day_or_month_first_is_settled_by_the_column_or_told():
    def read(dates, **options):
        reviews = read_reviews(pd.DataFrame({"text": "fine", "date": dates}), **options)
        return str(reviews.dates[0]), "--date-order" in reviews.notes[-1]

    assert read(["01/02/2024", "13/02/2024"]) == ("2024-02-01", False)
    assert read(["01/02/2024", "02/13/2024"]) == ("2024-01-02", False)
    assert read(["01/02/2024", "03/02/2024"]) == ("2024-01-02", True)
    assert read(["01.02.2024", "03.02.2024"]) == ("2024-02-01", True)
    assert read(["24.02.01", "24.02.15", "24.03.09"]) == ("2024-02-01", True)
    assert read(["01/11/23", "01/12/23", "01/01/24"]) == ("2023-01-11", True)
    assert read(["13/02/24", "13/05/23", "12/02/22"]) == ("2024-02-13", True)
    assert read(["01/02/2024", "03/02/2024"], date_order="dmy") == ("2024-02-01", False)


@pytest.mark.parametrize(
    ("part", "whole"),
    [("Food rating", "Overall rating"), ("口味评分", "总体评分"), ("맛 평점", "종합 평점")],
)
def test_the_overall_rating_comes_before_those_of_its_parts(part, whole):
    frame = pd.DataFrame({part: [1, 2], whole: [3, 4], "review": ["too salty", "nice and hot"]})
    assert read_reviews(frame).ratings.tolist() == [3, 4]


def test_a_review_is_dated_by_when_it_was_published():
    days = {"stay_date": ["2024-01-01"], "published_date": ["2024-02-02"], "review": ["quiet"]}
    assert read_reviews(pd.DataFrame(days)).choices["date"].column == "published_date"


def test_repeated_names_do_not_stand_in_for_a_text_column_with_nothing_in_it():
    frame = pd.DataFrame({"review": [None] * 6, "kind": ["sea view suite", "twin room"] * 3})
    assert read_reviews(frame).choices["text"].column == "review"


@pytest.mark.parametrize("name", ["product", "rating", "date", "title", "other"])
def test_half_an_emoji_in_any_column(name, tmp_path):
    columns = {"text": ["so noisy", "fine"] * 2, name: ["a\ud800", "b"] * 2}
    reviews = read_reviews(pd.DataFrame(columns, dtype=object))
    assert reviews.texts == columns["text"]
    for suffix in (".csv", ".xlsx", ".json"):
        assert write_table(reviews.table.frame, tmp_path / f"out{suffix}") == 4
