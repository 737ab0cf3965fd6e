"""Latent Dirichlet allocation."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from doxa._base.arrays import Csr, Floats, Matrix, MatrixLike
from doxa._base.checks import Seed, check_choice, check_integer, check_number, check_seed
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa.topics import checks, variational
from doxa.topics.choice import choose_n_topics
from doxa.topics.gibbs import Plan, Sampler
from doxa.topics.mixture import MixtureModel, smoothed
from doxa.topics.seeds import SeedWords, by_topic, seed_counts


class _Defaults(NamedTuple):
    n_iter: int
    tol: float
    #: For each number of topics that "auto" tries.
    trial_n_iter: int


_DEFAULTS = {"gibbs": _Defaults(1000, 0.0, 150), "variational": _Defaults(100, 1e-5, 25)}
_MERGED_SHARDS = 8


class LDA(MixtureModel):
    """Latent Dirichlet allocation (Blei, Ng & Jordan 2003).

    Parameters
    ----------
    n_topics : int or "auto", default=10
        "auto" tries several numbers on a sample, and keeps the one whose topics are most coherent
        and distinct.
    method : {"gibbs", "variational"}, default="gibbs"
        Collapsed Gibbs sampling, which needs whole counts, or variational EM.
    alpha : float or array of shape (n_topics,), default=0.1
        Pseudo-count of each topic in a document. Smaller values give a document fewer topics.
    eta : float, default=0.01
        Pseudo-count of each word in a topic.
    optimize_priors : bool, default=False
        Learn ``alpha``, a value for each topic, and ``eta`` from the data.
    n_iter : int, optional
        Most sweeps or rounds: by default 1000 for Gibbs and 100 for variational EM.
    tol : float, optional
        Stop once 50 sweeps, or one round, improve ``log_likelihood_`` by less than this share. By
        default Gibbs runs all its sweeps, and variational EM uses 1e-5.
    parallel : {"blocks", "merge", "shared", "none"}, default="blocks"
        How Gibbs threads share counts. Only "none" is exact, and it uses one thread. Only with
        "shared" does the result depend on the threads.
    n_shards : int, optional
        Parts that the documents are dealt into, and so the most threads that Gibbs can use. By
        default 8 for "merge", and otherwise as many as suit the corpus.
    seed_words : list of lists, or dict from topic number to list, optional
        Words, or column numbers, that should lead the first topics.
    seed_weight : float, default=1.0
        A seed adds this many times its count in the corpus to its topic, as a pseudo-count.
    warm_start : bool, default=False
        Make ``fit`` go on from the last fit, on the same rows followed by any new ones.
    inference_tol : float, default=1e-3
        ``transform`` stops once a round moves less than this share of a document's tokens.
    n_jobs : int, default=-1
    random_state : int, default=0
    progress : bool, default=False

    Attributes
    ----------
    word_counts_, document_counts_ : tables with a column for each topic
        Tokens by word, seeds included, and by training document. Sparse for Gibbs.
    alpha_ : array of shape (n_topics,)
    eta_ : float
    log_likelihood_ : float
        Per token: ln p(w, z) for Gibbs, the lower bound on ln p(w) for variational EM.
    history_ : array of shape (n, 2)
        Sweeps or rounds so far, and the likelihood then, during the latest ``fit``.
    n_iter_ : int
        Sweeps or rounds in all.
    assignments_ : array
        Gibbs only: the topic of each training token, by document and then by column.
    n_topics_scores_ : dict
        With "auto": the quality of each number of topics that was tried.

    Examples
    --------
    >>> counts = [[4, 3, 0, 0], [3, 4, 0, 0], [0, 0, 5, 2], [0, 0, 4, 3]]
    >>> model = LDA(2).fit(counts)
    >>> sorted(model.top_words(["battery", "charge", "screen", "bright"], 2))
    [['battery', 'charge'], ['screen', 'bright']]
    """

    def __init__(
        self,
        n_topics: int | Literal["auto"] = 10,
        *,
        method: Literal["gibbs", "variational"] = "gibbs",
        alpha: ArrayLike = 0.1,
        eta: float = 0.01,
        optimize_priors: bool = False,
        n_iter: int | None = None,
        tol: float | None = None,
        parallel: Literal["blocks", "merge", "shared", "none"] = "blocks",
        n_shards: int | None = None,
        seed_words: SeedWords | None = None,
        seed_weight: float = 1.0,
        warm_start: bool = False,
        inference_tol: float = 1e-3,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.n_topics = n_topics
        self.method = method
        self.alpha = alpha
        self.eta = eta
        self.optimize_priors = optimize_priors
        self.n_iter = n_iter
        self.tol = tol
        self.parallel = parallel
        self.n_shards = n_shards
        self.seed_words = seed_words
        self.seed_weight = seed_weight
        self.warm_start = warm_start
        self.inference_tol = inference_tol
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(
        self, X: MatrixLike, y: object = None, *, vocabulary: Iterable[str] | None = None
    ) -> Self:
        """Learn topics from word counts of shape (n_documents, n_words).

        ``vocabulary`` names the columns, and is needed only to find seed words.
        """
        check_choice("method", self.method, _DEFAULTS)
        check_number("inference_tol", self.inference_tol, at_least=0)
        # Bad settings are refused here, before the last fit is dropped.
        self._stopping()
        self._layout()
        resuming = self.warm_start and self.__sklearn_is_fitted__()
        if not resuming:
            self._forget()
        counts = checks.check_counts(self, X, fitting=not resuming)
        counts = (
            checks.real_counts(counts) if self._is_variational() else checks.whole_counts(counts)
        )
        seed = check_seed(self.random_state)
        if vocabulary is not None:
            vocabulary = checks.check_vocabulary(vocabulary, counts.n_columns)

        if resuming:
            self._check_resumable(counts)
            n_topics = self.n_topics_
        elif self.n_topics == "auto":
            n_topics = self._choose_n_topics(counts, vocabulary, seed)
        else:
            n_topics = checks.check_topics(self.n_topics, counts)
        checks.check_memory(n_topics, counts, bytes_per_cell=48 if self._is_variational() else 8)
        alpha, eta = checks.check_alpha(self.alpha, n_topics), checks.check_prior("eta", self.eta)
        if resuming and self.optimize_priors:
            alpha, eta = self.alpha_, self.eta_
        seeds = seed_counts(
            by_topic(self.seed_words), self.seed_weight, vocabulary, counts, n_topics
        )

        train = self._run_em if self._is_variational() else self._run_gibbs
        with running("Finding topics", self.n_jobs, self.progress) as run:
            train(counts, alpha, eta, seeds, seed, run)
        self.n_iter_, self.log_likelihood_ = int(self.history_[-1, 0]), float(self.history_[-1, 1])
        return self

    def _run_gibbs(
        self, counts: Csr, alpha: Floats, eta: float, seeds: Csr | None, seed: int, run: Run
    ) -> None:
        schedule, n_shards = self._layout()
        plan = Plan(len(alpha), schedule, n_shards, seed, background=seeds)
        if self.__sklearn_is_fitted__():
            plan = plan._replace(assignments=self.assignments_, sweeps=self.n_iter_)
        sampler = Sampler(counts, plan, alpha, eta, run)
        self.history_: Floats = sampler.train(*self._stopping(), self.optimize_priors)
        self.assignments_: np.ndarray = sampler.chain.assignments()
        self.alpha_, self.eta_ = sampler.alpha, sampler.eta
        self.document_counts_, self.word_counts_ = sampler.document_counts(), sampler.word_counts()

    def _run_em(
        self, counts: Csr, alpha: Floats, eta: float, seeds: Csr | None, seed: int, run: Run
    ) -> None:
        pseudo_counts = 0.0 if seeds is None else seeds.to_scipy().astype(np.float32).toarray()
        if self.__sklearn_is_fitted__():
            words, rounds = smoothed(self.word_counts_, 0), self.n_iter_
        else:
            words, rounds = variational.starting_words(counts, len(alpha), pseudo_counts, seed), 0
        n_iter, tol = self._stopping()
        last, self.alpha_, self.eta_, history = variational.train(
            counts,
            words,
            alpha,
            eta,
            seeds=pseudo_counts,
            n_iter=n_iter,
            tol=tol,
            optimize_priors=self.optimize_priors,
            run=run,
        )
        self.history_ = history + np.array([rounds, 0])
        self.document_counts_, self.word_counts_ = last.documents, last.words

    def _choose_n_topics(self, counts: Csr, vocabulary: list[str] | None, seed: int) -> int:
        if np.ndim(self.alpha):
            raise InputError("with n_topics='auto', alpha must be one number")
        trial: LDA = clone(self).set_params(
            n_iter=_DEFAULTS[self.method].trial_n_iter,
            warm_start=False,
            random_state=seed,
            progress=False,
        )

        def fit(n_topics: int, sample: Matrix) -> MixtureModel:
            trial.n_topics = n_topics
            return trial.fit(sample, vocabulary=vocabulary)

        n_seeded = max(by_topic(self.seed_words), default=-1) + 1
        with running("Trying numbers of topics", progress=self.progress):
            self.n_topics_scores_ = choose_n_topics(counts, n_seeded, fit, seed)
        return max(self.n_topics_scores_, key=self.n_topics_scores_.__getitem__)

    def _check_resumable(self, counts: Csr) -> None:
        if self.n_topics not in ("auto", self.n_topics_):
            raise InputError(f"warm_start cannot turn {self.n_topics_} topics into {self.n_topics}")
        if self._is_variational() == hasattr(self, "assignments_"):
            raise InputError(f"warm_start cannot change the method to {self.method!r}")
        if not counts.values.any():
            raise InputError(checks.NO_WORDS)
        if self._is_variational():
            return  # It keeps nothing of a document, so any rows will do.
        before = self._sizes()[0]
        if not np.array_equal(counts.to_scipy().sum(axis=1)[: len(before)], before):
            raise InputError(
                f"warm_start needs the {len(before):,} rows of the last fit, in the same order, "
                "followed by any new ones"
            )

    def _stopping(self) -> tuple[int, float]:
        n_iter, tol, _ = _DEFAULTS[self.method]
        return (
            n_iter if self.n_iter is None else check_integer("n_iter", self.n_iter),
            tol if self.tol is None else check_number("tol", self.tol, at_least=0),
        )

    def _layout(self) -> tuple[str, int | None]:
        """The kernel's schedule and number of shards."""
        check_choice("parallel", self.parallel, ("blocks", "merge", "shared", "none"))
        if self.parallel == "none":
            if self.n_shards not in (None, 1):
                raise InputError(f"parallel='none' has one shard, got n_shards={self.n_shards!r}")
            return "blocks", 1
        if self.n_shards is None:
            return self.parallel, _MERGED_SHARDS if self.parallel == "merge" else None
        return self.parallel, check_integer("n_shards", self.n_shards, at_most=1024)

    def _is_variational(self) -> bool:
        return self.method == "variational"
