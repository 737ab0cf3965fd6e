from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from doxa import InputError, Vectorizer
from doxa.metrics import coherence, perplexity, topic_coherences

TOPICS = [[0.5, 0.3, 0.2], [0.2, 0.3, 0.5]]
DOCUMENTS = [list(text) for text in ["ab", "abc", "ac", "bd", "ab", "d"]]


def test_perplexity_of_the_worked_example():
    assert perplexity(TOPICS, [[0, 0, 0, 1, 2, 0], [1], []], alpha=0.5) == approx(
        2.799141, abs=1e-5
    )


def test_uniform_topics_give_the_size_of_the_vocabulary():
    assert perplexity(np.ones((3, 7)), np.arange(21).reshape(3, 7)) == approx(7)


def test_counts_are_read_in_column_order_without_unknown_words():
    topics = np.pad(TOPICS, [(0, 0), (1, 0)])
    assert perplexity(topics, np.array([[1, 3, 2, 1]])) == approx(
        perplexity(TOPICS, [[0, 0, 0, 1, 1, 2]])
    )


@pytest.mark.parametrize(
    ("topics", "documents", "complaint"),
    [
        (TOPICS, [[0], []], "two known words"),
        (TOPICS, [[0, 3]], "from 0 to 2"),
        (TOPICS, np.ones((2, 4)), "3 words, the documents 4"),
        ([[np.nan, 1]], [[0, 1]], "finite"),
    ],
)
def test_perplexity_refuses(topics, documents, complaint):
    with pytest.raises(InputError, match=complaint):
        perplexity(topics, documents)


@pytest.mark.parametrize(
    ("measure", "like_gensim", "value"),
    [
        ("umass", False, -0.980829),
        ("umass", True, -0.789041),
        ("npmi", False, 0.126146),
        ("c_v", False, 0.687956),
    ],
)
def test_coherence_of_the_worked_example(measure, like_gensim, value):
    counts = Vectorizer().fit_transform(DOCUMENTS)
    for topic, corpus in ((list("abc"), DOCUMENTS), ([0, 1, 2], counts)):
        assert coherence([topic], corpus, measure, like_gensim=like_gensim) == approx(
            value, abs=1e-6
        )


def test_npmi_of_each_pair():
    pairs = topic_coherences(combinations("abc", 2), DOCUMENTS)
    assert pairs == approx([0.169925, 0.369070, -0.160558], abs=1e-6)
    assert coherence([["a", "b"]], [["a", "b"]]) == 1


@given(st.lists(st.lists(st.sampled_from("abcx"), max_size=20), max_size=5), st.integers(2, 8))
def test_windows_are_counted_as_if_each_were_built(documents, size):
    documents = [*documents, list("abc"), ["x"]]
    windows = [
        set(words[at : at + size])
        for words in documents
        for at in range(max(len(words) - size, 0) + 1)
    ]

    def npmi(a, b):
        first, second, both = (
            np.mean([words <= window for window in windows]) for words in ({a}, {b}, {a, b})
        )
        return np.log((both + 1e-12) / first / second) / -np.log(both + 1e-12)

    expected = np.mean([npmi(*pair) for pair in combinations("abc", 2)])
    assert coherence([list("abc")], documents, window=size) == approx(expected, abs=1e-9)


@pytest.mark.parametrize("measure", ["umass", "npmi", "c_v"])
def test_a_word_that_the_texts_lack_is_dropped_and_named(measure):
    texts = [["lens", "strap"], [], ["lens"]]
    topics = [["lens", "strap", "zoom"], ["lens", "strap"], ["zoom", "lens"]]
    with pytest.warns(UserWarning, match="zoom"):
        with_missing, without, alone = topic_coherences(topics, texts, measure)
    assert with_missing == without > alone > -np.inf


def test_coherence_refuses_texts_that_are_not_tokenized():
    with pytest.raises(InputError, match="Tokenizer"):
        coherence([["a", "b"]], ["a b"])
