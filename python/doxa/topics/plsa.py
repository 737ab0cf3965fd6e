"""Probabilistic latent semantic analysis."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Csr, MatrixLike, to_csr
from doxa._base.checks import Seed, check_integer, check_number, check_seed
from doxa._base.run import Run, running
from doxa.metrics.mixture import expect
from doxa.topics import checks
from doxa.topics.mixture import MixtureModel

# Nearly equal topics gain little at first, which must not be taken for convergence.
_MIN_ROUNDS = 10


class PLSA(MixtureModel):
    """Topics by maximum likelihood (Hofmann 1999). With no prior, it overfits small corpora.

    Parameters
    ----------
    n_topics : int, default=10
    n_iter : int, default=200
        Most rounds of EM.
    tol : float, default=1e-6
        Stop once a round improves the likelihood by less than this share.
    inference_tol : float, default=1e-3
        ``transform`` stops once a round moves less than this share of a document's tokens.
    n_jobs : int, default=-1
    random_state : int, default=0
    progress : bool, default=False

    Attributes
    ----------
    word_counts_, document_counts_ : arrays with a column for each topic
        Expected tokens by word, and by training document.
    log_likelihood_ : float
        ln p(w | d) per token, before the last round.
    history_ : array of shape (n_iter_, 2)
        Each round's number, and the likelihood before it.

    Examples
    --------
    >>> model = PLSA(2).fit([[4, 3, 0, 0], [3, 4, 0, 0], [0, 0, 5, 2], [0, 0, 4, 3]])
    >>> sorted(model.transform([[3, 0, 1, 0]])[0].round(2).tolist())
    [0.25, 0.75]
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        n_iter: int = 200,
        tol: float = 1e-6,
        inference_tol: float = 1e-3,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.n_topics = n_topics
        self.n_iter = n_iter
        self.tol = tol
        self.inference_tol = inference_tol
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Learn topics from word counts, or weights, of shape (n_documents, n_words)."""
        self._forget()
        n_iter = check_integer("n_iter", self.n_iter)
        tol = check_number("tol", self.tol, at_least=0)
        counts = checks.real_counts(checks.check_counts(self, X, fitting=True))
        n_topics = checks.check_topics(self.n_topics, counts)
        checks.check_memory(n_topics, counts, bytes_per_cell=16)
        by_word = to_csr(counts.to_scipy().T, np.float32)
        n_tokens = counts.values.sum(dtype=np.float64)
        random = np.random.default_rng(check_seed(self.random_state))
        words = 1 - random.random((counts.n_columns, n_topics), dtype=np.float32)
        documents = np.ones((counts.n_rows, n_topics), dtype=np.float32)
        history: list[float] = []
        with running("Finding topics", self.n_jobs, self.progress) as run:
            while len(history) < n_iter:
                documents, words, total = em_round(
                    counts, by_word, documents, words, Run(run.threads)
                )
                history.append(now := total / n_tokens)
                run.report(len(history) / n_iter)
                if len(history) >= _MIN_ROUNDS and abs(now - history[-2]) < tol * abs(now):
                    break
        self.history_ = np.column_stack([np.arange(len(history)) + 1, history])
        self.n_iter_, self.log_likelihood_ = len(history), history[-1]
        self.alpha_, self.eta_ = np.zeros(n_topics), 0.0
        self.document_counts_, self.word_counts_ = documents, words
        return self


def em_round(
    counts: Csr, by_word: Csr, documents: NDArray[Any], words: NDArray[Any], run: Run
) -> tuple[NDArray[np.float32], NDArray[np.float32], float]:
    """New expected counts by topic from the old, and the log-likelihood under the old."""
    mixtures, topics = _normalized(documents, axis=1), _normalized(words, axis=0)
    documents, log_likelihood = expect(counts, mixtures, topics, run)
    return documents, expect(by_word, topics, mixtures, run)[0], log_likelihood


def _normalized(table: NDArray[Any], axis: int) -> NDArray[Any]:
    sums = table.sum(axis=axis, keepdims=True, dtype=np.float64)
    return np.asarray(np.divide(table, np.where(sums > 0, sums, 1), dtype=np.float32))
