"""What whole reviews are about: their topics and their clusters."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from doxa._base.arrays import Bounds, Floats, Matrix
from doxa.analysis.settings import Settings
from doxa.cluster import RepeatedBisection, describe_clusters
from doxa.cluster.bisection import Branch
from doxa.features.units import content_words
from doxa.features.vectorizer import Vectorizer
from doxa.report.contents import RELEVANCE, Tree
from doxa.text.tokens import Tokens
from doxa.topics import LDA

_MOST_GROUPS = 20
_MOST_TERMS = 30_000
_SWEEPS = 200
# A word in as many reviews as six topics hold, such as "film", would head them all.
_TOPICS_SHARING_A_WORD = 6
_WORDS_IN_A_QUOTE = 6


@dataclass
class Subjects:
    """A topic model and a tree of clusters, over one vocabulary."""

    vectorizer: Vectorizer
    #: The vectorizer's columns that the topics are over.
    topic_columns: Bounds
    topics: LDA
    clusters: RepeatedBisection
    cluster_terms: list[list[str]]

    @classmethod
    def learn(cls, tokens: Tokens, settings: Settings, threads: int) -> Self | None:
        """None if the texts have no words to go by."""
        words = content_words(tokens)
        if not len(words.ids):
            return None
        vectorizer = Vectorizer(
            min_df=_least_documents(words),
            max_features=_MOST_TERMS,
            reduce="lemma",
            n_jobs=threads,
        )
        counts = vectorizer.fit_transform(words)
        usual = usual_count(int(np.count_nonzero(np.diff(counts.indptr))))
        n_topics = settings.n_topics or usual
        columns = _telling_columns(counts, n_topics)
        topics = LDA(
            n_topics,
            n_iter=_SWEEPS,
            optimize_priors=True,
            n_jobs=threads,
            random_state=settings.seed,
        )
        topics.fit(counts[:, columns])
        weights = _tfidf(counts, vectorizer)
        # With beta, the count is an upper limit, so a few repeated texts make fewer clusters.
        beta = None if settings.n_clusters else 1e-6
        clusters = RepeatedBisection(
            settings.n_clusters or usual, beta=beta, n_jobs=threads, random_state=settings.seed
        )
        names = vectorizer.get_feature_names_out().tolist()
        described = describe_clusters(weights, clusters.fit(weights).labels_, names)
        terms = [list(cluster.terms) for cluster in described]
        return cls(vectorizer, columns, topics, clusters, terms)

    def label(self, tokens: Tokens, threads: int) -> pd.DataFrame:
        """Each text's topic and cluster, or -1 if it has no known word, and how well each fits."""
        # Threads are for this call to choose, not the run that fitted the models.
        vectorizer, lda, bisection = (
            copy(model).set_params(n_jobs=threads, progress=False)
            for model in (self.vectorizer, self.topics, self.clusters)
        )
        counts = vectorizer.transform(content_words(tokens))
        weights, has_words = _tfidf(counts, vectorizer), np.diff(counts.indptr) > 0
        shares = lda.transform(counts[:, self.topic_columns])
        nearness = 1 - bisection.transform(weights)
        topics, clusters = shares.argmax(axis=1), nearness.argmax(axis=1)
        # A large share is not enough for a good quote: it must use the topic's leading words too.
        likeness = shares * (weights[:, self.topic_columns] @ normalize(lda.components_).T)
        quotable = _quotability(counts)
        return pd.DataFrame(
            {
                "topic": np.where(has_words, topics, -1),
                "cluster": np.where(has_words, clusters, -1),
                "topic_fit": quotable * likeness[np.arange(len(topics)), topics],
                "cluster_fit": quotable * nearness.max(axis=1),
            }
        )

    @property
    def topic_vocabulary(self) -> list[str]:
        """The word of each column of the topic model."""
        return self.vectorizer.feature_names(self.topic_columns)

    def topic_terms(self) -> list[list[str]]:
        """Each topic's most telling words."""
        return self.topics.top_words(self.topic_vocabulary, relevance=RELEVANCE)

    def ranked_terms(self) -> list[list[tuple[str, float, float]]]:
        """The words that lead each topic at some relevance, with their log share and log lift."""
        shares = self.topics.components_
        overall = self.topics.word_counts_.sum(axis=1) / self.topics.word_counts_.sum()
        leaders = [self.topics.top_columns(relevance=weight) for weight in np.linspace(0, 1, 11)]
        ranked = []
        for topic, lists in enumerate(zip(*leaders, strict=True)):
            columns = np.unique(np.concatenate(lists))
            own = shares[topic, columns]
            logs = np.log([own, own / overall[columns]]).round(3).tolist()
            words = self.vectorizer.feature_names(self.topic_columns[columns])
            ranked.append(list(zip(words, *logs, strict=True)))
        return ranked

    def tree(self) -> Tree:
        """The clusters as nested pairs."""

        def nest(branch: Branch) -> Tree:
            return tuple(map(nest, branch.children)) or branch.clusters[0]

        return nest(self.clusters.tree())


def _least_documents(words: Tokens) -> int:
    """Rare words are noise in a large corpus, and all there is in a small one."""
    wanted = 1 if len(words) < 200 else 2 if len(words) < 5000 else 5
    # Texts that share no word, such as a column of codes, must still leave a vocabulary.
    holders = np.unique(words.rows[words.ids == np.bincount(words.ids).argmax()])
    return min(wanted, len(holders))


def _telling_columns(counts: Matrix, n_topics: int) -> Bounds:
    """All but the words that are everywhere, unless the reviews are made of little else."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    is_common = holders * n_topics > _TOPICS_SHARING_A_WORD * counts.shape[0]
    if holders[is_common].sum() > holders.sum() / 3:
        return np.arange(len(holders))
    return np.flatnonzero(~is_common)


def usual_count(n_texts: int) -> int:
    """As many as a reader can take in, and the texts can support.

    >>> [usual_count(n) for n in (1, 3, 30, 400, 3000, 50_000)]
    [1, 1, 2, 6, 11, 20]
    """
    return min(round(0.75 * n_texts ** (1 / 3)), _MOST_GROUPS)


def _quotability(counts: Matrix) -> Floats:
    """Nearest to a centre is "good good good". A quote needs several words, and few repeats."""
    distinct = np.diff(counts.indptr)
    variety = distinct / np.maximum(counts.sum(axis=1), 1)
    return np.asarray(variety**2 * np.minimum(distinct / _WORDS_IN_A_QUOTE, 1))


def _tfidf(counts: Matrix, vectorizer: Vectorizer) -> Matrix:
    transformer = TfidfTransformer(sublinear_tf=True)
    transformer.idf_ = vectorizer.idf_
    weights: Matrix = transformer.transform(counts)
    return weights
