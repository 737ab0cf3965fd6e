from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doxa import InputError, RuleClassifier

WORDS = ["lens", "strap", "电池"]
CASES = [dict(zip(WORDS, has, strict=True)) for has in product([False, True], repeat=3)]
TEXTS = [", ".join(word for word in WORDS if case[word]) for case in CASES]
EXPRESSIONS = st.recursive(
    st.sampled_from(WORDS),
    lambda part: (
        st.builds("NOT {}".format, part)
        | st.builds("({})".format, part)
        | st.builds("{} {} {}".format, part, st.sampled_from(["AND", "OR"]), part)
    ),
)
PIECES = st.sampled_from([*WORDS, "AND", "OR", "NOT", "->", *' ()（）"“”', "\ud83d"])


@given(EXPRESSIONS)
def test_a_rule_means_what_python_would_take_it_to(expression):
    matched = RuleClassifier([(expression, "yes")]).match(TEXTS) == 0
    assert matched.tolist() == [eval(expression.lower(), {}, case) for case in CASES]


@given(st.lists(PIECES | st.text(max_size=2), max_size=10), st.sampled_from(["", " "]))
def test_any_rule_works_or_gets_a_sentence(pieces, joint):
    with suppress(InputError):
        assert len(RuleClassifier([joint.join(pieces) + " -> yes"]).predict(TEXTS)) == len(TEXTS)


@pytest.mark.parametrize(("before", "after"), [("(", ")"), ("NOT NOT ", "")])
def test_deep_nesting(before, after):
    rules = RuleClassifier([(before * 5000 + "lens" + after * 5000, "yes")])
    assert rules.predict(["lens", "strap"]).tolist() == ["yes", None]
