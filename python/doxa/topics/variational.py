"""LDA by variational EM, in its smoothed form (Blei, Ng & Jordan 2003)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln, polygamma
from sklearn.preprocessing import normalize

from doxa._base.arrays import Csr, Floats, row_sums, to_csr
from doxa._base.run import Run
from doxa.metrics.mixture import Settling, expect, fold_in
from doxa.topics.checks import MAX_PRIOR, MIN_PRIOR

_E_STEP = Settling(variational=True, tolerance=2e-3, max_rounds=100)
_NEWTON_STEPS = 20
_STARTING_DOCUMENTS = 2000


class Round(NamedTuple):
    """Expected tokens by topic after one round, and the documents' part of the bound."""

    documents: NDArray[np.float32]
    words: NDArray[np.float32]
    bound: float
    # The mean over documents of E[ln theta], which is all that alpha's update needs.
    mean_log_shares: Floats


class Fit(NamedTuple):
    """Where EM ended. ``history`` has rows of a round's number and its bound per token."""

    last: Round
    alpha: Floats
    eta: float
    history: Floats


def starting_words(counts: Csr, n_topics: int, seeds: NDArray[Any] | float, seed: int) -> Floats:
    """Nearly equal topics, each tilted by its seed words, or else by one document.

    The documents are unlike each other. From noise alone, EM often merges two topics for good.
    """
    from sklearn.cluster import kmeans_plusplus  # Slow to import, and Gibbs never needs it.

    random = np.random.default_rng(seed)
    words = random.gamma(100, 0.01, (counts.n_columns, n_topics)) + seeds
    if not np.any(seeds):
        rows = random.permutation(np.flatnonzero(_row_sums(counts)))
        sample = counts.to_scipy()[rows[: max(_STARTING_DOCUMENTS, n_topics)]]
        points, n_tilted = normalize(sample.sqrt()), min(n_topics, sample.shape[0])
        _, picked = kmeans_plusplus(points, n_tilted, random_state=seed, n_local_trials=8)
        words[:, :n_tilted] += sample[picked].toarray().T
    return words


def train(
    counts: Csr,
    words: NDArray[Any],
    alpha: Floats,
    eta: float,
    *,
    seeds: NDArray[Any] | float,
    n_iter: int,
    tol: float,
    optimize_priors: bool,
    run: Run,
) -> Fit:
    """Run EM from words-by-topics counts. ``seeds`` are pseudo-counts on top of ``eta``."""
    by_word = to_csr(counts.to_scipy().T, np.float32)
    n_tokens = counts.values.sum(dtype=np.float64)
    bounds: list[float] = []
    while True:
        masses = np.add(words, eta, dtype=np.float64)
        log_topics = digamma(masses) - digamma(masses.sum(axis=0))
        last = em_round(counts, by_word, log_topics, alpha, _E_STEP, Run(run.threads))
        divergence = _divergence(masses.T, log_topics.T, np.transpose(seeds + eta))
        bounds.append((last.bound - divergence) / n_tokens)
        words = last.words + seeds
        if optimize_priors:
            alpha = newton_alpha(alpha, last.mean_log_shares, _NEWTON_STEPS)
            eta = _newton_eta(eta, words)
        run.report(len(bounds) / n_iter)
        settled = len(bounds) > 2 and abs(bounds[-1] - bounds[-2]) < tol * abs(bounds[-1])
        if settled or len(bounds) == n_iter:
            history = np.column_stack([np.arange(len(bounds)) + 1, bounds])
            return Fit(last._replace(words=words), alpha, eta, history)


def em_round(
    counts: Csr, by_word: Csr, log_topics: Floats, alpha: Floats, settling: Settling, run: Run
) -> Round:
    """Settle every document from scratch, then count each word's tokens by topic."""
    word_weights = peaked(log_topics)
    documents = fold_in(counts, word_weights, alpha, settling, run)
    gamma = documents + alpha
    log_shares = digamma(gamma) - digamma(gamma.sum(axis=1, keepdims=True))
    words, of_tokens = expect(by_word, word_weights, peaked(log_shares), run)
    # Give back what `peaked` took out of both sides' weights.
    of_tokens += log_topics.max(axis=1) @ _row_sums(by_word)
    of_tokens += log_shares.max(axis=1) @ _row_sums(counts)
    bound = of_tokens - _divergence(gamma, log_shares, alpha)
    return Round(documents, words, bound, log_shares.mean(axis=0))


def peaked(logs: Floats) -> Floats:
    """Weights from their logs, scaled so that each row peaks at 1 and none underflows whole."""
    weights: Floats = logs - logs.max(axis=1, keepdims=True)
    return np.exp(weights, out=weights)


def newton_alpha(alpha: Floats, mean_log_shares: Floats, steps: int) -> Floats:
    """Newton steps on the bound. Its Hessian is a diagonal plus a constant: each is O(topics)."""
    for _ in range(steps if len(alpha) > 1 else 0):
        gradient = digamma(alpha.sum()) - digamma(alpha) + mean_log_shares
        diagonal, constant = -polygamma(1, alpha), polygamma(1, alpha.sum())
        shift = (gradient / diagonal).sum() / (1 / constant + (1 / diagonal).sum())
        step = (gradient - shift) / diagonal
        while (step >= alpha).any():
            step /= 2
        alpha = np.clip(alpha - step, MIN_PRIOR, MAX_PRIOR)
    return alpha


def _newton_eta(eta: float, words: NDArray[Any]) -> float:
    """The same steps for a prior that all words share."""
    n_words, masses = len(words), np.add(words, eta, dtype=np.float64)
    mean_log = digamma(masses).mean() - digamma(masses.sum(axis=0)).mean()
    for _ in range(_NEWTON_STEPS if n_words > 1 else 0):
        gradient = digamma(n_words * eta) - digamma(eta) + mean_log
        step = gradient / (n_words * polygamma(1, n_words * eta) - polygamma(1, eta))
        eta = float(np.clip(max(eta - step, eta / 2), MIN_PRIOR, MAX_PRIOR))
    return eta


def _divergence(posterior: Floats, expected_logs: Floats, prior: Any) -> float:
    """The sum over rows of KL(Dirichlet(posterior) || Dirichlet(prior))."""
    priors = np.broadcast_to(prior, posterior.shape)
    repeats = posterior.size / np.size(prior)
    of_posterior = gammaln(posterior.sum(axis=1)).sum() - gammaln(posterior).sum()
    of_prior = gammaln(priors.sum(axis=1)).sum() - repeats * gammaln(prior).sum()
    return float(of_posterior - of_prior + np.einsum("ij,ij->", posterior - priors, expected_logs))


def _row_sums(counts: Csr) -> Floats:
    return row_sums(counts.columns.bounds, counts.values)
