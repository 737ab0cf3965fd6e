import datetime
import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest

from doxa import InputError, read_table
from doxa.tables import as_table, read_reviews
from tests.tables.forms import HEADER, ROWS, ods_row, to_csv, to_ods, understood

CLEAN = to_csv([HEADER, *ROWS])
TYPED = [
    [name, float(stars), datetime.date.fromisoformat(day), text] for name, stars, day, text in ROWS
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(TYPED, columns=HEADER)
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def to_xlsx(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, content)
    return data.getvalue()


UNPACKED_PARQUET = FRAME.to_parquet(compression=None)
XLSX = to_xlsx(Reviews=[HEADER, *TYPED])
FILES = {
    "plain.xlsx": XLSX,
    "titled.xlsx": to_xlsx(Sheet=[["Spring"], [], *([None, *row] for row in [HEADER, [], *TYPED])]),
    "later sheet.XLSX": to_xlsx(Cover=[["Made by the web team"]], Empty=[], Data=[HEADER, *TYPED]),
    "hidden.xlsx": to_xlsx(["Old"], Data=[HEADER, *TYPED], Old=[HEADER, *TYPED * 9]),
    "old.xls": Path(__file__).with_name("reviews.xls").read_bytes(),
    "really tsv.xls": to_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "open.ods": to_ods("".join(map(ods_row, [HEADER, *ROWS]))),
    "records.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"ok": True, "tags": ["a"], "data": {"reviews": RECORDS}}),
    "nested.json": json.dumps(
        [{"product": {"name": r["product"]}} | {k: r[k] for k in HEADER[1:]} for r in RECORDS]
    ),
    "by id.json": json.dumps({f"r{at}": record for at, record in enumerate(RECORDS)}),
    "columns.json": json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split"),
    "lines.json": LINES,
    "lines.jsonl": LINES + "\n",
    "array.jsonl": json.dumps(RECORDS),
    "lines.jsonl.gz": gzip.compress(LINES.encode()),
    "table.csv.gz": gzip.compress(CLEAN.encode("utf-16")),
    "table.parquet": FRAME.set_axis([9, 3, 1, 7, 4, 2]).to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_reads_like_the_clean_file(saved, name):
    assert understood(saved(FILES[name], name)) == ROWS


@pytest.mark.parametrize(
    "data", [CLEAN.encode(), LINES.encode(), XLSX], ids=["csv", "jsonl", "xlsx"]
)
def test_standard_input(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert understood("-") == ROWS


def test_frames_read_like_the_clean_file_and_are_left_as_they_were():
    frame = FRAME.astype({"date": "datetime64[s]", "product": "category"}).set_axis([*"abcdea"])
    before = frame.copy()
    assert understood(frame) == ROWS
    pd.testing.assert_frame_equal(frame, before)
    assert understood(pl.DataFrame(TYPED, schema=HEADER, orient="row")) == ROWS


@pytest.mark.parametrize("kind", [list, tuple, iter, pd.Series, pl.Series])
def test_a_list_of_texts(kind):
    assert read_reviews(kind(["007", "so loud"])).texts == ["007", "so loud"]


def test_half_an_emoji(saved):
    assert read_reviews(["cut \ud83d"]).texts == ["cut \ud83d"]
    assert read_reviews(saved('["cut \\ud83d"]', "a.json")).texts == ["cut \ufffd"]


def test_sheets_are_named_or_numbered_and_the_choice_is_told(saved):
    path = saved(to_xlsx(Notes=[["comment"], ["see over"]], Data=[HEADER, *TYPED]), "a.xlsx")
    assert "'Data', which has the most text, and not 'Notes'" in read_table(path).attrs["notes"][0]
    for sheet in ("notes ", 1, "1"):
        assert read_table(path, sheet=sheet)["comment"].tolist() == ["see over"]
    with pytest.raises(InputError, match="no sheet 'May'; its sheets are 'Notes', 'Data'"):
        read_table(path, sheet="May")


def test_plain_text_has_a_row_for_each_line(saved):
    path = saved('Love it\r\n\r\n"Quiet", they said\u2028really\x85\r\nok\r\n\r\n', "a.txt")
    assert read_reviews(path).texts == ["Love it", "", '"Quiet", they said\u2028really\x85', "ok"]


def test_a_folder_has_a_row_for_each_file_and_subfolders_as_labels(saved, tmp_path):
    saved("Bright\nand light\n", "pos/1.txt")
    saved("物流很慢，包装也破了".encode("gbk"), "neg/2.TXT")
    saved("", "neg/3.txt")
    saved(b"\x89PNG", "neg/photo.png")
    saved("secret", ".git/config")
    reviews = read_reviews(tmp_path)
    assert reviews.texts == ["物流很慢，包装也破了", "", "Bright\nand light"]
    assert reviews.table.strings("label") == ["neg", "neg", "pos"]
    assert "Skipped 1 file" in " ".join(reviews.notes)


def test_a_broken_json_line_is_a_damaged_row(saved):
    table = as_table(
        saved('{"text": "a", "tags": ["x", "y"]}\n{"text": "cu\n{"text": "b"}', "a.jsonl")
    )
    assert table.damaged.tolist() == [False, True, False]
    assert table.strings("unreadable_line")[1] == '{"text": "cu'
    assert table.strings("tags") == ["x; y", "", ""]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "\ufeff\n \n", {}, "is empty"),
        ("a.json", "[]", {}, "is empty"),
        ("a.xlsx", to_xlsx(Blank=[]), {}, "is empty"),
        ("a.csv", "rating,review\n", {}, "has a header but no rows"),
        ("a.csv", bytes(range(256)) * 9, {}, "--encoding"),
        ("a.csv", CLEAN, {"encoding": "klingon"}, "--encoding must name a text encoding"),
        ("a.csv", CLEAN, {"encoding": "zip"}, "--encoding must name a text encoding"),
        ("a.csv", CLEAN, {"delimiter": "ab"}, "--delimiter must be one character"),
        ("a.csv", CLEAN, {"header": 99}, "--header must be from 0 to 7"),
        ("a.csv", CLEAN, {"sheet": "May"}, "--sheet is for workbooks"),
        ("a.xlsx", XLSX[:-99], {}, "damaged or cut short"),
        ("a.xls", FILES["old.xls"][:900], {}, "workbook|damaged"),
        ("a.xls", "<html><table><tr><td>fine", {}, "is a web page"),
        ("a.zip", zipped("a.csv", CLEAN), {}, "unpack it first"),
        ("a.csv.gz", FILES["table.csv.gz"][:-20], {}, "damaged or cut short"),
        ("a.parquet", FILES["table.parquet"][:-20], {}, "damaged or cut short"),
        ("a.parquet", UNPACKED_PARQUET.replace(b"bagel", b"\xffagel"), {}, "damaged or cut short"),
        ("a.json", FILES["records.json"][:-20], {}, "not valid JSON at line 36"),
        ("a.json", f"[{'1' * 5000}]", {}, "thousands of digits"),
        ("a.json", "[" * 100_000, {}, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_file_that_cannot_be_read_gets_a_sentence(saved, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(content, name), **options)


def test_a_missing_file_an_empty_folder_and_a_wrong_type(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv does not exist"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"no \.txt files"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="expected a path"):
        as_table(7)


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("amazon-alexa.tsv", 3150, ["verified_reviews", "rating", "date", "variation"]),
        ("hotel-reviews-gbk.csv", 8655, ["评论内容", "评论日期", "酒店名称"]),
    ],
)
def test_real_exports(data, name, rows, columns):
    reviews = read_reviews(data / "exports" / name)
    assert len(reviews.texts) == rows
    assert [choice.column for choice in reviews.choices.values()] == columns
    assert not reviews.table.damaged.any()
    assert not pd.isna(reviews.dates).any()


def test_a_real_damaged_export_needs_its_encoding_named(data):
    path = data / "exports" / "jd-phones-damaged.csv"
    with pytest.raises(InputError, match="--encoding"):
        read_table(path)
    reviews = read_reviews(as_table(path, encoding="utf-8"))
    sound = reviews.table.frame[~reviews.table.damaged]
    assert (len(reviews.texts), len(sound)) == (1885, 1850)
    assert sound["手机ID"].str.isdigit().all()
    assert set(sound["得分"]) == {"5"}
    assert reviews.choices["text"].column == "评论内容"
    assert reviews.ratings is None


LID, FAST, LOUD = TEXTS = ["The lid leaks", "Boils fast", "Far too loud"]
REVIEWS = [{"text": text, "rating": 3} for text in TEXTS]
DOCUMENTS = {
    "by product": {"B1": REVIEWS[:2], "B2": [], "B3": [REVIEWS[2] | {"title": "No"}]},
    "with other extras": {"B1": [r | {"a": 1} for r in REVIEWS[:2]], "B2": [REVIEWS[2] | {"b": 1}]},
    "under a description": {"text": "A steel kettle", "reviews": TEXTS},
    "one with a remark": {"B1": [REVIEWS[0] | {"remark": "Gift"}, REVIEWS[1]], "B2": REVIEWS[2:]},
    "by product and user": {"p1": dict(zip("ab", REVIEWS, strict=False)), "p2": {"a": REVIEWS[2]}},
    "by id, with a count": dict(zip("abc", REVIEWS, strict=True)) | {"count": 3},
    "pages": [REVIEWS[:2], REVIEWS[2:]],
    "numbered pages": [{"page": 1, "data": REVIEWS[:1]}, {"page": 2, "data": REVIEWS[1:]}],
    "named products": [{"name": "A kettle", "reviewList": REVIEWS}, {"name": "A mug"}, None],
    "Korean products": [{"상품명": "컵", "리뷰": [LID, FAST]}, {"상품명": "병", "리뷰": [LOUD]}],
    "with replies": [r | {"comments": [{"text": "Thanks"}]} for r in REVIEWS],
    "beside photos": {"reviews": REVIEWS, "photos": [{"reference": "x" * 900}] * 10},
    "columns and a field": {"product": "Kettle", "text": TEXTS, "rating": [1, 5, 2]},
    "a frame with a text index": pd.DataFrame(REVIEWS, index=[*"abc"]).to_dict(),
    "texts by product": {"B1": [LID, FAST], "B2": [LOUD]},
    "by page": {"one": {"data": REVIEWS[:1]}, "two": {"data": REVIEWS[1:]}},
    "by id, with lists": {f"r{n}": r | {"tags": ["a", "b"]} for n, r in enumerate(REVIEWS)},
    "by id, with users": {f"r{n}": r | {"user": {"name": "a"}} for n, r in enumerate(REVIEWS)},
    "by id, with replies": {f"r{n}": r | {"comments": REVIEWS} for n, r in enumerate(REVIEWS)},
    "products": [{"asin": "B1", "reviews": REVIEWS[:2]}, {"asin": "B2", "reviews": REVIEWS[2:]}],
    "products by id": {"B1": {"reviews": [LID, FAST]}, "B2": {"reviews": [LOUD]}},
    "with a status": {"message": "All is well", "data": TEXTS},
    "beside messages": {"messages": ["The request succeeded"], "data": REVIEWS},
    "beside tags": {"tags": ["kettles", "kitchen"], "reviews": TEXTS},
    "beside replies": {"reviews": REVIEWS, "replies": [{"text": "Sorry", "to": 1}]},
}


@pytest.mark.parametrize("shape", DOCUMENTS)
def test_a_json_document_gives_every_review_and_nothing_else(saved, shape):
    assert read_table(saved(json.dumps(DOCUMENTS[shape]), "a.json"))["text"].tolist() == TEXTS


def test_json_rows_say_where_they_were_and_a_note_what_was_left(saved):
    def read(shape):
        return read_table(saved(json.dumps(DOCUMENTS[shape]), "a.json"))

    assert read("by product")["parent.key"].tolist() == ["B1", "B1", "B3"]
    assert read("products")["parent.asin"].tolist() == ["B1", "B1", "B2"]
    assert "under 'reviews', and not 'replies'" in " ".join(read("beside replies").attrs["notes"])


def test_reviews_under_unusual_names_are_not_replaced_by_their_replies(saved):
    reviews = [{"cons": text, "comments": [{"text": "Thanks"}]} for text in TEXTS]
    assert read_table(saved(json.dumps(reviews), "a.json"))["cons"].tolist() == TEXTS


def test_a_single_json_review_is_not_taken_for_its_pictures(saved):
    path = saved(json.dumps({"text": LID, "images": ["a.jpg", "b.jpg"]}, indent=1), "a.json")
    assert read_reviews(path).texts == [LID]


@pytest.mark.parametrize("header", ["review,rating", '"review","rating"'])
def test_the_header_of_a_joined_file_is_flagged_despite_its_byte_order_mark(saved, header):
    path = saved(f"\ufeff{header}\nGreat kettle,5\n\ufeff{header}\n{LID},1\n", "a.csv")
    assert read_table(path)["doxa_damaged"].tolist() == [False, True, False]


def test_parquet_keeps_a_named_index_of_consecutive_ids(saved):
    frame = pd.DataFrame({"text": "fine"}, index=pd.RangeIndex(101, 2601, name="review_id"))
    ids = read_table(saved(frame.to_parquet(), "a.parquet"))["review_id"]
    assert ids.tolist() == frame.index.tolist()
