"""Measures of sentiment, which the benchmarks and the tests share."""

from collections.abc import Mapping

import numpy as np
from sklearn.metrics import roc_auc_score

from benches.corpora import gold_lexicon
from doxa.sentiment.cues import listed
from doxa.sentiment.induction.words import term_counts
from doxa.text.lexicon import spell
from doxa.text.tokens import Tokens

_FEWEST_USES = 10


def balanced_accuracy(scores: np.ndarray, labels: np.ndarray) -> float:
    """In percent, by the sign of the scores. Zero counts as negative; neutral texts are skipped."""
    return 50 * (np.mean(scores[labels == "pos"] > 0) + np.mean(scores[labels == "neg"] <= 0))


def skewed(labels: np.ndarray, positive: float, most: int = 5000) -> np.ndarray:
    """The rows of a random sample with this share of positive texts."""
    rng = np.random.default_rng(0)
    good, bad = (rng.permutation(np.flatnonzero(labels == label)) for label in ("pos", "neg"))
    size = min(most, len(good) / positive, len(bad) / (1 - positive))
    return np.sort(np.append(good[: int(size * positive)], bad[: int(size * (1 - positive))]))


def seeds_of(corpus: str) -> tuple[list[str], list[str]]:
    """Ten positive and ten negative words of a corpus's language."""
    return listed("seeds_positive", corpus[:2]), listed("seeds_negative", corpus[:2])


def lexicon_auc(lexicon: Mapping[str, float], tokens: Tokens, corpus: str) -> float:
    """In percent, over the corpus's common words in a gold lexicon, less the seeds."""
    gold = {spell(word): score > 0 for word, score in gold_lexicon(corpus[:2]).items() if score}
    counts, (positive, negative) = term_counts(tokens), seeds_of(corpus)
    words = [word for word in gold.keys() - {*positive, *negative} if counts[word] >= _FEWEST_USES]
    return 100 * roc_auc_score([gold[w] for w in words], [lexicon.get(w, 0) for w in words])
