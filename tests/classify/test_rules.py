import pytest
from sklearn.model_selection import GridSearchCV

from doxa import InputError, RuleClassifier, TextClassifier


def test_the_first_rule_to_match_decides(textbook):
    rules = RuleClassifier(["Tokyo AND NOT Beijing -> j", ("Chinese", "c")])
    texts = [textbook.query, "Chinese Tokyo Beijing", "Paris"]
    assert rules.predict(texts).tolist() == ["j", "c", None]
    assert rules.review_queue(texts)["row"].tolist() == [2]


@pytest.mark.parametrize(
    ("expression", "matched", "missed"),
    [
        ("a OR b AND c", "a", "b"),
        ("(a OR b) AND c", "b c", "a"),
        ("NOT a AND b", "b", "c"),
        ("NOT (a AND b)", "a", "b a"),
        ("money back", "MONEY  back!", "back money"),
        ('"black AND white"', "black and white", "white black"),
        ("not good AND good value AND good", "not good value", "not good, value"),
        ("不好吃 AND 吃 饭", "不 好 吃 饭", "不好吃"),
        ("fan", "a fan.", "fantastic"),
        ("doesn't work", "Doesn’t work", "does work"),
        ("（质量 OR 价格）AND 差", "質量很差", "质量很好"),
        ("배송 AND 느리다", "배송이 너무 느려요", "배송이 빨라요"),
    ],
)
def test_expressions(expression, matched, missed):
    rules = RuleClassifier([(expression, "hit")])
    assert rules.predict([matched, missed]).tolist() == ["hit", None]


def test_the_model_takes_what_no_rule_matches(textbook):
    rules = RuleClassifier(["Macao -> J", "Paris -> f"], fallback=TextClassifier("nb"))
    texts = ["Macao", "Beijing", "Paris"]
    assert rules.fit(textbook.texts, textbook.labels).predict(texts).tolist() == ["j", "c", "f"]
    shares = rules.predict_proba(texts)
    assert rules.classes_[shares.argmax(axis=1)].tolist() == ["j", "c", "f"]
    assert shares.sum(axis=1) == pytest.approx(1)
    assert rules.review_queue(texts)["row"].tolist() == [1]


def test_a_grid_search_prefers_the_better_rule(noisy):
    grid = {"rules": [["w0 OR w3 OR w6 -> 1"], ["w0 AND w3 AND w6 -> 0"]]}
    search = GridSearchCV(RuleClassifier([], fallback=TextClassifier("nb")), grid, cv=2)
    assert search.fit(*noisy(400)).best_index_ == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_rules_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "rules.txt"
    path.write_text("退款 -> 账单\r\n\r\n# Later\r\nlate -> shipping \r\n", encoding)
    assert RuleClassifier(path).predict(["我要退款", "so late"]).tolist() == ["账单", "shipping"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("refund", "must look like"),
        ("refund ->", "must look like"),
        ("a AND -> x", "ends without"),
        ("(a OR b -> x", "ends without"),
        ("a) -> x", "never opened"),
        ("a NOT b -> x", "needs AND or OR before NOT"),
        ("OR a -> x", "needs a word before OR"),
        ('"a b -> x', "quotation mark"),
    ],
)
def test_a_malformed_rule_is_explained(rule, message):
    with pytest.raises(InputError, match=message):
        RuleClassifier([rule]).fit()


def test_an_untrained_fallback_is_refused():
    with pytest.raises(InputError, match="not trained"):
        RuleClassifier(["a -> x"], fallback=TextClassifier()).predict(["b"])
