import numpy as np
import pytest

from doxa import InputError, LexiconScorer
from doxa.text.parses import read_parses

SCORER = LexiconScorer()
TREEBANKS = ["en_ewt-ud-dev", "zh_gsdsimp-ud-dev", "ko_gsd-ud-dev"]


def signs(parses):
    found = SCORER.explain(parses)
    return dict(zip(found["text"], np.sign(found["contribution"]), strict=True))


def test_negation_spares_the_subject_of_a_ud_tree(parsed):
    tree = parsed(
        "Never was the lovely room clean",
        "ADV AUX DET ADJ NOUN ADJ",
        "6 6 5 5 6 0",
        "advmod cop det amod nsubj root",
    )
    assert signs(tree) == {"lovely": 1, "clean": -1}
    assert signs([tree[0].text]) == {"lovely": -1, "clean": -1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The lovely room wasn't clean.", {"lovely": 1, "clean": -1}),
        ("Nobody at the big old front desk downstairs was helpful.", {"helpful": -1}),
        ("The room was not clean or quiet.", {"clean": -1, "quiet": -1}),
        ("I did not buy the phone which is excellent.", {"excellent": 1}),
        ("If the food is good I will be happy.", {"good": 0, "happy": 1}),
        ("It was a perfect little disaster.", {"perfect": 0, "disaster": -1}),
    ],
)
def test_scopes_follow_spacy_trees(english, text, expected):
    assert signs([english(text)]) == expected


def test_worked_example_on_a_spacy_tree(english):
    scorer = LexiconScorer({"clean": 2, "friendly": 3}, negation="shift", contrast=2)
    documents = english.pipe(["The room was not very clean but the staff were friendly", ""])
    assert scorer.evidence(documents).totals().tolist() == [4.5, 0]


def test_chinese_spacy_trees(spacy_model):
    documents = spacy_model("zh_core_web_sm").pipe(["房间不是很干净。", "服务很好。"])
    assert SCORER.predict(documents).tolist() == ["neg", "pos"]


@pytest.mark.parametrize("name", TREEBANKS)
def test_trees_mostly_agree_with_word_order_on_treebanks(data, name):
    parses = read_parses(data / "treebanks" / f"{name}.conllu.gz")[:500]
    by_tree, by_order = (SCORER.predict(X) for X in (parses, [tree.text for tree in parses]))
    assert np.mean(by_order != "neu") > 0.2
    assert np.mean(by_tree == by_order) > 0.93


@pytest.mark.parametrize(("heads", "message"), [("2 1", "cycle"), ("0 3", "outside")])
def test_impossible_trees_are_refused(parsed, heads, message):
    with pytest.raises(InputError, match=message):
        parsed("very good", "ADV ADJ", heads, "advmod root")


def test_other_files_and_unparsed_documents_are_refused(english, tmp_path):
    (tmp_path / "notes.conllu").write_text("Good morning.\n")
    with pytest.raises(InputError, match=r"notes\.conllu"):
        read_parses(tmp_path / "notes.conllu")
    (tmp_path / "empty.conllu").write_text("# A failed export\n")
    with pytest.raises(InputError, match="holds no sentences"):
        read_parses(tmp_path / "empty.conllu")
    with pytest.raises(InputError, match="no dependency trees"):
        SCORER.predict([english.make_doc("Good morning")])
