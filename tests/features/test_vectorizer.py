import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from doxa import InputError, Tokenizer, Vectorizer

CORPUS = [
    "Chinese Beijing Chinese",
    "Chinese Chinese Shanghai",
    "Chinese Macao",
    "Tokyo Japan Chinese",
]


def weights(documents, row=0, **options):
    vectorizer = Vectorizer(**options)
    matrix = vectorizer.fit_transform(documents)
    assert (matrix != vectorizer.transform(documents)).nnz == 0
    named = zip(vectorizer.get_feature_names_out(), matrix.toarray()[row], strict=True)
    return {name: weight for name, weight in named if weight}


def test_the_textbook_weights():
    assert weights(CORPUS) == {"chinese": 2, "beijing": 1}
    assert weights(CORPUS, weighting="boolean") == {"chinese": 1, "beijing": 1}
    expected = {"chinese": 0.722056, "beijing": 0.691835}
    assert weights(CORPUS, weighting="tfidf") == pytest.approx(expected, abs=1e-6)
    assert Vectorizer().fit(CORPUS).idf_ == pytest.approx([1.916291, 1, *[1.916291] * 4], abs=1e-6)


def test_keywords_are_ranked_within_texts_of_any_length():
    texts = ["a b b c c c", "", "d", "c a a", "b c d d d e e"]
    keywords = Vectorizer(idf="plain").fit(texts).keywords(texts, 2)
    names = [[name for name, _ in row] for row in keywords]
    assert names == [["b", "c"], [], ["d"], ["a", "c"], ["e", "d"]]
    assert Vectorizer().fit(texts).keywords([]) == []


def test_keywords_depend_on_the_idf():
    assert Vectorizer().fit(CORPUS).keywords([CORPUS[0], ""], 1) == [[("chinese", 2)], []]
    [keywords] = Vectorizer(idf="plain").fit(CORPUS).keywords(CORPUS[:1])
    assert keywords == [("beijing", pytest.approx(1.386294, abs=1e-6)), ("chinese", 0)]


words = st.lists(st.sampled_from("abcde"), min_size=3, max_size=12).map(" ".join)


@given(
    st.lists(words, min_size=1, max_size=6),
    words,
    st.sampled_from([(1, 1), (1, 3), (2, 2), (3, 3)]),
    st.booleans(),
)
def test_it_equals_scikit_learn_on_the_same_tokens(texts, unseen, ngram_range, sublinear_tf):
    options = {"ngram_range": ngram_range, "sublinear_tf": sublinear_tf}
    ours = Vectorizer(weighting="tfidf", **options).fit(texts)
    theirs = TfidfVectorizer(token_pattern=r"\w", **options).fit(texts)
    assert ours.vocabulary_ == theirs.vocabulary_
    new = [f"a z {unseen}", "", *texts]
    assert ours.transform(new).toarray() == pytest.approx(theirs.transform(new).toarray())


def test_it_equals_scikit_learn_on_many_columns_and_rows_of_any_length():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.zipf(1.2, size)) for size in [*range(300), 20_000]]
    ours, theirs = Vectorizer(ngram_range=(1, 3)), CountVectorizer(ngram_range=(1, 3))
    matrix = ours.fit_transform(texts)
    assert matrix.has_canonical_format
    assert (matrix != theirs.fit_transform(texts)).nnz == 0
    assert ours.vocabulary_ == theirs.vocabulary_


def test_limits_on_documents_and_columns():
    texts = ["a b c", "a b", "a d", "a"]
    assert set(weights(texts, min_df=2)) == {"a", "b"}
    assert set(weights(texts, min_df=0.5, max_df=0.75)) == {"b"}
    assert set(weights(texts, max_features=2)) == {"a", "b"}


def test_token_lists_and_ready_tokens():
    assert weights([["Pro Max", "!", "X", "X"], []]) == {"Pro Max": 1, "X": 2}
    assert weights([["a", None, "", "b"]], ngram_range=(2, 2)) == {"a b": 1}
    assert weights(Tokenizer().tokenize(CORPUS)) == weights(CORPUS)


def test_character_ngrams():
    assert weights(["很好 \n Ｘ"], analyzer="char", ngram_range=(2, 2)) == {
        "很好": 1,
        "好 ": 1,
        " x": 1,
    }


def test_a_minimum_length_spares_chinese_and_korean():
    texts = ["屏幕 好 但 贵 x", "맛 은 좋고 값 도 싸요"]
    names = set(Vectorizer(min_length=2, stop_words="auto").fit(texts).get_feature_names_out())
    assert names == {"屏幕", "好", "贵", "맛", "좋다", "값", "싸다"}


@pytest.mark.parametrize(
    "pair", [("clean", "not clean"), ("好吃", "不好吃"), ("좋아요", "안 좋아요")]
)
def test_stop_lists_keep_negators(pair):
    model = make_pipeline(Vectorizer(stop_words="auto"), LogisticRegression())
    assert model.fit(pair, ["pos", "neg"]).predict(pair).tolist() == ["pos", "neg"]


def test_stop_lists_keep_content_words():
    text = "the sound system, the bill, the back cover, the thin top doesn't"
    expected = {"sound", "system", "bill", "back", "cover", "thin", "top", "doesn't"}
    assert set(weights([text], stop_words="en")) == expected


def test_a_fitted_model_outlives_its_word_files(tmp_path):
    path = tmp_path / "stop.txt"
    path.write_bytes("質量\r\nFAN\r\n".encode("utf-8-sig"))
    vectorizer = Vectorizer(stop_words=path, ngram_range=(2, 2)).fit(["loud fan 质量 noise"])
    path.unlink()
    restored = pickle.loads(pickle.dumps(vectorizer))
    assert restored.vocabulary_ == {"loud noise": 0}
    assert restored.transform(["loud fan noise"]).toarray().tolist() == [[1]]


def test_a_stop_word_does_not_count_as_the_stem_that_it_shares():
    assert weights(["willing will"], stop_words="en", reduce="stem") == {"will": 1}


def test_stems_and_lemmas():
    assert weights(["batteries battery 电池"], reduce="stem") == {"batteri": 2, "电池": 1}
    assert weights(["batteries battery cracked"], reduce="lemma") == {"battery": 2, "crack": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("didn't like this movie , but I", "didn't NOT_like NOT_this NOT_movie , but i"),
        ("no, not never good", "no , not never NOT_good"),
        ("不重，漂亮", "不 NOT_重 , 漂亮"),
        ("좋지 않다", "NOT_좋다 -지 않다 -다"),
    ],
)
def test_negation_marking(text, expected):
    marked = weights(["not", text], row=1, mark_negation=True, punctuation=True)
    assert set(marked) == set(expected.split())


def test_zones():
    frame = pd.DataFrame({"title": ["loud", None], "body": ["loud fan", "quiet fan"]})
    zones = {"title": 2, "body": 1}
    assert weights(frame, zones=zones, ngram_range=(1, 2)) == {"loud": 3, "fan": 1, "loud fan": 1}
    assert weights(frame, zones=zones, weighting="boolean") == {"loud": 2, "fan": 1}
    assert weights(frame, zones=zones, min_df=2) == {"fan": 1}


def test_phrases_are_learnt_and_counted_as_one_word():
    texts = [f"battery life of the unit{number}, good" for number in range(6)] + ["good box"] * 20
    assert set(weights(texts, phrases=True, stop_words="en")) == {"battery life", "unit0", "good"}


def test_one_word_repeated_is_no_phrase():
    assert weights(["good good"] * 6, phrases=True) == {"good": 2}


def located(vectorizer, texts):
    rows, columns, starts, ends = vectorizer.locate(texts)
    typed = [texts[row][start:end] for row, start, end in zip(rows, starts, ends, strict=True)]
    return list(zip(vectorizer.feature_names(columns), typed, strict=True))


def test_ngrams_are_located_in_the_texts():
    vectorizer = Vectorizer(ngram_range=(1, 2), stop_words="en").fit(["loud fan"])
    expected = [("loud", "LOUD"), ("fan", "fan"), ("fan", "Fan"), ("loud fan", "LOUD, the fan")]
    assert located(vectorizer, ["😀 LOUD, the fan", "", "Fan"]) == expected


def test_character_ngrams_are_located_across_spaces_and_markup():
    vectorizer = Vectorizer(analyzer="char", ngram_range=(3, 3)).fit(["a b", "质 x"])
    texts = [" A \n<b>b</b> ", " ", "質\u3000\u3000x"]
    assert located(vectorizer, texts) == [("a b", "A \n<b>b"), ("质 x", "質\u3000\u3000x")]


def test_threads_change_nothing():
    texts = [f"w{number % 7} w{number % 11} w{number}" for number in range(5000)]
    one, many = (Vectorizer(ngram_range=(1, 2), n_jobs=n).fit_transform(texts) for n in (1, 8))
    assert np.array_equal(one.indices, many.indices)


def test_it_works_in_a_grid_search():
    pipeline = make_pipeline(clone(Vectorizer()), LogisticRegression())
    search = GridSearchCV(pipeline, {"vectorizer__ngram_range": [(1, 1), (1, 2)]}, cv=2)
    search.fit(["dog bites man", "man bites dog"] * 4, [0, 1] * 4)
    assert search.best_params_ == {"vectorizer__ngram_range": (1, 2)}


@pytest.mark.parametrize(
    ("options", "documents", "message"),
    [
        ({"weighting": "binary"}, CORPUS, "weighting must be one of"),
        ({"ngram_range": (2, 1)}, CORPUS, "end of ngram_range"),
        ({"ngram_range": 2}, CORPUS, "must be a pair"),
        ({"min_df": 1.5}, CORPUS, "min_df"),
        ({"stop_words": "english"}, CORPUS, "'auto', 'en'"),
        ({"analyzer": "char", "phrases": True}, CORPUS, "need analyzer='word'"),
        ({"zones": {"title": 2}}, CORPUS, "column 'title'"),
        ({}, "one text", "list or column of texts"),
        ({}, [["a"], "b"], "all texts or all lists"),
        ({}, [["a", ["b"]]], "every token must be a string"),
        ({}, ["", "!!!"], "no terms are left"),
        ({}, [], "no terms are left"),
    ],
)
def test_bad_input_is_refused(options, documents, message):
    with pytest.raises(InputError, match=message):
        Vectorizer(**options).fit(documents)
