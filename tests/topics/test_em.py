"""Variational EM, pLSA and LSA, on the worked examples and on planted topics."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import digamma

from doxa import LDA, LSA, PLSA
from doxa._base.arrays import to_csr
from doxa._base.run import Run
from doxa.metrics.mixture import Settling, fold_in, shares
from doxa.topics import plsa, variational

TOPICS = np.array([[0.5, 0.3, 0.2], [0.2, 0.3, 0.5]])
ALPHA = np.full(2, 0.5)


def both_ways(counts):
    return to_csr(counts, np.float32), to_csr(counts.T, np.float32)


def variational_round(counts):
    settling = Settling(variational=True, tolerance=0, max_rounds=500)
    return variational.em_round(*both_ways(counts), np.log(TOPICS.T), ALPHA, settling, Run())


def test_a_variational_round(tiny, simd):
    found = variational_round(tiny)
    gamma = [[3.350052, 0.649948], [0.649948, 3.350052], [2.299282, 0.700718]]
    topics = [[0.598109, 0.387617, 0.014274], [0.040461, 0.356082, 0.603457]]
    assert found.documents + ALPHA == approx(np.array(gamma), abs=1e-5)
    assert shares(found.words.T) == approx(np.array(topics), abs=1e-5)
    assert variational_round(tiny[:1]).bound == approx(-3.643836, abs=1e-5)


@pytest.mark.parametrize(
    ("steps", "alpha"), [(1, [0.580952, 0.458175]), (20, [0.612861, 0.473494])]
)
def test_newton_steps_for_alpha(tiny, steps, alpha):
    logs = variational_round(tiny).mean_log_shares
    assert variational.newton_alpha(ALPHA, logs, steps) == approx(alpha, abs=1e-5)


@pytest.mark.parametrize("n_topics", [1, 7, 20, 70])
def test_the_kernel_agrees_with_numpy(n_topics, simd):
    rng = np.random.default_rng(0)
    counts, words = rng.poisson(0.5, (40, 30)), rng.random((30, n_topics)) ** 4
    alpha, weights = rng.uniform(0.02, 1, n_topics), np.ones((40, n_topics))
    for _ in range(4):
        expected = weights * (counts / (weights @ words.T) @ words)
        weights = np.exp(digamma(expected + alpha))
    found = fold_in(to_csr(counts, np.float32), words, alpha, Settling(True, 0, 4), Run(2))
    assert found == approx(expected, rel=1e-3, abs=1e-6)


def test_a_plsa_round(tiny):
    documents, words, before = plsa.em_round(*both_ways(tiny), np.ones((3, 2)), TOPICS.T, Run())
    *_, after = plsa.em_round(*both_ways(tiny), documents, words, Run())
    topics = [[0.508475, 0.355932, 0.135593], [0.226415, 0.396226, 0.377358]]
    assert [before, after] == approx([-8.861029, -8.130815], abs=1e-5)
    assert shares(words.T) == approx(np.array(topics), abs=1e-5)
    assert shares(documents)[:, 0] == approx([0.642857, 0.357143, 0.607143], abs=1e-5)


def test_plsa_ignores_a_word_that_it_never_saw(tiny):
    with_it, without = (
        PLSA(2).fit(np.pad(tiny, [(0, 0), (0, 1)])).transform([[2, 0, 1, 9], [2, 0, 1, 0]])
    )
    assert np.array_equal(with_it, without)


def test_plsa_folds_in(tiny):
    model = PLSA(2, inference_tol=0).fit(tiny)
    model.word_counts_ = TOPICS.T
    folded = model.transform([[2, 0, 1], [0, 0, 0]])
    assert folded == approx(np.array([[8 / 9, 1 / 9], [0.5, 0.5]]), abs=1e-4)


@pytest.mark.parametrize("model", [LDA(5, method="variational"), PLSA(5)], ids=repr)
def test_em_climbs_to_the_planted_topics(planted, model, simd):
    model.fit(planted.counts)
    assert np.diff(model.history_[:, 1]).min() > -1e-4
    assert planted.error(model.components_) < 0.08


def test_lsa_of_the_worked_example(tiny):
    assert LSA(3).fit(tiny).singular_values_ == approx([2.754935, 2.070606, 0.350607], abs=1e-6)
    documents = [[2.036623, -0.905500], [1.298215, 1.820447], [1.325318, -0.391732]]
    assert LSA(2).fit_transform(tiny) == approx(np.array(documents), abs=1e-6)


def test_lsa_word_vectors_keep_the_products_of_the_columns(tiny):
    vectors = LSA(3).fit(tiny).word_vectors_
    assert vectors @ vectors.T == approx(tiny.T @ tiny)


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
@pytest.mark.parametrize("n_documents", [100, 800], ids=["wide", "tall"])
def test_sparse_lsa_agrees_with_the_full_decomposition(planted, scale, n_documents):
    counts = planted.counts[:n_documents]
    _, values, axes = np.linalg.svd(counts.toarray(), full_matrices=False)
    model = LSA(4).fit(counts * scale)
    assert model.singular_values_ / scale == approx(values[:4], rel=1e-5)
    assert abs(model.components_ @ axes[:4].T) == approx(np.eye(4), abs=1e-5)


def test_lsa_resolves_weak_axes_beside_a_huge_one(planted):
    counts = planted.counts.toarray()
    counts[0] *= 100_000
    assert LSA(4).fit(counts).singular_values_ == approx(np.linalg.svdvals(counts)[:4])
