"""Drives the Gibbs kernel: sweeps, the likelihood, the priors' updates and when to stop."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from doxa import _core
from doxa._base.arrays import Bounds, Csr, Floats, Indices, Ragged
from doxa._base.run import Run
from doxa.topics.priors import Tally, log_evidence, next_alpha, next_eta

# Sweeps between two looks at the likelihood, and between two updates of the priors.
INTERVAL = 10
# Sweeps before the priors are first updated, and over which convergence is judged.
WINDOW = 50


class Plan(NamedTuple):
    """How a chain is laid out and where it starts.

    ``assignments`` are the topics of the first tokens, by document and then by word, after
    ``sweeps`` sweeps. ``background`` is a words-by-topics matrix of counts that belong to no token
    here: seed words, or the tokens of other shards. ``labels`` are the topics open to each
    document; all are open to one with none.
    """

    n_topics: int
    schedule: str = "blocks"
    n_shards: int | None = None
    seed: int = 0
    assignments: NDArray[np.uint16] = np.empty(0, dtype=np.uint16)
    sweeps: int = 0
    background: Csr | None = None
    labels: Ragged | None = None


class Sampler:
    """A chain with its priors. It serves a whole corpus, or one shard against a background."""

    def __init__(self, counts: Csr, plan: Plan, alpha: Floats, eta: float, run: Run) -> None:
        self.plan, self.alpha, self.eta, self.sweeps = plan, alpha, eta, plan.sweeps
        #: The likelihood after each sweep at which training looked at it.
        self.history: dict[int, float] = {}
        self._n_words = counts.n_columns
        self._report, self._run = run.report, Run(run.threads)
        lengths = counts.to_scipy().sum(axis=1)
        self._lengths = Tally.of(lengths) if plan.labels is None else Tally.apart(lengths)
        self.chain = _core.topics.Chain(counts, plan, self._run)

    def sweep(self, n: int = 1) -> None:
        """Redraw every token ``n`` times."""
        self.chain.sweep(n, self.alpha.tolist(), self.eta, self._run)
        self.sweeps += n

    def train(self, n_iter: int, tol: float, optimize_priors: bool) -> Floats:
        """Sweep until done. Returns rows of a sweep's number and the likelihood after it."""
        first, last = self.sweeps, self.sweeps + n_iter
        while self.sweeps < last and not self._has_settled(tol):
            self.sweep(min(INTERVAL - self.sweeps % INTERVAL, last - self.sweeps))
            is_due = self.sweeps > WINDOW and self.sweeps % INTERVAL == 0
            self.history[self.sweeps] = self.assess(update_priors=optimize_priors and is_due)
            self._report((self.sweeps - first) / n_iter)
        return np.array(list(self.history.items()))

    def assess(self, *, update_priors: bool = False) -> float:
        """ln p(w, z) per token, after one update of the priors if asked."""
        documents, words, totals = self.tallies()
        if (background := self.plan.background) is not None:
            words = words.without(Tally.of(background.values))
            totals = totals.without(Tally.of(background.to_scipy().sum(axis=0)))
        if update_priors:
            self.alpha = next_alpha(documents, self._lengths, self.alpha)
            self.eta = next_eta(words, totals, self.eta, self._n_words)
        of_topics = log_evidence(documents, self._lengths, self.alpha, self._open_alpha())
        of_words = log_evidence(words, totals, self.eta, self.eta * self._n_words)
        return (of_topics + of_words) / float(self._lengths.counts @ self._lengths.frequencies)

    def tallies(self) -> tuple[Tally, Tally, Tally]:
        """The counts by document and topic, by word and topic, and by topic."""
        documents, words = (_tally(*parts) for parts in self.chain.histograms(self._run))
        return documents, words, Tally.of(self.chain.totals())

    def word_counts(self) -> csr_array:
        """Tokens by word and topic, the background included."""
        return self._matrix(*self.chain.word_counts())

    def document_counts(self) -> csr_array:
        """Tokens by document and topic."""
        return self._matrix(*self.chain.document_counts())

    def _has_settled(self, tol: float) -> bool:
        now, before = (self.history.get(self.sweeps - ago, np.nan) for ago in (0, WINDOW))
        return bool(tol) and now - before < tol * abs(now)

    def _open_alpha(self) -> Floats | float:
        """Alpha summed over all topics, or over those open to each document."""
        total = float(self.alpha.sum())
        if (labels := self.plan.labels) is None:
            return total
        sums = np.bincount(labels.row_numbers(), self.alpha[labels.values], len(labels.bounds) - 1)
        return np.where(sums > 0, sums, total)

    def _matrix(self, bounds: Bounds, topics: Indices, counts: Indices) -> csr_array:
        matrix = Csr(Ragged(bounds, topics), counts, self.plan.n_topics).to_scipy()
        matrix.sort_indices()
        return matrix


def _tally(bounds: Bounds, counts: Indices, frequencies: Indices) -> Tally:
    return Tally(Ragged(bounds, counts).row_numbers(), counts, frequencies)
