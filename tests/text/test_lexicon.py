import pytest

from doxa import InputError, Lexicon, LexiconScorer, induce_lexicon
from doxa.text.lexicon import builtin_scores

ENTRIES = {"降噪豆": 2, "runs hot": -2.5, "좋다": 3}


def load(tmp_path, content, format="table", name="words.txt"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return dict(Lexicon.load(tmp_path / name, format))


@pytest.mark.parametrize("language", ["en", "zh", "ko"])
def test_builtin_lexicons_are_large_and_graded(language):
    emoji = Lexicon.builtin("en").keys() & Lexicon.builtin("zh")
    words = {term: score for term, score in Lexicon.builtin(language).items() if term not in emoji}
    assert len(words) > 1000
    assert set(words.values()) >= {-4, -3, -2, -1, 1, 2, 3, 4}


def test_builtin_entries_are_spelled_as_terms():
    assert Lexicon.builtin().scores == builtin_scores()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_builtin_entries_are_found_as_they_are_written(language):
    lexicon = Lexicon.builtin(language)
    scores = LexiconScorer().decision_function([term.replace(" 's", "'s") for term in lexicon])
    assert [
        term for term, score in zip(lexicon, scores, strict=True) if score * lexicon[term] <= 0
    ] == []


@pytest.mark.parametrize("name", ["words.tsv", "words.csv"])
def test_a_saved_lexicon_loads_with_its_reasons(tmp_path, name):
    texts = ["good and snappy", "snappy and crisp =)", "bad and laggy -_-", "crisp but laggy"]
    lexicon = induce_lexicon(texts, ["good"], ["bad"]) | {"#1": 3, 'a "b", c': 1, "score": -1}
    lexicon.save(tmp_path / name)
    loaded = Lexicon.load(tmp_path / name)
    assert dict(loaded) == pytest.approx(dict(lexicon), rel=1e-5)
    assert [word for word, _ in loaded.top()] == [word for word, _ in lexicon.top()]
    assert loaded.why("crisp")[1:] == lexicon.why("crisp")[1:]
    lines = (tmp_path / name).read_text("utf-8-sig").splitlines()
    assert not any(line.startswith(("=", "-")) for line in lines)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff降噪豆\t2\r\nruns hot\t-2.5\r\n좋다\t3\r\n",
        "降噪豆\t2\nruns hot\t-2.5\n좋다\t3".encode("utf-16"),
        "# mine\n\nWord,Score,Note\n降噪豆,+2,new\n,,\n Runs  Hot ,−2.5\n좋다,1\n좋다,3\n",
        "sep=;\nscore;term\n2;降噪豆\n-2,5;runs hot\n3;좋다\n",
        "降噪豆\t２\nruns hot\t－２．５\n좋다\t3\n",
        "My words, May 2024,,\nnote,score,term\n,2,降噪豆\na\tb,-2.5,runs hot\n,3,좋다\n",
        "降噪豆\u30002\nruns hot -2.5\n좋다 3\n",
        "降噪豆 2\nruns hot -2.5\n좋다 3\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, content):
    assert load(tmp_path, content) == ENTRIES


def test_the_word_score_is_no_header_and_no_is_no_seed(tmp_path):
    assert load(tmp_path, "good,3\nscore,1\n") == {"good": 3, "score": 1}
    load(tmp_path, "term,score,seed\na,3,yes\nb,3,No\nc,3,FALSE\nd,3,TRUE\n")
    assert Lexicon.load(tmp_path / "words.txt").seeds == ["a", "d"]


def test_a_list_of_negators_may_have_a_bom_and_crlf(tmp_path):
    (tmp_path / "negators.txt").write_bytes("\ufeffnae\r\n唔係\r\n".encode())
    assert LexiconScorer(negators=tmp_path / "negators.txt").predict(["nae good"]) == "neg"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no entries"),
        ("good\t3\nbad\tvery", "line 2: expected a term and a score"),
        ("term,score\n", "holds no entries"),
        ("good,3\nterm,score\nbad,-3", "line 2: expected a term and a score"),
        ("term,score,neighbours\ngood,3,nice", "line 2: expected .* neighbours like"),
        ("good\t30", "from -5 to 5"),
        ("good\tnan", "from -5 to 5"),
        ("palabra\tvalor\ngood\t3", "a header must name the columns"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, content)


def test_hu_and_liu(tmp_path):
    (tmp_path / "positive-words.txt").write_text(";;;\n; A notice\n\nzippy\n")
    assert load(tmp_path, ";\n\nwonky\r\n", "hu-liu", "negative-words.txt") == {"wonky": -3}
    assert dict(Lexicon.load(tmp_path, "hu-liu")) == {"zippy": 3, "wonky": -3}


def test_mpqa(tmp_path):
    line = "type={}subj len=1 word1={} pos1=adj stemmed1=n priorpolarity={}\n".format
    lines = line("strong", "zippy", "positive"), line("weak", "wonky", "negative")
    content = "".join(lines) + line("weak", "feel", "neutral")
    assert load(tmp_path, content, "mpqa") == {"zippy": 4, "wonky": -2}


def test_vader(tmp_path):
    content = "zippy\t2.0\t0.5\t[2, 2]\r\n:-(\t-1.6\t0.4\t[-1, -2]\r\n"
    assert load(tmp_path, content, "vader") == {"zippy": 2.5, ":-(": -2}


def test_sentiwordnet_weighs_first_senses_most(tmp_path):
    content = (
        "# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\n"
        "a\t1\t0.75\t0\tzippy#1 top_notch#1\tquick\na\t2\t0\t0.75\tzippy#2\trash\n\t\t\t\t#\t\n"
    )
    assert load(tmp_path, content, "sentiwordnet") == {"zippy": 1.25, "top notch": 3.75}


def test_a_file_in_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 1: 'zippy' is not in the mpqa format"):
        load(tmp_path, "zippy\n", "mpqa")


def test_top_alternates_and_skips_silenced_words():
    lexicon = Lexicon({"a": 1, "b": 3, "c": -2, "d": 4}) | {"D": 0}
    assert lexicon.top() == [("b", 3), ("c", -2), ("a", 1)]
    assert lexicon.top(1, "neg") == [("c", -2)]
    with pytest.raises(InputError, match="not in this lexicon"):
        lexicon.why("e")
