from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from benches.polarity import lexicon_auc, seeds_of
from doxa import Tokenizer, induce_lexicon
from doxa.sentiment.induction.conjunctions import likeness_of, split

WORDS = ["good", "nice", "fair", "bad", "cruel"]
COUNTS = {
    ("good", "nice"): (4, 0),
    ("nice", "fair"): (2, 0),
    ("bad", "cruel"): (3, 0),
    ("fair", "cruel"): (0, 2),
    ("good", "bad"): (1, 3),
}
TEXTS = [
    f"It is {one} {conjunction} {other}."
    for (one, other), counts in COUNTS.items()
    for conjunction, count in zip(("and", "but"), counts, strict=True)
    for _ in range(count)
]


def sides(lexicon):
    return {word: np.sign(score) for word, score in lexicon.items()}


def dissimilarity(likeness, is_upper):
    """The paper's criterion: each group's dissimilarity over ordered pairs, over its size."""
    apart = (0.5 - likeness.toarray()) * (1 - np.eye(len(is_upper)))
    return sum(apart[group][:, group].sum() / group.sum() for group in (is_upper, ~is_upper))


def test_worked_example():
    counts = np.zeros((2, 5, 5))
    for (one, other), pair in COUNTS.items():
        counts[:, WORDS.index(one), WORDS.index(other)] = pair
    likeness = likeness_of(*(csr_array(half + half.T) for half in counts))
    splits = [np.array([True, *rest]) for rest in product([True, False], repeat=4) if not all(rest)]
    best, second, *_ = sorted(splits, key=lambda upper: dissimilarity(likeness, upper))
    assert (best.tolist(), second.tolist()) == ([1, 1, 1, 0, 0], [1, 1, 0, 0, 0])
    assert dissimilarity(likeness, best) == pytest.approx(0.811111, abs=1e-6)
    assert dissimilarity(likeness, second) == pytest.approx(1.133333, abs=1e-6)
    assert split(likeness, second, np.zeros(5, bool)).tolist() == best.tolist()


def test_the_commoner_group_is_positive_where_no_word_is_known():
    texts = ["It is wide and tall.", "It is tall but narrow.", *["It is narrow."] * 5]
    expected = {"narrow": 1, "wide": -1, "tall": -1}
    assert sides(induce_lexicon(texts, method="conjunctions")) == expected


def test_seeds_can_reverse_the_groups():
    expected = dict(zip(WORDS, [1, 1, 1, -1, -1], strict=True))
    texts = [*TEXTS, *["It is good."] * 5, "It is green."]
    assert sides(induce_lexicon(texts, method="conjunctions")) == expected
    reversed_ = induce_lexicon(texts, ["cruel"], ["nice"], "conjunctions")
    assert sides(reversed_) == {word: -side for word, side in expected.items()}


def test_a_corpus_of_complaints_is_not_turned_upside_down():
    lexicon = induce_lexicon([*TEXTS, *["It is bad."] * 50], method="conjunctions")
    assert lexicon["fair"] > 0 > lexicon["cruel"]


def test_negation_and_negating_prefixes_divide_words():
    texts = [*TEXTS, *["It is good and not ugly."] * 2, "It is unfair."]
    lexicon = induce_lexicon(texts, ["good"], ["bad"], "conjunctions")
    assert max(lexicon["ugly"], lexicon["unfair"]) < 0


def test_a_separate_component_is_reported_and_left_out():
    with pytest.warns(UserWarning, match="2 adjectives are left out"):
        lexicon = induce_lexicon([*TEXTS, "It is red and big."], ["good"], ["bad"], "conjunctions")
    assert set(lexicon) == set(WORDS)


def test_seeds_stay_on_their_side_whatever_the_links_say():
    lexicon = induce_lexicon(TEXTS, ["good"], ["nice"], "conjunctions")
    assert lexicon["good"] > 0 > lexicon["nice"]


@pytest.mark.parametrize(("joined", "side"), [("and", 1), ("but", -1)])
def test_one_link_is_enough(joined, side):
    lexicon = induce_lexicon([f"It is good {joined} nice.", "It is good."], method="conjunctions")
    assert sides(lexicon) == {"good": 1, "nice": side}


@pytest.mark.filterwarnings("ignore:.*(left out|not words)")
@pytest.mark.parametrize("seeds", [seeds_of("en"), (None, None)])
def test_real_adjectives_are_parted_by_polarity_and_not_by_frequency(column, seeds):
    tokens = Tokenizer().tokenize(column("en-sentences"))
    lexicon = induce_lexicon(tokens, *seeds, "conjunctions")
    assert 0.3 < np.mean([score > 0 for score in lexicon.values()]) < 0.7
    assert lexicon_auc(lexicon, tokens, "en") > 60
