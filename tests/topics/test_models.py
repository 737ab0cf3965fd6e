"""What holds for every topic model."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.sparse import csr_array, eye_array
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from doxa import LDA, LSA, PLSA, InputError, LabeledLDA, Vectorizer, save

MIXTURES = [LDA(5, n_iter=40), LDA(5, method="variational", n_iter=30), PLSA(5, n_iter=40)]
WORDS = [f"w{at}" for at in range(200)]


@pytest.fixture(params=MIXTURES, ids=["gibbs", "variational", "plsa"])
def mixture(request):
    return clone(request.param)


@pytest.fixture(params=[*MIXTURES, LSA(5)], ids=["gibbs", "variational", "plsa", "lsa"])
def model(request):
    return clone(request.param)


def test_threads_and_repeats_change_nothing(mixture, planted):
    fits = [clone(mixture).set_params(n_jobs=n, random_state=7) for n in (1, 1, 2, 8)]
    first, *others = (fit.fit_transform(planted.counts) for fit in fits)
    assert all(np.array_equal(first, other) for other in others)


def test_inference_ignores_the_batch_and_leaves_the_model_alone(model, planted, tmp_path):
    save(model.fit(planted.counts), tmp_path / "before")
    order = np.random.default_rng(0).permutation(100)
    alone = np.vstack([model.transform(planted.counts[[row]]) for row in order])
    assert np.array_equal(model.transform(planted.counts[order]), alone)
    save(model, tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()


def test_inference_follows_a_new_fit(mixture, planted):
    mixture.set_params(n_iter=3).fit(planted.counts[:400]).transform(planted.counts[:5])
    refitted, fresh = (own.fit(planted.counts[400:]) for own in (mixture, clone(mixture)))
    assert np.array_equal(*(own.transform(planted.counts[:5]) for own in (refitted, fresh)))


def test_emptied_reviews_get_no_topic(mixture):
    texts = ["bright screen", "", "the of and", "!!!", "weak battery"]
    counts = Vectorizer(stop_words="auto").fit_transform(texts)
    mixture.set_params(n_topics=2).fit(counts)
    for labels in (mixture.labels_, mixture.main_topics(counts)):
        assert (labels < 0).tolist() == [False, True, True, True, False]
    assert mixture.transform(counts)[1:4] == approx(0.5)
    assert {*np.concatenate(mixture.representative_documents(5))} == {0, 4}


def test_a_short_review_has_a_share_of_every_topic(mixture, planted):
    mixture.set_params(n_topics=150, n_iter=3).fit(planted.counts)
    [shares] = mixture.transform(np.eye(200)[np.argsort(planted.topics[0])[-3:]].sum(axis=0)[None])
    assert shares.shape == (150,)
    assert shares.min() >= 0
    assert shares.sum() == approx(1)


def test_reading_a_fitted_model(mixture, planted):
    mixture.fit(planted.counts)
    origin = (mixture.components_ @ planted.topics.T).argmax(axis=1)
    assert [words[0] for words in mixture.top_words(WORDS)] == [
        WORDS[at] for at in mixture.components_.argmax(axis=1)
    ]
    for topic, rows in zip(origin, mixture.representative_documents(3), strict=True):
        assert planted.shares[rows, topic].min() > 0.8
    rows, cosines = mixture.similar_documents(planted.counts[:20], 3)
    assert np.abs(planted.shares[rows[:, 0]] - planted.shares[:20]).sum(axis=1).mean() < 0.3
    assert (np.diff(cosines) <= 0).all()


def test_relevance_ranks_by_its_definition(planted):
    model = LDA(5, n_iter=20).fit(planted.counts)
    seen = np.flatnonzero(totals := planted.counts.sum(axis=0))
    topics = model.components_[:, seen]
    scores = 0.6 * np.log(topics) + 0.4 * np.log(topics / totals[seen])
    assert np.array_equal(model.top_columns(5, relevance=0.6), seen[np.argsort(-scores)[:, :5]])


def test_data_meets_the_conditions_of_pyldavis(model, planted):
    data = model.fit(planted.counts).pyldavis_data(WORDS)
    assert data["topic_term_dists"].shape == (5, len(data["vocab"])) == (5, 200)
    assert data["doc_topic_dists"].shape == (len(data["doc_lengths"]), 5)
    assert data["term_frequency"] == approx(planted.counts.sum(axis=0), rel=1e-4)
    for name in ("topic_term_dists", "doc_topic_dists"):
        assert data[name].sum(axis=1) == approx(1)


@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_seed_words_put_the_topics_in_order(planted, method):
    own = planted.topics * (planted.topics > 0.9 * planted.topics.sum(axis=0))
    seeds = [[WORDS[at] for at in np.argsort(-topic)[:2]] for topic in own]
    model = LDA(5, method=method, n_iter=60, seed_words=seeds).fit(planted.counts, vocabulary=WORDS)
    assert (model.components_ @ planted.topics.T).argmax(axis=1).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("n_topics", [3, 8])
def test_the_chosen_number_of_topics_is_near_the_planted_one(plant, n_topics):
    model = LDA("auto", n_iter=10).fit(plant(n_topics, 400, n_words=500).counts)
    assert model.n_topics_ == approx(n_topics, rel=0.15)


def test_choosing_copes_with_next_to_no_text():
    model = LDA("auto").fit([[1, 0], [0, 0], [0, 1]])
    assert np.isfinite(list(model.n_topics_scores_.values())).all()


def test_a_grid_search_prefers_enough_topics(planted):
    search = GridSearchCV(LDA(n_iter=30), {"n_topics": [2, 5]}, cv=2).fit(planted.counts)
    assert search.best_params_ == {"n_topics": 5}


@pytest.mark.parametrize(
    ("counts", "complaint"),
    [
        (np.full((6, 6), np.nan), "NaN"),
        (np.full((6, 6), np.inf), "infinity"),
        (np.zeros((6, 6)), "no words"),
        (np.zeros((6, 0)), "0 feature"),
        (np.ones((3, 6)), "n_samples=3, got 5"),
        (["good phone"] * 6, "Vectorizer"),
    ],
)
def test_bad_matrices_are_refused(model, counts, complaint):
    with pytest.raises(InputError, match=complaint):
        model.fit(counts)


def test_negative_counts_are_refused(mixture):
    with pytest.raises(InputError, match=r"Negative .* got -1"):
        mixture.fit(-np.eye(6))


def test_another_vocabulary_is_refused(model):
    model.fit(np.eye(6))
    with pytest.raises(InputError, match=r"7 features.*expecting 6"):
        model.transform(np.eye(7))
    with pytest.raises(InputError, match="200 words, but there are 6"):
        model.top_words(WORDS)


def test_a_model_too_large_for_memory_is_refused(model):
    with pytest.raises(InputError, match="60,000 topics"):
        model.set_params(n_topics=60_000).fit(csr_array(eye_array(60_000, 50_000_000)))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"n_topics": 0}, "n_topics"),
        ({"n_topics": "many"}, "n_topics"),
        ({"method": "online"}, "method"),
        ({"alpha": 0}, "alpha"),
        ({"alpha": [1, 2, 3]}, "alpha"),
        ({"eta": np.nan}, "eta"),
        ({"n_iter": 0}, "n_iter"),
        ({"parallel": "yes"}, "parallel"),
        ({"parallel": "none", "n_shards": 4}, "one shard"),
        ({"seed_words": [["a"]]}, "vocabulary="),
        ({"seed_words": {2: [0]}}, "topic 2"),
        ({"seed_words": ["ab"]}, "list of words"),
    ],
)
def test_bad_parameters_are_refused(tiny, options, complaint):
    with pytest.raises(InputError, match=complaint):
        LDA(2).set_params(**options).fit(tiny)


def test_sampling_refuses_weights(tiny):
    with pytest.raises(InputError, match=r"whole counts, got 0\.5"):
        LDA(2).fit(tiny / 2)


@pytest.mark.parametrize("n_topics", [3, 300])
@pytest.mark.parametrize("prior", [1e-8, 1e6])
def test_the_extreme_priors_give_finite_results(plant, prior, n_topics):
    counts = plant(length=1, n_documents=5000).counts
    model = LDA(n_topics, alpha=prior, eta=prior, n_iter=3).fit(counts)
    assert np.isfinite(model.log_likelihood_)
    assert np.isfinite(model.transform(counts[:50])).all()
    assert model.word_counts_.sum() == 5000


class Rounding:
    """scikit-learn's checks feed fractions, which a sampler refuses, so these round them up."""

    def fit(self, X, y=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("doxa.topics.checks.whole_counts", self.round_up)
            return super().fit(X, y)

    @staticmethod
    def round_up(counts):
        return counts._replace(values=np.ceil(counts.values).astype(np.uint32))


class RoundingLDA(Rounding, LDA):
    pass


class RoundingLabeledLDA(Rounding, LabeledLDA):
    pass


RAGGED = dict.fromkeys(
    [
        "check_estimator_sparse_array",
        "check_estimator_sparse_matrix",
        "check_methods_sample_order_invariance",
        "check_methods_subset_invariance",
    ],
    "predict gives a list of labels for each document, where the check needs an array",
)


@parametrize_with_checks(
    [
        RoundingLDA(2, n_iter=5),
        RoundingLabeledLDA(n_iter=5),
        LDA(2, method="variational", n_iter=5),
        PLSA(2, n_iter=5),
        LSA(2),
    ],
    expected_failed_checks=lambda model: RAGGED if isinstance(model, LabeledLDA) else {},
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
