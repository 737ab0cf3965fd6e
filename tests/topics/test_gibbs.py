import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.sparse import csr_array

from doxa import LDA, InputError
from doxa._base.arrays import to_csr
from doxa._base.run import Run
from doxa.topics import merge_models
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


SCHEMES = ["blocks", "merge", "shared", "none"]
# One for each way in which the kernel holds and weighs the counts.
WIDTHS = [5, 12, 20, 50, 300]


@pytest.mark.parametrize("n_topics", [5, 300])
@pytest.mark.parametrize("parallel", SCHEMES)
def test_counts_are_those_of_the_assignments(planted, parallel, n_topics):
    model = LDA(n_topics, n_iter=5, parallel=parallel, n_jobs=4).fit(planted.counts)
    entries = planted.counts.tocoo()
    for items, table in zip(
        entries.coords, (model.document_counts_, model.word_counts_), strict=True
    ):
        recounted = np.zeros(table.shape)
        np.add.at(recounted, (items.repeat(entries.data), model.assignments_), 1)
        assert np.array_equal(table.toarray(), recounted)


@pytest.mark.parametrize("n_topics", WIDTHS)
def test_blocks_are_as_likely_as_the_exact_chain(planted, n_topics, simd):
    fast, exact = (
        LDA(n_topics, n_iter=40, parallel=parallel, n_jobs=1).fit(planted.counts).log_likelihood_
        for parallel in ("blocks", "none")
    )
    assert fast == approx(exact, rel=0.02)


@pytest.mark.parametrize("parallel", SCHEMES[:3])
def test_one_shard_is_the_exact_chain(planted, parallel):
    one = LDA(5, n_iter=5, parallel=parallel, n_shards=1).fit(planted.counts)
    exact = LDA(5, n_iter=5, parallel="none").fit(planted.counts)
    assert np.array_equal(one.assignments_, exact.assignments_)


@pytest.mark.parametrize("n_topics", [5, 300])
@pytest.mark.parametrize("parallel", ["blocks", "merge"])
def test_continued_training_equals_one_long_run(planted, n_topics, parallel):
    whole = LDA(n_topics, n_iter=12, parallel=parallel, n_jobs=1).fit(planted.counts)
    parts = LDA(n_topics, n_iter=6, parallel=parallel, n_jobs=3, warm_start=True)
    parts.fit(planted.counts).fit(planted.counts)
    assert parts.n_iter_ == 12
    assert np.array_equal(parts.assignments_, whole.assignments_)


def test_continued_training_takes_new_rows_but_not_other_ones(planted):
    model = LDA(5, n_iter=50, warm_start=True).fit(planted.counts[:600]).fit(planted.counts)
    assert planted.error(model.components_) < 0.08
    with pytest.raises(InputError, match="800 rows of the last fit"):
        model.fit(planted.counts[:10])
    assert model.n_iter_ == 100


def test_training_stops_on_convergence(planted):
    model = LDA(5, tol=1e-3).fit(planted.counts)
    assert 50 < model.n_iter_ < 300
    assert planted.error(model.components_) < 0.08


@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_priors_move_toward_the_planted_ones(planted, method):
    model = LDA(5, method=method, alpha=0.5, eta=0.5, optimize_priors=True, n_iter=200, tol=0)
    model.fit(planted.counts)
    assert model.alpha_ == approx(0.1, abs=0.03)
    assert model.eta_ == approx(0.05, abs=0.03)


@pytest.mark.parametrize("n_topics", [5, 300])
def test_a_chain_adopts_and_reports_the_counts_of_other_shards(planted, n_topics):
    counts, alpha = to_csr(planted.counts, np.uint32), np.full(n_topics, 0.1)
    sampler = Sampler(counts, Plan(n_topics), alpha, 0.01, Run())
    others = np.random.default_rng(0).poisson(0.5, (200, n_topics))
    own = sampler.word_counts().toarray()
    before = (own + others).astype(np.int32).ravel()
    sampler.chain.adopt(before)
    sampler.sweep(2)
    changes = np.zeros_like(before)
    sampler.chain.add_changes(before, changes)
    plan = Plan(n_topics, assignments=sampler.chain.assignments())
    now = Sampler(counts, plan, alpha, 0.01, Run()).word_counts().toarray()
    assert changes.any()
    assert np.array_equal(changes, (now - own).ravel())


def test_the_distributions_of_a_known_state(tiny):
    sampler, model = worked_example(tiny), LDA(2, alpha=0.5, eta=0.1, n_iter=1).fit(tiny)
    model.word_counts_, model.document_counts_ = sampler.word_counts(), sampler.document_counts()
    assert model.components_[0] == approx([0.720930, 0.255814, 0.023256], abs=1e-6)
    assert model.document_topics_[0] == approx([0.875, 0.125])


def test_shards_are_matched_before_they_are_merged():
    models = []
    for table in ([[8, 2, 0], [0, 3, 7]], [[1, 2, 6], [9, 1, 1]]):
        models.append(LDA(2, n_iter=1).fit(table))
        models[-1].word_counts_ = csr_array(np.transpose(table))
    assert merge_models(models).word_counts_.T.toarray().tolist() == [[17, 3, 1], [1, 5, 13]]


def test_models_trained_apart_merge_and_train_on(planted):
    halves = planted.counts[:400], planted.counts[400:]
    models = [LDA(5, n_iter=100, random_state=at).fit(half) for at, half in enumerate(halves)]
    merged = merge_models(models)
    assert planted.error(merged.components_) < 0.08
    merged.set_params(warm_start=True, n_iter=1).fit(planted.counts)
    assert planted.error(merged.components_) < 0.08
