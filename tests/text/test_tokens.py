from itertools import pairwise

import numpy as np
import pytest

from doxa import Tokenizer
from doxa.text.phrases import PhraseFinder

tokenize = Tokenizer().tokenize


def typed(tokens, bounds):
    return [
        tokens.texts[tokens.rows[first]][tokens.starts[first] : tokens.ends[stop - 1]]
        for first, stop in pairwise(bounds)
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Great 电池 life, it lasts all day long", "en"),
        ("iPhone 11 Pro Max 很好", "zh"),
        ("這是我の最愛的商品，非常喜歡", "zh"),
        ("USB 케이블이 좋아요", "ko"),
        ("5th 10/10 👍", "en"),
        ("La La Land is the best of the year", "en"),
        ("これはとても良い商品です", "other"),
        ("El producto es muy bueno", "other"),
        ("очень хорошо", "other"),
    ],
)
def test_the_language_is_picked_for_each_text(text, language):
    assert tokenize(["plain English", text]).languages.tolist() == ["en", language]


def test_a_named_language_holds_for_every_text():
    assert Tokenizer("zh").tokenize(["plain English"]).languages.tolist() == ["zh"]


def test_sentences():
    tokens = tokenize(["Dr. Lee paid 3.50. Really?! Yes", "", "很好。不贵"])
    expected = ["Dr. Lee paid 3.50.", "Really?!", "Yes", "很好。", "不贵"]
    assert typed(tokens, tokens.sentences.bounds) == expected


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Sharp but flimsy, sadly", ["Sharp", "but flimsy,", "sadly"]),
        ("镜头很清晰，但肩带很差", ["镜头很清晰，", "但肩带很差"]),
        ("房间很干净 早餐不好吃", ["房间很干净", "早餐不好吃"]),
        ("早餐 不 好吃", ["早餐 不 好吃"]),
        ("렌즈는 좋은데 끈은 별로예요", ["렌즈는 좋은데", "끈은 별로예요"]),
    ],
)
def test_clauses(text, clauses):
    tokens = tokenize([text])
    assert typed(tokens, tokens.clauses.bounds) == clauses


def test_parts_of_a_corpus_keep_their_offsets():
    tokens = tokenize(["a b", "", "c, d e"])
    assert list(tokens.take([2, 1, 0]).lists()) == [["c", ",", "d", "e"], [], ["a", "b"]]
    clause = tokens.excerpts(np.array([4]), np.array([6]), np.array([2]))
    assert typed(clause, clause.bounds) == ["d e"]


def test_phrases_are_found_in_each_language():
    tokens = tokenize(["It stopped working", "stopped", "working 一直连不上网", "마음에 들어요"])
    found = PhraseFinder(["stopped", "stopped working", "一直连", "마음 들다"]).find(tokens)
    assert found.phrases.tolist() == [1, 0, 2, 3]
    assert (found.stops - found.firsts).tolist() == [2, 1, 2, 3]
