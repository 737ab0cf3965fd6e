"""A later scikit-learn is played by a file in which an attribute has another name."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.pipeline import FeatureUnion
from sklearn.preprocessing import Normalizer

import doxa
from tests.store.models import MODELS, NEW_TEXTS, on_counts
from tests.store.test_bad_files import pack, unpack

PIPELINES = MODELS | {
    "l1": lambda: on_counts(Normalizer("l1")),
    "weighed": lambda: on_counts(FeatureUnion([("a", Normalizer())], transformer_weights={"a": 3})),
}


def renamed(model, path, name):
    doxa.save(model, path)
    members = unpack(path)
    assert f'"{name}":'.encode() in members["model.json"]
    members["model.json"] = members["model.json"].replace(
        f'"{name}":'.encode(), f'"old_{name}":'.encode()
    )
    return pack(path, members)


@pytest.mark.parametrize(
    ("model", "name", "step"),
    [
        ("sklearn-linear", "idf_", "TfidfTransformer"),
        ("sklearn-linear", "components_", "TruncatedSVD"),
        ("sklearn-linear", "intercept_", "LogisticRegression"),
        ("sklearn-svm", "estimators_", "OneVsRestClassifier"),
        ("sklearn-bayes", "class_log_prior_", "MultinomialNB"),
        ("sklearn-ridge", "coef_", "RidgeClassifier"),
        ("sklearn-ridge", "_label_binarizer", "RidgeClassifier"),
        ("l1", "norm", "Normalizer"),
        ("weighed", "transformer_weights", "FeatureUnion"),
    ],
)
def test_a_step_that_would_work_otherwise_is_refused(tmp_path, model, name, step):
    path = renamed(PIPELINES[model](), tmp_path / "a.doxa", name)
    with pytest.raises(doxa.InputError, match=f"its {step} was saved with scikit-learn 1"):
        doxa.load(path)


def test_a_parameter_that_only_fitting_needs_may_go(tmp_path):
    model = MODELS["sklearn-linear"]()
    loaded = doxa.load(renamed(model, tmp_path / "a.doxa", "C"))
    np.testing.assert_equal(loaded.predict_proba(NEW_TEXTS), model.predict_proba(NEW_TEXTS))


def test_the_caller_s_choice_of_output_does_not_matter(tmp_path):
    doxa.save(MODELS["sklearn-linear"](), tmp_path / "a.doxa")
    with config_context(transform_output="pandas"):
        assert len(doxa.load(tmp_path / "a.doxa")) == 4
