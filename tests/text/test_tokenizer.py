import multiprocessing
import pickle
import unicodedata
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doxa import InputError, MissingExtraError, Tokenizer
from doxa._core import count
from doxa.text import batches, chunks, patterns
from doxa.text.ko import morphemes
from doxa.text.terms import Kind

tokenize = Tokenizer()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A well-made USB-C cable, 3.5mm.", ["a", "well-made", "usb-c", "cable", "3.5", "mm"]),
        ("don&#x2019;t don&#146;t donʼt wait&hellip;", ["don't"] * 3 + ["wait"]),
        ("isn't isn’t isnt ISN'T isn&#39;t", ["isn't"] * 5),
        ("Ann's 'best' cafe\u0301", ["ann", "'s", "best", "café"]),
        ("good.<br /><br />Bad &#34;fit&#34;&nbsp;x", ["good", "bad", "fit", "x"]),
        ('<a href="x.html">link</a> 1 < 2 <Ticker>', ["link", "1", "2", "ticker"]),
        ("see https://a.b/c?d=1, @ann", ["see", "https://a.b/c?d=1", "@ann"]),
        ("fun:) :-((( <3 note:(see)", ["fun", ":)", ":-(", "<3", "note", "see"]),
        ("mug😍 ❤\ufe0f ❤ 👍🏽", ["mug", "😍", "❤", "❤", "👍"]),
        ("\ufeffzero\u200b width", ["zero", "width"]),
        ("屏幕 好 但 贵", ["屏幕", "好", "但", "贵"]),
        ("the 屏幕很亮电池很差 is it", ["the", "屏幕", "很", "亮", "电池", "很", "差", "is", "it"]),
        ("续航给力", ["续航", "给力"]),
        ("배송이 빨라요ㅋㅋㅋㅋ", ["배송", "-이", "빠르다", "-어요", "ㅋㅋ"]),
    ],
)
def test_terms(text, expected):
    assert tokenize(text) == [term for term, _, _ in tokenize.spans(text)] == expected


def test_punctuation_is_optional_and_runs_of_it_are_one_token():
    assert Tokenizer(punctuation=True)("what?! no!!! 好。。。") == [
        "what",
        "?",
        "!",
        "no",
        "!",
        "好",
        "...",
    ]


def test_a_korean_root_is_one_term_however_kiwi_splits_it():
    assert "깨끗" in tokenize("방이 깨끗합니다")
    assert "지루" in tokenize("지루한 영화")
    assert "좋아하다" in tokenize("정말 좋아해요")
    assert "불친절" in tokenize("직원이 불친절해요")


@pytest.mark.parametrize("text", ["배송#최악 #환불", "delivery #awful #refund", "物流#太慢#退款"])
def test_the_words_of_a_hashtag_count(text):
    assert tokenize(text) == tokenize(text.replace("#", " "))


def test_a_long_product_name_does_not_hide_the_language():
    name = "Galaxy S24 Ultra 512GB Titanium"
    tokens = tokenize.tokenize([f"{name} 최악이에요", f"{name} 垃圾", "I got it in 서울 last week"])
    assert tokens.languages.tolist() == ["ko", "zh", "en"]
    assert "최악" in next(tokens.lists())


def test_traditional_and_simplified_chinese_agree():
    assert tokenize.spans("這個軟件的質量很差") == tokenize.spans("这个软件的质量很差")


@pytest.mark.parametrize(
    ("text", "emoji", "after"),
    [("배송👨‍👩‍👧빨라요", "👨‍👩‍👧", "빠르다"), ("很好🙋🏻‍♀️下次再来", "🙋🏻‍♀️", "下次")],
)
def test_an_emoji_sequence_is_one_token(text, emoji, after):
    spans = tokenize.spans(text)
    place = [text[start:end] for _, start, end in spans].index(emoji)
    assert spans[place + 1][0] == after


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_refer_to_the_original(form):
    text = "\ud800" + unicodedata.normalize(form, "😀😀 ＵＳＢ 화면이 좋아요")
    typed = {
        term: unicodedata.normalize("NFC", text[start:end])
        for term, start, end in tokenize.spans(text)
    }
    assert (typed["usb"], typed["화면"], typed["좋다"]) == ("ＵＳＢ", "화면", "좋")


def test_user_terms_stay_whole():
    tokenizer = Tokenizer(terms=["USB-C 接口", "Pro Max", "A/S", "pro"])
    assert tokenizer("PRO  Max的USB-C 接口") == ["pro max", "的", "usb-c 接口"]
    assert tokenizer("A/S가 빨라요")[:2] == ["a/s", "-가"]
    assert tokenizer("a pro maximum product") == ["a", "pro", "maximum", "product"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_dictionary_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "terms.txt"
    path.write_bytes("降噪豆\r\n\r\nPro Max \r\n充电宝\r\n蓝牙耳机\r\n".encode(encoding))
    assert Tokenizer(terms=path)("這個降噪豆") == ["这个", "降噪豆"]


def test_blank_and_missing_texts_keep_their_rows():
    tokens = tokenize.tokenize(["", "   ", "\u3000", None, np.nan, pd.NA, "ok"])
    assert list(tokens.lists()) == [[], [], [], [], [], [], ["ok"]]
    assert len(tokenize.tokenize([]).languages) == 0


@pytest.mark.parametrize("texts", ["one text", [1], [b"bytes"], pd.DataFrame({"a": ["b"]}), 3])
def test_what_is_not_texts_is_refused(texts):
    with pytest.raises(InputError):
        tokenize.tokenize(texts)


def test_an_overlong_text_is_refused():
    with pytest.raises(InputError, match="text 1 is over the limit of 10,000,000 characters"):
        tokenize.tokenize(["", "a" * 10_000_001])


@pytest.mark.parametrize(
    "text",
    ["ㅋ" * 50_000 + "★", "好" * 50_000, "a" * 50_000, "a." * 25_000],
    ids=lambda text: text[:2],
)
def test_a_long_run_without_spaces_leaves_other_rows_alone(text):
    tokens = tokenize.tokenize(["before", text, "after"])
    before, _, after = tokens.lists()
    assert (before, after, tokens.ends[-2]) == (["before"], ["after"], len(text))


def test_batches_and_forgetting_change_nothing(monkeypatch):
    texts = ["The fan is loud.", "", "屏幕很亮 but loud", "배송이 빨라요", "the FAN"] * 3
    whole = tokenize.tokenize(texts)
    monkeypatch.setattr(batches, "_BATCH", 20)
    monkeypatch.setattr(chunks, "_MOST_REMEMBERED_TOKENS", 6)
    parts = tokenize.tokenize(texts)
    assert list(parts.lists()) == list(whole.lists())
    assert np.array_equal(parts.starts, whole.starts)


def test_korean_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(morphemes, "is_available", lambda: False)
    monkeypatch.setattr(morphemes, "_kiwi", morphemes._kiwi.__wrapped__)
    with pytest.raises(MissingExtraError, match="pip install kiwipiepy"):
        tokenize("배송이 빨라요")
    assert tokenize.tokenize(["배송이 빨라요"], analyze_korean=False).languages.tolist() == ["ko"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_tokenizer_works_in_another_process(start):
    tokenizer, text = Tokenizer(terms=["Pro Max"]), "Pro Max 屏幕 배송이 빨라요"
    expected = tokenizer(text)
    assert pickle.loads(pickle.dumps(tokenizer)) == tokenizer
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.apply_async(tokenizer, [text]).get(timeout=120) == expected


PIECES = [
    *"aZ9 .,'’-\n\t<>&;:)^_好質ㅋ😀\u200d\ufe0f\u0301\ud800",
    "배송",
    "이",
    "\u1112\u1161",
    "<br>",
    "&#0;",
]


@given(st.lists(st.lists(st.sampled_from(PIECES) | st.characters()).map("".join), max_size=4))
def test_any_text_gives_ordered_tokens_within_it(texts):
    tokens = tokenize.tokenize(texts)
    assert len(tokens) == len(tokens.languages) == len(texts)
    assert all(tokens.terms)
    for text, first, stop in zip(texts, tokens.bounds[:-1], tokens.bounds[1:], strict=True):
        starts, ends = tokens.starts[first:stop], tokens.ends[first:stop]
        assert (np.diff(starts) >= 0).all()
        assert ((starts >= 0) & (starts <= ends) & (ends <= len(text))).all()
    assert set(tokens.bounds) <= set(tokens.sentences.bounds) <= set(tokens.clauses.bounds)


TYPED = [
    *"abTs' .!:)(<>é屏幕很亮質😀\n\t\x00\x85\u200b\u3000\uf90a\ud83d1-&@。",
    "<br>",
    "amp;",
    "isnt",
]


@given(
    st.lists(st.lists(st.sampled_from(TYPED), max_size=30).map("".join), max_size=4), st.booleans()
)
def test_a_text_has_the_same_terms_alone_as_in_a_corpus(texts, punctuation):
    tokens = tokenize.tokenize(texts)
    if not punctuation:
        tokens = tokens.keep(~tokens.of_kind(Kind.PUNCTUATION)[tokens.ids])
    assert list(map(Tokenizer(punctuation=punctuation), texts)) == list(tokens.lists())


def test_chunks_that_the_scanner_splits_alone_fall_as_the_patterns_say(monkeypatch):
    openers, joiners, endings = patterns.PLAIN_CHUNKS
    words = ["a", "D", "s", "3", "www", "http", "amp", "T", *(f"o{mark}1" for mark in joiners)]
    starts = ["", *openers, *map("".join, product(openers, repeat=2))]
    texts = list(map("".join, product(starts, words, ["", *endings.split()])))
    assert not count.Scanner(*patterns.PLAIN_CHUNKS).scan([" ".join(texts).encode()])
    by_table = tokenize.tokenize(texts)
    monkeypatch.setattr(patterns, "PLAIN_CHUNKS", ("", "", ""))
    by_patterns = tokenize.tokenize(texts)
    assert list(by_table.lists()) == list(by_patterns.lists())
    assert np.array_equal(by_table.ends, by_patterns.ends)


def test_long_chinese_is_segmented_alike_on_any_threads():
    texts = [f"屏幕很亮{number}，電池不耐用" for number in range(4000)]
    for n_jobs in (1, 3):
        found = list(tokenize.tokenize(texts, n_jobs=n_jobs).lists())
        assert found == [
            ["屏幕", "很", "亮", str(n), ",", "电池", "不", "耐用"] for n in range(4000)
        ]


def test_half_an_emoji_is_no_question_mark():
    assert list(tokenize.tokenize(["so good\ud83d"]).lists()) == [["so", "good"]]


def test_colour_codes_do_not_stick_to_words():
    assert tokenize.spans("\x1b[32mFast\x1b[0m") == [("fast", 5, 9)]
