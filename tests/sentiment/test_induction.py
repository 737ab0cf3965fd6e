import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benches.polarity import lexicon_auc, seeds_of
from doxa import InputError, Lexicon, Tokenizer, induce_lexicon, polarity_rank
from doxa._base.run import Run
from doxa.sentiment.induction.dependency import linked_words
from doxa.sentiment.induction.methods import METHODS
from doxa.sentiment.induction.shards import Plan, add_counts, count_terms
from doxa.text.lexicon import builtin_scores
from doxa.text.parses import read_parses

SENTENCE = "The old camera is great and takes sharp pictures"
TREES = {
    "ud": ("3 3 5 5 0 7 5 9 7", "det amod nsubj cop root cc conj amod obj"),
    "spacy": ("3 3 4 0 4 4 4 9 7", "det amod nsubj ROOT acomp cc conj amod dobj"),
}
PAIRS = {
    frozenset(pair.split("-"))
    for pair in [
        "camera-great",
        "camera-takes",
        "great-takes",
        "camera-old",
        "takes-pictures",
        "takes-sharp",
        "pictures-sharp",
    ]
}


def links_of(texts):
    tokens = Tokenizer().tokenize(texts)
    plan = Plan.of(count_terms(tokens), ["good"], ["bad"])
    return plan.words["en"].index, plan.count_links(tokens, Run())["en"]


@pytest.mark.parametrize("scheme", TREES)
def test_worked_example_of_the_dependency_graph(parsed, scheme):
    [tree] = parsed(SENTENCE, "DET ADJ NOUN AUX ADJ CCONJ VERB ADJ NOUN", *TREES[scheme])
    pairs = list(linked_words(tree))
    assert len(pairs) == 7
    assert set(map(frozenset, pairs)) == PAIRS

    words = ["old", "camera", "great", "takes", "sharp", "pictures"]
    graph = [[{one, other} in PAIRS for other in words] for one in words]
    orientation = polarity_rank(np.array(graph, float), [2], [0]).orientation
    assert orientation == pytest.approx([-0.575570, -0.140104, 0.360682, *[0.127027] * 3], abs=1e-6)


def test_a_real_spacy_parse_gives_the_same_pairs_within_each_sentence(english):
    [tree] = read_parses([english(f"{SENTENCE}. The strap broke.")])
    assert set(map(frozenset, linked_words(tree))) == PAIRS | {frozenset(["strap", "broke"])}


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [("en_ewt", "great", "bad"), ("zh_gsdsimp", "成功", "问题"), ("ko_gsd", "좋다", "어렵다")],
)
def test_treebanks_alone_give_a_lexicon(data, name, good, bad):
    path = data / "treebanks" / f"{name}-ud-dev.conllu.gz"
    lexicon = induce_lexicon(None, [good], [bad], graph="dependency", parses=path)
    assert len(lexicon) > 300
    assert lexicon[good] > 0 > lexicon[bad]
    assert any(good in links for links in lexicon.neighbours.values())


@pytest.mark.parametrize(
    ("text", "together", "joined"),
    [
        ("zippy and crisp", 5, 1),
        ("zippy but crisp", -5, -1),
        ("zippy and not very crisp", -5, -1),
        ("not zippy but crisp", 5, 1),
        ("zippy with a crisp", 5, 0),
        ("zippy red round metal crisp", 1, 0),
    ],
)
def test_links_take_their_sign_from_negation_and_contrast(text, together, joined):
    index, links = links_of(["good zippy", text, "crisp bad"])
    cell = index["zippy"], index["crisp"]
    assert (links.cooccurrence[cell], links.conjunction[cell]) == (together, joined)
    assert (links.cooccurrence != links.cooccurrence.T).nnz == 0


def test_shards_add_up_to_the_same_lexicon(column):
    texts = column("en-sentences", sample=1500) + column("zh-hotel", sample=300)
    seeds = ["good", "好"], ["bad", "差"]
    shards = [
        Tokenizer().tokenize(part) for part in (texts[1600:], [], texts[:700], texts[700:1600])
    ]
    plan = pickle.loads(pickle.dumps(Plan.of(add_counts(map(count_terms, shards)), *seeds)))
    links = add_counts(plan.count_links(shard, Run(2)) for shard in shards)
    whole = induce_lexicon(texts, *seeds, n_jobs=1)
    assert vars(plan.lexicon(links, Run(2))) == vars(whole)


@pytest.mark.parametrize(("name", "least"), [("en-sentences", 79), ("zh-hotel", 89)])
def test_twenty_seeds_find_the_gold_lexicon(column, name, least):
    tokens = Tokenizer().tokenize(column(name))
    with warnings.catch_warnings(action="ignore"):
        lexicon = induce_lexicon(tokens, *seeds_of(name))
    assert lexicon_auc(lexicon, tokens, name) >= least
    known = Lexicon.builtin()
    assert sum(score * known.get(word, 0) > 0 for word, score in lexicon.top(30)) >= 26


def test_given_seeds_are_all_that_is_known():
    texts = ["zippy and awful", "awful and dire", "wonky and lovely", "lovely and superb"]
    lexicon = induce_lexicon(texts, {"Zippy": 2}, {"wonky": 5})
    assert (lexicon["zippy"], lexicon["wonky"]) == (2, -5)
    assert lexicon["dire"] > 0 > lexicon["superb"]
    reason = lexicon.why("dire")
    assert (reason.seeds, list(reason.neighbours)) == (["zippy"], ["awful"])


def test_only_the_chosen_graphs_carry_polarity():
    texts = ["good and zippy", "bad wonky", "unzippy", "kettle"]
    assert set(induce_lexicon(texts, ["good"], ["bad"], graph="conjunction")) == {
        "good",
        "bad",
        "zippy",
    }
    assert induce_lexicon(texts, ["good"], ["bad"])["unzippy"] < 0


_WORDS = [
    "good",
    "bad",
    "nice",
    "ugly",
    "unkind",
    "kind",
    "and",
    "but",
    "not",
    ",",
    "👍",
    "好",
    "差",
]


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(_WORDS)).map(" ".join), max_size=5), st.booleans())
def test_any_tiny_corpus_gives_a_valid_lexicon(method, texts, is_seeded):
    seeds = (["good"], ["bad"]) if is_seeded else (None, None)
    lexicon = induce_lexicon(["good", "bad", *texts], *seeds, method, n_jobs=1)
    assert Lexicon(lexicon.scores).scores == lexicon.scores
    assert all(lexicon[seed] * builtin_scores()[seed] > 0 for seed in lexicon.seeds)
    assert all(other in lexicon for links in lexicon.neighbours.values() for other in links)


def test_missing_seeds_are_reported():
    with pytest.warns(UserWarning, match="not words of the texts: superb"):
        induce_lexicon(["good", "bad"], ["good", "superb"], ["bad"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "method must be one of"),
        ({"graph": "friends"}, "graph must be one of"),
        ({"graph": "dependency"}, "go together"),
        ({"method": "pmi", "graph": "conjunction"}, "are for the method 'polarityrank'"),
        ({"positive": ["good"]}, "both positive and negative"),
        ({"positive": "good", "negative": "bad"}, "a list of words"),
        ({"positive": ["good"], "negative": ["Good"]}, "cannot be both"),
        ({"positive": ["good"], "negative": ["dire"]}, "found: good"),
        ({"texts": ["", None]}, "found: none"),
        ({"texts": [], "method": "conjunctions"}, "no words"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        induce_lexicon(**{"texts": ["good or bad"]} | options)
