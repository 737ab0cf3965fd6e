import gzip

import conllu
import numpy as np
import pytest

from doxa import Tokenizer
from doxa.text.tags import ADJECTIVES, NOUNS, Tag, has_tag, tag_tokens, without_s


def tags_of(*texts):
    tokens = Tokenizer().tokenize(texts)
    words = [tokens.terms[term] for term in tokens.ids]
    return dict(zip(words, (Tag(tag).name for tag in tag_tokens(tokens)), strict=True))


@pytest.mark.parametrize(
    ("text", "word", "tag"),
    [
        ("The wait was long", "wait", "NN"),
        ("We love the view", "love", "VB"),
        ("The speaker works great", "works", "VBZ"),
        ("It doesn't work", "doesn't", "MD"),
        ("A blorpful gadget", "blorpful", "JJ"),
        ("Two blorps", "blorps", "NNS"),
        ("运行很快", "运行", "NN"),
        ("位置好", "位置", "NN"),
        ("房间很干净", "干净", "JJ"),
        ("화면이 밝아요", "화면", "NN"),
        ("화면이 밝아요", "밝다", "JJ"),
        ("화면이 밝아요", "-이", "X"),
    ],
)
def test_words_are_tagged_in_context(text, word, tag):
    assert tags_of(text)[word] == tag


def test_context_stops_at_the_edge_of_a_text():
    assert tags_of("I like the", "", "wait here")["wait"] == tags_of("wait here")["wait"] == "VB"


@pytest.mark.parametrize("texts", [[], [""], ["", " "]])
def test_no_tokens_have_no_tags(texts):
    assert tags_of(*texts) == {}


def test_only_a_real_s_ending_is_dropped():
    words = "movies pies cookies dishes serves earbuds is was has news gas always its does series"
    bases = "movie pie cookie dish serve earbud is was has news gas always its does series"
    assert without_s(words.split()) == bases.split()


@pytest.mark.parametrize(("ours", "theirs"), [(NOUNS, "NN"), (ADJECTIVES, "JJ")])
def test_english_tags_agree_with_a_treebank(data, ours, theirs):
    with gzip.open(data / "treebanks/en_ewt-ud-test.conllu.gz", "rt", encoding="utf-8") as file:
        sentences = [[word for word in words if word["xpos"]] for words in conllu.parse_incr(file)]
    tokens = Tokenizer("en").tokenize(" ".join(word["form"] for word in s) for s in sentences)
    is_aligned = np.diff(tokens.bounds) == list(map(len, sentences))
    found = has_tag(tag_tokens(tokens), ours)[is_aligned[tokens.rows]]
    aligned = (words for words, aligned in zip(sentences, is_aligned, strict=True) if aligned)
    gold = np.array([word["xpos"].startswith(theirs) for words in aligned for word in words])
    assert 2 * (found & gold).sum() / (found.sum() + gold.sum()) > 0.8
