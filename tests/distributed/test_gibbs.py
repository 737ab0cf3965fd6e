import numpy as np
import pytest

import doxa
from doxa import LDA, InputError, Vectorizer
from doxa._base.arrays import to_csr
from doxa._base.run import Run
from doxa.distributed import ClusterError, Shards, fit, gibbs, hosts
from doxa.distributed.gibbs import ClusterSampler
from doxa.topics.gibbs import Plan, Sampler
from tests.distributed.faults import after_call, interrupt, kill_a_worker

pytestmark = pytest.mark.usefixtures("client")


def model(**options):
    return LDA(6, **{"n_iter": 70, "optimize_priors": True} | options)


@pytest.fixture(scope="module")
def undisturbed(cluster, planted, split):
    return fit(model(), split(planted, 4))


def assert_same_model(ours, theirs):
    assert (ours.word_counts_ != theirs.word_counts_).nnz == 0
    np.testing.assert_array_equal(ours.history_, theirs.history_)
    np.testing.assert_array_equal(ours.alpha_, theirs.alpha_)


@pytest.fixture(scope="module")
def news(column):
    counts = Vectorizer(stop_words="auto", min_df=5).fit_transform(column("en-reuters")[:4000])
    return counts, LDA(10, n_iter=200, n_jobs=1).fit(counts).log_likelihood_


@pytest.mark.parametrize("n_shards", [2, 32])
def test_the_likelihood_is_within_one_percent_of_one_machine(news, split, n_shards):
    counts, local = news
    fitted = fit(LDA(10, n_iter=200), split(counts, n_shards))
    assert fitted.log_likelihood_ == pytest.approx(local, rel=0.01)
    np.testing.assert_array_equal(fitted.word_counts_.sum(axis=1), counts.sum(axis=0))


def test_the_counts_and_likelihood_are_those_of_the_saved_assignments(planted, split, tmp_path):
    fitted = fit(model(n_iter=15), split(planted, 3), checkpoint=tmp_path)
    topics = np.concatenate([np.load(path) for path in sorted(tmp_path.glob("sweep-*"))])
    whole = Sampler(
        to_csr(planted, np.uint32), Plan(6, assignments=topics), fitted.alpha_, fitted.eta_, Run()
    )
    assert (whole.word_counts() != fitted.word_counts_).nnz == 0
    assert whole.assess() == pytest.approx(fitted.log_likelihood_, rel=1e-12)


def test_the_result_is_an_ordinary_model(undisturbed, planted, split, tmp_path):
    doxa.save(undisturbed, tmp_path / "lda")
    shares = split(planted, 3).map(undisturbed.transform).gather()
    np.testing.assert_array_equal(shares, doxa.load(tmp_path / "lda").transform(planted))
    assert len(undisturbed.top_words(map(str, range(300)))) == 6
    assert undisturbed.labels_.shape == (0,)
    with pytest.raises(InputError, match="holds no training documents"):
        undisturbed.representative_documents()


def test_neither_workers_nor_the_tree_of_sums_change_the_result(
    undisturbed, planted, split, monkeypatch
):
    monkeypatch.setattr(gibbs, "_MOST_PEERS", 1)
    assert_same_model(fit(model(n_shards=4), split(planted, 12)), undisturbed)


def test_a_shard_can_be_cut(undisturbed, planted, split):
    fitted = fit(model(n_shards=4, n_iter=10), split(planted, 2))
    np.testing.assert_array_equal(fitted.history_, undisturbed.history_[:1])


@pytest.mark.parametrize("checkpoints", [False, True])
def test_a_killed_worker_changes_nothing(
    client, undisturbed, planted, split, tmp_path, monkeypatch, checkpoints
):
    calls = after_call(monkeypatch, ClusterSampler, "sweep", 4, lambda: kill_a_worker(client))
    options = {"checkpoint": tmp_path, "checkpoint_seconds": 0} if checkpoints else {}
    assert_same_model(fit(model(), split(planted, 4), **options), undisturbed)
    # Seven calls suffice if nothing is lost. A checkpoint spares all but the one that was.
    assert (len(calls) == 8) if checkpoints else (len(calls) >= 11)


@pytest.mark.parametrize("n_topics", [6, 400], ids=["dense", "sparse"])
def test_an_interrupted_fit_resumes(client, planted, split, tmp_path, monkeypatch, n_topics):
    def run(**options):
        return fit(LDA(n_topics, n_iter=30), split(planted, 2), **options)

    calls = after_call(monkeypatch, ClusterSampler, "sweep", 3, interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=tmp_path, checkpoint_seconds=0)
    resumed = run(checkpoint=tmp_path)
    assert len(calls) == 4
    assert len(list(tmp_path.glob("sweep-*"))) == 2
    assert_same_model(resumed, run())
    assert not any(client.run(lambda: len(hosts._HOSTS)).values())


def test_a_checkpoint_serves_only_its_own_fit(planted, split, tmp_path):
    fit(model(n_iter=10), split(planted, 2), checkpoint=tmp_path)
    assert fit(model(n_iter=20), split(planted, 2), checkpoint=tmp_path).n_iter_ == 20
    for other, counts in [(model(eta=0.5), planted), (model(), planted * 2)]:
        with pytest.raises(InputError, match="checkpoint of other data"):
            fit(other, split(counts, 2), checkpoint=tmp_path)
    with pytest.raises(InputError, match="past n_iter"):
        fit(model(n_iter=10), split(planted, 2), checkpoint=tmp_path)
    (tmp_path / "sweep-20-shard-1.npy").write_bytes(b"")
    with pytest.raises(InputError, match="missing or damaged"):
        fit(model(), split(planted, 2), checkpoint=tmp_path)


def test_a_fit_gives_up_if_it_never_gets_further(planted, split, monkeypatch):
    def lose(_):
        raise hosts.HostLostError

    monkeypatch.setattr(ClusterSampler, "open", lose)
    with pytest.raises(ClusterError, match="6 times in a row"):
        fit(model(), split(planted, 2))


@pytest.mark.parametrize(
    ("options", "parts", "message"),
    [
        ({"method": "variational"}, [[[1]]], "not available on a cluster"),
        ({}, [[[0.5, 1]]], "needs whole counts"),
        ({}, [[[1, 2]], [[1]]], "the same columns"),
        ({}, [[[0, 0]]], "hold no words"),
        ({}, [["a text"]], "got texts"),
    ],
)
def test_misuse_gets_a_sentence(options, parts, message):
    with pytest.raises(InputError, match=message):
        fit(model(**options), Shards.of(parts))
