import json
import pickle
import re
import zipfile
from functools import cache

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import doxa
from doxa.store import load_parts, save_parts
from doxa.store.classes import CLASSES, name_of
from tests.store.models import (
    FIXTURES,
    LABELS,
    MODELS,
    NEW_TEXTS,
    TEXTS,
    load,
    on_counts,
    outputs,
    save,
)

RELEASED = {
    file.parent / f"{line['model']}.doxa": line["outputs"]
    for file in sorted(FIXTURES.glob("*/outputs.jsonl"))
    for line in map(json.loads, file.read_text("utf-8").splitlines())
}


@cache
def fitted(name):
    return MODELS[name]()


def reloaded(model, folder):
    doxa.save(model, folder / "model.doxa")
    return doxa.load(folder / "model.doxa")


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_or_unpickled_model_says_the_same(name, tmp_path):
    model = fitted(name)
    expected = outputs(model)
    assert any(expected.values())
    save(model, path := tmp_path / f"{name}.doxa")
    loaded = load(path)
    assert type(loaded) is type(model)
    np.testing.assert_equal(outputs(loaded), expected)
    np.testing.assert_equal(outputs(pickle.loads(pickle.dumps(model))), expected)
    save(loaded, tmp_path / "again.doxa")
    assert (tmp_path / "again.doxa").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_each_release_s_models_load_and_say_what_they_said(path):
    said = outputs(load(path))
    for method, expected in RELEASED[path].items():
        if all(isinstance(value, float) for value in expected):  # Processors round differently.
            np.testing.assert_allclose(said[method], expected, rtol=1e-4, atol=1e-6, err_msg=method)
        else:
            assert said[method] == expected, method


def test_every_public_estimator_can_be_saved_and_every_class_has_a_fixture():
    public = [getattr(doxa, name) for name in doxa.__all__]
    estimators = [
        kind for kind in public if isinstance(kind, type) and issubclass(kind, BaseEstimator)
    ]
    assert [kind for kind in estimators if name_of(kind) is None] == []
    stored = set()
    for path in FIXTURES.glob("*/*.doxa"):
        with zipfile.ZipFile(path) as archive:
            stored.update(re.findall(r'"object":\["([\w.]+)"', archive.read("model.json").decode()))
    assert stored == set(CLASSES)


def test_a_loaded_pipeline_can_be_cloned_and_fitted_again(tmp_path):
    again = clone(reloaded(fitted("k-means"), tmp_path)).fit(TEXTS)
    assert outputs(again) == outputs(fitted("k-means"))


def test_a_saved_model_needs_none_of_its_word_lists(tmp_path):
    (words := tmp_path / "words.txt").write_text("is\n")
    models = [doxa.LexiconScorer(negators=words), doxa.Vectorizer(stop_words=words).fit(TEXTS)]
    expected = list(map(outputs, models))
    loaded = [reloaded(model, tmp_path) for model in models]
    words.unlink()
    assert list(map(outputs, loaded)) == expected


def test_a_pipeline_s_cache_of_pickles_is_not_saved(tmp_path):
    model = make_pipeline(doxa.Vectorizer(), doxa.NaiveBayes(), memory=str(tmp_path / "cache"))
    loaded = reloaded(model.fit(TEXTS, LABELS), tmp_path)
    assert loaded.memory is None
    assert loaded.predict(NEW_TEXTS).tolist() == model.predict(NEW_TEXTS).tolist()


def test_plain_data_keeps_its_types(tmp_path):
    plain = {
        "scalars": [None, True, 2**70, 0.1, -np.inf, "很好\ud83d\x00"],
        "nested": {1: ("a", {"b"}), ("c", 2): frozenset({3}), "object": ["Lexicon", {}]},
    }
    arrays = [
        *(
            np.arange(6, dtype=np.float32).reshape(2, 3).T,
            np.empty((0, 4), np.int8),
            np.array(["좋다"]),
        ),
        *(np.array(["a", 1, None], dtype=object), np.array(["2024-01-31"], "datetime64[D]")),
    ]
    matrix = sparse.csc_array(np.eye(3))
    save_parts("notes", plain | {"arrays": arrays, "matrix": matrix}, tmp_path / "a")
    parts = load_parts("notes", tmp_path / "a")
    assert repr({key: parts[key] for key in plain}) == repr(plain)
    for loaded, array in zip(parts["arrays"], arrays, strict=True):
        np.testing.assert_array_equal(loaded, array, strict=True)
    assert (type(parts["matrix"]), (parts["matrix"] != matrix).nnz) == (sparse.csc_array, 0)


class Subclass(doxa.NaiveBayes):
    pass


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (doxa.Vectorizer, "not fitted yet"),
        (dict, "got a dict"),
        (lambda: on_counts(Subclass()), "holds a .*Subclass, which cannot be saved"),
        (lambda: on_counts(FunctionTransformer(abs), doxa.NaiveBayes()), "FunctionTransformer"),
        (
            lambda: GridSearchCV(fitted("sklearn-bayes"), {}, cv=2).fit(TEXTS, LABELS),
            "best_estimator_",
        ),
    ],
)
def test_what_cannot_be_saved_is_named_and_the_old_file_stays(tmp_path, make, message):
    (path := tmp_path / "model.doxa").write_text("old")
    with pytest.raises(doxa.InputError, match=message):
        doxa.save(make(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
