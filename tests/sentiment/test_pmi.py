import numpy as np
import pytest

from doxa import InputError, Tokenizer, induce_lexicon
from doxa.sentiment import PhrasePMI
from doxa.sentiment.induction.pmi import find_phrases

NEAR = {"low fees": (12, 2), "long delays": (0, 5), "new branch": (3, 3)}


def test_worked_example():
    texts = []
    for pole, (anchor, hits) in enumerate([("excellent", 1000), ("poor", 500)]):
        near = [f"{anchor}, with {phrase}" for phrase in NEAR for _ in range(NEAR[phrase][pole])]
        texts += near + [anchor] * (hits - len(near))
    model = PhrasePMI().fit(texts)
    expected = {"low fees": 1.578969, "long delays": -9.968667}
    assert model.orientations_ == pytest.approx(expected, abs=1e-6)
    review = "It has low fees, long delays and a new branch."
    assert model.explain(review)["contribution"].mean() == pytest.approx(-4.194849, abs=1e-6)
    assert model.predict([review, "low fees", "a new branch"]).tolist() == ["neg", "pos", "neu"]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("It has low fees", ["low fees"]),
        ("It is very cheap", ["very cheap"]),
        ("It is a very cheap hotel", ["cheap hotel"]),
        ("It is big red and so on", ["big red"]),
        ("I found the hotel expensive", ["hotel expensive"]),
        ("It was badly written", ["badly written"]),
        ("It is very cheap. Hotels are not", ["very cheap"]),
        ("", []),
    ],
)
def test_the_five_patterns(text, phrases):
    tokens = Tokenizer().tokenize([text])
    [terms] = tokens.lists()
    assert [" ".join(terms[first : first + 2]) for first in find_phrases(tokens)] == phrases


@pytest.mark.parametrize(("gap", "is_near"), [(9, True), (10, False)])
def test_near_is_ten_words_either_way_within_one_text(gap, is_near):
    between = " and," * gap
    texts = [f"excellent,{between} low fees", f"long delays{between} poor", "new branch"]
    found = PhrasePMI(min_hits=1).fit(texts).orientations_
    assert set(found) == ({"low fees", "long delays"} if is_near else set())


def test_an_anchor_with_no_hits_is_refused():
    with pytest.raises(InputError, match="anchor words poor"):
        PhrasePMI().fit(["excellent"])


def test_induced_words_and_phrases_name_their_seeds():
    texts = ["Great, with low fees. Zippy.", "Awful, with long delays. Wonky."]
    lexicon = induce_lexicon(texts, method="pmi")
    assert np.sign([lexicon[term] for term in ("low fees", "zippy", "wonky")]).tolist() == [
        1,
        1,
        -1,
    ]
    assert lexicon.why("wonky").seeds == ["awful"]
