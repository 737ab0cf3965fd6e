"""One small fit of each model, on the bundled made-up reviews. Each returns what users see."""

from functools import cache

import numpy as np
import pandas as pd

import doxa
from doxa.cli.demo import SAMPLE


@cache
def reviews():
    """Pairs of reviews, enough of them for kernels to cut into several pieces."""
    sample = pd.read_csv(SAMPLE).dropna(subset="review")
    first, second = np.random.default_rng(0).integers(len(sample), size=(2, 2000))
    texts = sample["review"].to_numpy(object)
    return list(texts[first] + " " + texts[second]), sample["product"].to_numpy(str)[first].tolist()


def matrix(n_jobs, **options):
    return doxa.Vectorizer(stop_words="auto", n_jobs=n_jobs, **options).fit_transform(texts())


def texts():
    return reviews()[0]


def topics(model, *labels):
    counts = matrix(model.n_jobs)
    model.set_params(random_state=7).fit(counts, *labels)
    return np.append(model.components_, model.transform(counts))


def clusters(model):
    return model.set_params(random_state=7).fit(matrix(model.n_jobs, weighting="tfidf")).labels_


def analysis(n_jobs):
    result = doxa.analyze(SAMPLE, n_jobs=n_jobs, random_state=7)
    return result.rows.to_csv() + result.mentions.to_csv()


JOBS = {
    "vectorizer": lambda n: matrix(n, ngram_range=(1, 2)).toarray(),
    "gibbs": lambda n: topics(doxa.LDA(6, n_iter=30, n_jobs=n)),
    "gibbs-many": lambda n: topics(doxa.LDA(300, n_iter=10, n_jobs=n)),
    "gibbs-merge": lambda n: topics(doxa.LDA(6, n_iter=30, parallel="merge", n_jobs=n)),
    "variational": lambda n: topics(doxa.LDA(6, method="variational", n_iter=10, n_jobs=n)),
    "labeled": lambda n: topics(doxa.LabeledLDA(n_jobs=n), [[y, "all"] for y in reviews()[1]]),
    "plsa": lambda n: topics(doxa.PLSA(6, n_jobs=n)),
    "kmeans": lambda n: clusters(doxa.KMeans(6, n_jobs=n)),
    "bisection": lambda n: clusters(doxa.RepeatedBisection(6, n_jobs=n)),
    "classifier": lambda n: (
        doxa.TextClassifier(random_state=7, n_jobs=n).fit(*reviews()).predict_proba(texts())
    ),
    "lexicon": lambda n: list(doxa.induce_lexicon(texts(), n_jobs=n).values()),
    "sentiment": lambda n: doxa.SentimentAnalyzer(n_jobs=n).fit(texts()).decision_function(texts()),
    "analysis": analysis,
}


def run(name, n_jobs):
    return JOBS[name](n_jobs)
