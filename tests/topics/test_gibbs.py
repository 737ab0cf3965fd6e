import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from doxa import LDA
from doxa._base.arrays import to_csr
from doxa._base.run import Run
from doxa.topics.gibbs import Plan, Sampler
from doxa.topics.priors import Tally, next_alpha


def worked_example(counts):
    plan = Plan(2, n_shards=1, assignments=np.array([0, 0, 0, 1, 1, 1, 0, 1], dtype=np.uint16))
    return Sampler(to_csr(counts, np.uint32), plan, np.full(2, 0.5), 0.1, Run())


def test_likelihood_of_a_known_state(tiny):
    assert worked_example(tiny).assess() * 8 == approx(-14.758662, abs=1e-6)


def test_one_update_of_the_priors(tiny):
    sampler = worked_example(tiny)
    sampler.assess(update_priors=True)
    assert [*sampler.alpha, sampler.eta] == approx([0.490323, 0.490323, 0.148761], abs=1e-6)


def test_alpha_climbs_to_its_fixed_point():
    counts = np.array([[5, 1], [1, 5], [4, 2], [0, 6]])
    cells = Tally(np.tile([0, 1], 4), counts.ravel(), np.ones(8, dtype=int))
    lengths = Tally.of(counts.sum(axis=1))
    alpha = next_alpha(cells, lengths, np.full(2, 0.5))
    assert alpha == approx([0.455458, 0.612127], abs=1e-6)
    for _ in range(500):
        alpha = next_alpha(cells, lengths, alpha)
    assert alpha == approx([0.738162, 1.114357], abs=1e-6)


@pytest.mark.parametrize("parallel", ["blocks", "merge", "shared", "none"])
def test_planted_topics_are_recovered(planted, parallel, simd):
    model = LDA(5, n_iter=100, parallel=parallel).fit(planted.counts)
    assert planted.error(model.components_) < 0.08


@pytest.mark.parametrize("parallel", ["blocks", "merge", "none"])
def test_threads_do_not_change_the_result(planted, parallel):
    fits = [LDA(5, n_iter=10, parallel=parallel, n_jobs=n).fit(planted.counts) for n in (1, 2, 8)]
    for other in fits[1:]:
        assert np.array_equal(other.components_, fits[0].components_)
        assert np.array_equal(other.transform(planted.counts), fits[0].transform(planted.counts))
