"""Clustering from raw text."""

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline

from doxa import ClusterVectorizer, KMeans, RepeatedBisection, Vectorizer
from doxa.cluster import TooFewPointsError
from doxa.metrics import cluster_f1


def test_the_weights_follow_their_formula():
    texts = ["fan fan fan lens", "the lens", "zoom"]
    vectorizer = ClusterVectorizer()
    vectors = vectorizer.fit_transform(texts).toarray()
    fan, lens = 0.1 * (1 + np.log(3)) * np.log(4) ** 1.5 * np.sqrt(3), np.log(2) ** 1.5
    assert vectorizer.get_feature_names_out().tolist() == ["fan", "lens", "zoom"]
    assert vectors[0] == pytest.approx(np.array([fan, lens, 0]) / np.hypot(fan, lens))
    assert vectorizer.transform([*texts, "new"]).toarray().tolist() == [*vectors.tolist(), [0] * 3]


@pytest.mark.parametrize("kind", [KMeans, RepeatedBisection])
def test_three_distinct_texts_make_three_clusters_and_not_five(kind):
    texts = ["fast shipping"] * 50 + ["tiny font", "loud fan"]
    labels = make_pipeline(ClusterVectorizer(), kind(3)).fit_predict(texts)
    assert (set(labels[:50]), set(labels[50:])) == ({0}, {1, 2})
    with pytest.raises(TooFewPointsError, match="only 3 distinct"):
        make_pipeline(ClusterVectorizer(), kind(5)).fit(texts)


def test_newsgroups(column):
    vectorizer = Vectorizer(weighting="tfidf", sublinear_tf=True, stop_words="auto", min_df=5)
    X, truth = (
        vectorizer.fit_transform(column("en-newsgroups")),
        column("en-newsgroups", "category"),
    )
    assert normalized_mutual_info_score(truth, KMeans(20).fit_predict(X)) > 0.62
    assert normalized_mutual_info_score(truth, RepeatedBisection(20).fit_predict(X)) > 0.56


def test_chinese_news(column):
    X, truth = ClusterVectorizer().fit_transform(column("zh-news")), column("zh-news", "category")
    for kind in (KMeans, RepeatedBisection):
        found = [kind(10, random_state=seed).fit_predict(X) for seed in range(3)]
        assert np.mean([cluster_f1(truth, labels) for labels in found]) > 0.7
