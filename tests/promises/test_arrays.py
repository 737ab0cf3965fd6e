"""Every public call that takes a matrix reads any sound form of it alike, and refuses the rest."""

import copy
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

import doxa
from doxa.classify import CosineNeighbours
from tests.capped import refusals

COUNTS = np.random.default_rng(0).poisson(1.0, (12, 12)).astype(float)

ESTIMATORS = {
    "naive-bayes": (doxa.NaiveBayes, "predict_proba"),
    "nbsvm": (doxa.NBSVM, "decision_function"),
    "neighbours": (lambda: CosineNeighbours(2), "predict_proba"),
    "selector": (lambda: doxa.ChiSquareSelector(threshold=0.5), "transform"),
    "k-means": (lambda: doxa.KMeans(2, random_state=0), "transform"),
    "euclidean": (lambda: doxa.KMeans(2, metric="euclidean", random_state=0), "transform"),
    "bisection": (lambda: doxa.RepeatedBisection(2, random_state=0), "transform"),
    "gibbs": (lambda: doxa.LDA(2, n_iter=3), "transform"),
    "variational": (lambda: doxa.LDA(2, method="variational", n_iter=3), "transform"),
    "labeled": (lambda: doxa.LabeledLDA(n_iter=3), "transform"),
    "plsa": (lambda: doxa.PLSA(2, n_iter=3), "transform"),
    "lsa": (lambda: doxa.LSA(2), "transform"),
}


def fit(name, X):
    return ESTIMATORS[name][0]().fit(X, ["ab"[row % 2] for row in range(X.shape[0])])


@cache
def fitted(name):
    return fit(name, COUNTS)


def use(name, model, X):
    result = getattr(model, ESTIMATORS[name][1])(X)
    return result.toarray() if sparse.issparse(result) else result


CALLS = {
    **{f"{n}-fit": lambda X, n=n: use(n, fit(n, X), np.eye(X.shape[1])) for n in ESTIMATORS},
    **{f"{n}-use": lambda X, n=n: use(n, fitted(n), X) for n in ESTIMATORS},
    "polarity-rank": lambda X: doxa.polarity_rank(X, [0], [1]).orientation,
    "perplexity": lambda X: doxa.metrics.perplexity(fitted("gibbs").components_, X),
    "coherence": lambda X: doxa.metrics.coherence([[0, 1, 2]], X, measure="umass"),
}


def edited(kind=sparse.csr_array, **edits):
    """The counts, with attributes replaced behind SciPy's back."""
    matrix = kind(COUNTS)
    for name, edit in edits.items():
        setattr(matrix, name, edit(getattr(matrix, name)))
    return matrix


def unsorted():
    flipped = sparse.csr_array(COUNTS[:, ::-1])
    return sparse.csr_array((flipped.data, 11 - flipped.indices, flipped.indptr))


def repeated():
    whole = sparse.csr_array(COUNTS)
    parts = np.column_stack([whole.data - 1, np.ones(whole.nnz)]).ravel()
    return sparse.csr_array((parts, whole.indices.repeat(2), 2 * whole.indptr))


def strided(array):
    return array.repeat(2, axis=-1)[..., ::2]


def frozen(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def put(at, value):
    return lambda array: np.where(np.arange(len(array)) == at, value, array)


SOUND = {
    "unsorted": unsorted,
    "repeated": repeated,
    "64-bit": lambda: edited(indices=np.int64, indptr=np.int64),
    "views": lambda: edited(data=strided, indices=strided, indptr=strided),
    "read-only": lambda: edited(data=frozen, indices=frozen, indptr=frozen),
    "bytes": lambda: edited(data=np.uint8),
    **{kind: lambda kind=kind: edited().asformat(kind) for kind in ("csc", "coo", "lil", "dok")},
    "dense view": lambda: strided(COUNTS),
    "dense read-only": lambda: frozen(COUNTS),
    "dense by columns": lambda: np.asfortranarray(COUNTS),
    "dense big-endian": lambda: COUNTS.astype(">f8"),
}
UNSOUND = {
    "nan": lambda: edited(data=put(3, np.nan)),
    "infinity": lambda: edited(data=put(3, np.inf)),
    "dense nan": lambda: np.where(COUNTS == 2, np.nan, COUNTS),
    "column too large": lambda: edited(indices=put(3, 2**30)),
    "column negative": lambda: edited(indices=put(3, -(2**30))),
    "column past 32 bits": lambda: edited(indices=lambda old: np.int64(old) + 2**32),
    "bounds too large": lambda: edited(indptr=put(3, 2**30)),
    "bounds of no entries": lambda: edited(indptr=lambda old: put(3, 2**30)(0 * old)),
    "values too few": lambda: edited(data=lambda old: old[:3]),
    "csc row too large": lambda: edited(sparse.csc_array, indices=put(3, 2**30)),
    "coo row too large": lambda: edited(sparse.coo_array, row=put(3, 2**30)),
}


@pytest.mark.parametrize("call", CALLS)
def test_any_sound_form_gives_the_same_result_and_is_left_as_it_was(call):
    expected = CALLS[call](edited())
    for form, make in SOUND.items():
        matrix = make()
        before = copy.deepcopy(matrix)
        np.testing.assert_allclose(CALLS[call](matrix), expected, 1e-4, 1e-5, err_msg=form)
        assert (abs(matrix - before) > 0).sum() == 0, form


@pytest.mark.parametrize("call", CALLS)
def test_an_unsound_matrix_is_refused(call):
    for make in UNSOUND.values():
        with pytest.raises(ValueError, match=r"malformed|NaN|nan|inf|finite"):
            CALLS[call](make())


@pytest.mark.filterwarnings("ignore:left out top words")
@settings(max_examples=10)
@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=4),
        elements=st.sampled_from([0, 0, 1, 1, 3, 0.5, -1, 1e-20, 1e20]),
    ),
    st.sampled_from([np.asarray, sparse.csr_array]),
)
@pytest.mark.parametrize("call", [call for call in CALLS if not call.endswith("-use")])
def test_empty_tiny_and_extreme_matrices_give_numbers_or_a_refusal(call, values, form):
    with suppress(ValueError):
        assert np.isfinite(CALLS[call](form(values))).all()


def test_a_model_past_its_limits_is_refused_under_a_memory_cap():
    models = ["KMeans(5000)", "RepeatedBisection(5000)", "LDA(5000)", "PLSA(5000)", "LSA(4999)"]
    models += ["LabeledLDA()", "NaiveBayes()", "NBSVM()", "ChiSquareSelector()"]
    matrix = "sparse.eye_array(10_000, {}), [row // 2 for row in range(10_000)]"
    calls = [f"doxa.{model}.fit({matrix.format(n)})" for n in (10**6, 10**9) for model in models]
    messages = refusals("eval", calls)
    assert ["over the limit of 4,000,000,000 cells" in text for text in messages[:9]] == [True] * 9
    assert ["over the limit of 100,000,000 columns" in text for text in messages[9:]] == [True] * 9
