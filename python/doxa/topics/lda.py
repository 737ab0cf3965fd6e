"""Latent Dirichlet allocation."""

from typing import Self

from numpy.typing import ArrayLike

from doxa._base.arrays import MatrixLike
from doxa._base.checks import Seed, check_choice, check_integer, check_number, check_seed
from doxa._base.run import running
from doxa.topics import checks
from doxa.topics.gibbs import Plan, Sampler
from doxa.topics.mixture import MixtureModel


class LDA(MixtureModel):
    """Latent Dirichlet allocation, by collapsed Gibbs sampling."""

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: ArrayLike = 0.1,
        eta: float = 0.01,
        optimize_priors: bool = False,
        n_iter: int = 1000,
        tol: float = 0.0,
        parallel: str = "blocks",
        inference_tol: float = 1e-4,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.eta = eta
        self.optimize_priors = optimize_priors
        self.n_iter = n_iter
        self.tol = tol
        self.parallel = parallel
        self.inference_tol = inference_tol
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: MatrixLike, y: None = None) -> Self:
        """Learn topics from word counts of shape (n_documents, n_words)."""
        check_choice("parallel", self.parallel, ("blocks", "merge", "shared", "none"))
        counts = checks.whole_counts(checks.check_counts(self, X, fitting=True))
        n_topics = checks.check_topics(self.n_topics, counts)
        checks.check_memory(n_topics, counts, 8)
        alpha, eta = checks.check_alpha(self.alpha, n_topics), checks.check_prior("eta", self.eta)
        n_iter = check_integer("n_iter", self.n_iter)
        tol = check_number("tol", self.tol, at_least=0)
        schedule, n_shards = ("blocks", 1) if self.parallel == "none" else (self.parallel, None)
        plan = Plan(n_topics, schedule, n_shards, check_seed(self.random_state))
        with running("Finding topics", self.n_jobs, self.progress) as run:
            sampler = Sampler(counts, plan, alpha, eta, run)
            self.history_ = sampler.train(n_iter, tol, self.optimize_priors)
        self.alpha_, self.eta_, self.n_iter_ = sampler.alpha, sampler.eta, sampler.sweeps
        self.log_likelihood_ = float(self.history_[-1, 1])
        self.word_counts_, self.document_counts_ = sampler.word_counts(), sampler.document_counts()
        return self
