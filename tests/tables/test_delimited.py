import csv

import pandas as pd
import pytest

from doxa import InputError, read_table
from doxa._base.decoding import decode
from doxa.tables import as_table, read_reviews
from tests.tables.forms import HEADER, ROWS, to_csv, understood

CLEAN = to_csv([HEADER, *ROWS])
BODY = to_csv(ROWS)


def with_column(at, spell):
    return [HEADER, *([*row[:at], spell(row[at]), *row[at + 1 :]] for row in ROWS)]


FORMS = {
    "clean": CLEAN,
    "semicolons": to_csv([HEADER, *ROWS], delimiter=";"),
    "tabs": to_csv([HEADER, *ROWS], delimiter="\t"),
    "pipes": to_csv([HEADER, *ROWS], delimiter="|"),
    "crlf": to_csv([HEADER, *ROWS], lineterminator="\r\n"),
    "cr": to_csv([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": CLEAN.rstrip(),
    "sep line": "sep=;\n" + to_csv([HEADER, *ROWS], delimiter=";"),
    "title": f"Reviews\n\n{CLEAN}",
    "title with commas": f"Kettles, toasters, and more\n{CLEAN}",
    "padded title": f"Spring export,,,\n,,,\n{CLEAN}",
    "export details": f"Shop:,Acme\nDate,2024-12-31\nRows,6\n\n{CLEAN}",
    "two header rows": f"About,About,When,Words\n{CLEAN}",
    "blank rows": to_csv([[], HEADER, [], *ROWS[:2], ["  "], [""] * 4, *ROWS[2:], [], [""] * 9]),
    "header case and spaces": f" PRODUCT ,  Rating,Date ,Review Text \n{BODY}",
    "Chinese header": f"商品名称,评分,评论时间,评论内容\n{BODY}",
    "Korean header": f"상품명,별점,작성일,리뷰 내용\n{BODY}",
    "unknown header": f"thing,mark,on,words\n{BODY}",
    "no header": BODY,
    "delimiter after each row": to_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "row numbers without a name": to_csv([HEADER, *([n, *row] for n, row in enumerate(ROWS, 1))]),
    "decimal commas": to_csv(with_column(1, lambda cell: cell.replace(".", ",")), delimiter=";"),
    "day first": to_csv(with_column(2, lambda cell: ".".join(reversed(cell.split("-"))))),
    "Chinese dates": to_csv(with_column(2, lambda cell: "{}年{}月{}日".format(*cell.split("-")))),
    "padding": "".join(
        ", ".join('"{}"'.format(cell.replace('"', '""')) for cell in row) + "\n"
        for row in [HEADER, *ROWS]
    ),
    "quotes not doubled": CLEAN.replace('""', '"'),
    "quotes after backslashes": CLEAN.replace('""', '\\"'),
    "commas not quoted": CLEAN.replace(f'"{ROWS[0][3]}"', ROWS[0][3]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_like_the_clean_file(saved, form):
    assert understood(saved(FORMS[form])) == ROWS


@pytest.mark.parametrize("form", ["clean", "semicolons", "tabs", "title"])
def test_a_txt_file_with_a_header_and_a_steady_delimiter_is_a_table(saved, form):
    assert understood(saved(FORMS[form], "reviews.txt")) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_western_encodings(saved, encoding):
    assert understood(saved(CLEAN.encode(encoding))) == ROWS


@pytest.mark.parametrize(
    ("lines", "legacy", "reported"),
    [
        (["评论", "物流很快", "包装有点破"], "gbk", "gb18030"),
        (["評論", "這個軟體很好用", "價格太貴了"], "big5", "big5"),
        (["리뷰", "배송이 빨라요", "포장이 별로예요"], "cp949", "cp949"),
    ],
)
def test_east_asian_encodings_are_detected_and_reported(saved, lines, legacy, reported):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", legacy):
        frame = read_table(saved("\n".join(lines).encode(encoding)))
        assert frame.to_dict("list") == {lines[0]: lines[1:]}
    assert reported in frame.attrs["notes"][0]
    assert "--encoding" in frame.attrs["notes"][0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("這個軟體很好用～哈利‧波特只要￥500", "cp950"), ("①呢間餐廳嘅服務態度很好", "big5hkscs")],
)
def test_big5_from_windows_and_from_hong_kong(saved, text, encoding):
    data = f"評論\n{text}\n價格太貴了".encode(encoding)
    assert read_table(saved(data))["評論"].tolist() == [text, "價格太貴了"]
    assert text in decode(data, "words.txt")


def test_a_byte_that_is_past_the_sample_and_of_another_encoding_is_refused(saved):
    path = saved(("review\n" + "très bon\n" * 200_000).encode() + "très cher".encode("cp1252"))
    with pytest.raises(InputError, match=r"mixes encodings.*--encoding"):
        read_table(path)


def test_a_named_encoding_overrides_detection(saved):
    path = saved("review\nПрекрасный чайник\n".encode("cp1251"))
    assert read_table(path, encoding="cp1251")["review"].tolist() == ["Прекрасный чайник"]
    with pytest.raises(InputError, match=r"most rows .* are not utf-8"):
        read_table(path, encoding="utf-8")


@pytest.mark.parametrize(
    ("last", "encoding"),
    [("très bon 👍", "utf-8"), ("très bon", "cp1252"), ("很好", "utf-16-le")],
)
def test_one_accent_after_megabytes_of_ascii_is_not_mojibake(saved, last, encoding):
    path = saved(("review\n" + f"{'plain words ' * 50}\n" * 5000 + f"{last}\n").encode(encoding))
    assert read_table(path)["review"].iloc[-1] == last


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        '"Great" is too kind',
        '"Never again',
        'the 6" screen is dim',
        '"Quiet" but not "silent"',
        "good, cheap, and quick",
        "one line\nthen another\n\nand a last",
    ],
)
def test_a_text_written_with_no_quoting_swallows_nothing(saved, delimiter, text):
    rows = [["1", "fine by me", "5"], ["2", text, "3"], ["3", 'a "real" bargain', "4"]]
    lines = [delimiter.join(row) for row in [["id", "review", "stars"], *rows]]
    table = as_table(saved("\n".join(lines)))
    assert table.strings("review") == [row[1] for row in rows]
    assert table.frame["stars"].tolist() == [5, 3, 4]
    assert not table.damaged.any()


@pytest.mark.parametrize("form", ["{}", "7\t{}", "7,{}", "{},7"])
def test_the_quotes_of_two_unquoted_texts_do_not_pair_up(saved, form):
    texts = [
        'a "fair" price',
        '"So quiet, they said',
        "loud, dim, slow, dear, and late, too",
        'dim at 6"',
    ]
    header = form.format("review").replace("7", "stars")
    assert read_reviews(saved("\n".join([header, *map(form.format, texts)]))).texts == texts


def test_texts_of_hundreds_of_lines(saved):
    texts = [f"Day {n}\n" + "it works, mostly\n" * 700 for n in range(9)]
    assert read_reviews(saved(to_csv(enumerate(texts)))).texts == texts


def test_a_quoted_review_of_several_lines_with_stray_quotes_is_one_row(saved):
    table = as_table(saved('stars,review\n5,"fine"\n1,"They said "new".\nIt was not."\n4,good\n'))
    assert table.strings("review") == ["fine", 'They said "new".\nIt was not.', "good"]
    assert "Mended 1 row" in table.notes[-1]


@pytest.mark.parametrize("name", ["one.csv", "one.txt"])
@pytest.mark.parametrize("header", ["review\n", "verified_reviews\n", ""])
@pytest.mark.parametrize(
    "texts",
    [
        ["Good price, quick delivery", "Loud fan, dim screen", "Light, and strong too"],
        ["Love it", "Loud fan, dim screen"],
        ["物流很快", "很好,很快,很便宜", "太慢,太贵"],
        ["It broke in a week; sad, really", "Lovely", '"Best" is a stretch, by far, I think'],
    ],
)
def test_one_column_whose_texts_hold_commas(saved, name, header, texts):
    assert read_reviews(saved(header + "\n".join(texts), name)).texts == texts


def test_one_column_under_a_title(saved):
    path = saved("Spring survey\n\ncomment\nGood price, quick delivery\nLoud fan, dim screen\n")
    assert read_reviews(path).texts == ["Good price, quick delivery", "Loud fan, dim screen"]


def test_every_text_having_one_bare_comma_makes_no_new_column(saved):
    assert read_reviews(saved("评分,评论\n5,很好,很快\n1,太慢,太贵\n")).texts == [
        "很好,很快",
        "太慢,太贵",
    ]


def test_words_that_look_missing_stay_as_typed(saved):
    texts = ["None", "N/A", "null", "nan", "007", "NA", "Tom &amp; Jerry<br />", " padded ", ""]
    path = saved(to_csv([["id", "review"], *enumerate(texts)]))
    assert read_reviews(path).texts == texts
    assert read_table(path)["review"].isna().tolist() == [False] * 8 + [True]


def test_blank_texts_keep_their_rows(saved):
    texts = ["fine", "", "   ", "\u3000", "\n", "poor"]
    assert read_reviews(saved(to_csv([["id", "review"], *enumerate(texts)]))).texts == texts
    assert read_reviews(saved(to_csv([text] for text in ["review", *texts]))).texts == texts
    assert read_reviews([*texts, None, float("nan"), pd.NA]).texts == [*texts, "", "", ""]


def test_only_columns_that_lose_nothing_become_numbers(saved):
    text = "a,b,zip,order,version,review\n1,0.5,007,123456789012345678,1.10,ok\n,2,120,1,1.2,no\n"
    frame = read_table(saved(text))
    assert frame.dtypes.astype(str).tolist() == ["Int64", "float64", "str", "str", "str", "str"]
    assert frame.iloc[0].tolist() == [1, 0.5, "007", "123456789012345678", "1.10", "ok"]


def test_repeated_and_blank_names_are_told_apart(saved):
    frame = read_table(saved("review,review,,id\nfine,poor,x,1\n"))
    assert frame.columns.tolist() == ["review", "review_2", "column_3", "id"]


def test_rows_may_leave_out_their_empty_last_cells(saved):
    table = as_table(saved("stars,review,reply\n5,fine\n1,poor,Sorry\n4,good\n2,slow\n"))
    assert table.strings("review") == ["fine", "poor", "good", "slow"]
    assert not table.damaged.any()


def test_damaged_rows_are_kept_flagged_and_counted(saved):
    lines = [
        b"id,review,stars",
        b"1,fine,5",
        b"half of a lost row,4",
        b"id,review,stars",
        b"2,bad \xff byte,2",
        "3,a sound \ufffd,3".encode(),
        b"4,poor,1",
        b"Total,,15",
    ]
    frame = read_table(saved(b"\n".join(lines)), encoding="utf-8")
    assert frame["doxa_damaged"].tolist() == [False, True, True, True, False, False, True]
    assert frame["review"][[1, 3]].tolist() == ["half of a lost row", "bad \ufffd byte"]
    assert "4 damaged rows" in frame.attrs["notes"][-1]
    assert as_table(frame.iloc[3:]).damaged.tolist() == [True, False, False, True]


def test_options_settle_the_header_and_the_delimiter(saved):
    path = saved("a~b\nc~d\ne~f\n")
    assert read_table(path, delimiter="~", header=2).to_dict("list") == {"c": ["e"], "d": ["f"]}
    assert read_table(path, delimiter="~", header=0).shape == (3, 2)
    assert read_table(saved(CLEAN), delimiter="none", header=1).shape[1] == 1


def test_a_guess_is_told_with_its_option(saved):
    notes = " ".join(read_table(saved(FORMS["title"])).attrs["notes"])
    assert "Took row 3 as the header, skipping 1 row above it; use --header" in notes
    assert "comma-separated columns; use --delimiter" in notes
    assert "Found no header" in " ".join(read_table(saved(BODY)).attrs["notes"])
