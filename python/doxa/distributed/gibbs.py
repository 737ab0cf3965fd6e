"""Gibbs LDA by partition and merge (Newman et al. 2009), with a merge after every sweep.

The result depends on the shards and the seed alone. So when a worker is lost, the others take its
shards and go on from the last checkpoint, or from the start, and arrive at the same model.
"""

import uuid
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

import numpy as np
from distributed import Future
from scipy.sparse import csr_array

from doxa._base.arrays import Floats
from doxa._base.checks import check_integer, check_seed
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa.distributed import hosts
from doxa.distributed.checkpoints import Checkpoint, check_shared
from doxa.distributed.connection import ClusterError, check_workers, current_client
from doxa.distributed.hosts import HostLostError
from doxa.distributed.matrices import Held
from doxa.distributed.shards import Batch, Shards
from doxa.distributed.tasks import Job, explaining_failures, finish, in_groups, perform, results
from doxa.topics import LDA, checks
from doxa.topics.gibbs import Plan, Sampler
from doxa.topics.priors import Tally

#: Workers that may be lost before the fit reaches a new checkpoint.
_MOST_LOSSES = 5
#: Up to so many hosts read each other's changes. More have them added up first.
_MOST_PEERS = 4


def fit_lda(
    model: LDA, counts: Shards, open_checkpoint: Callable[[Held], Checkpoint | None]
) -> None:
    """``n_shards`` joins or cuts the shards, which each hold a table of the topics."""
    _refuse_local_options(model)
    n_topics = check_integer("n_topics", model.n_topics, at_most=checks.MAX_TOPICS)
    n_iter, tol = model._stopping()
    fresh = {
        "seed": check_seed(model.random_state),
        "alpha": checks.check_alpha(model.alpha, n_topics),
        "eta": checks.check_prior("eta", model.eta),
        "history": np.empty((0, 2)),
    }
    n_shards = None if model.n_shards is None else check_integer("n_shards", model.n_shards)
    held = Held.of(counts, _whole_counts, n_shards)
    if not any(facts.mass for facts in held.facts):
        raise InputError(checks.NO_WORDS)
    if checkpoint := open_checkpoint(held):
        check_shared(checkpoint.folder)

    starts: list[int] = []
    with running("Finding topics", progress=model.progress) as run, explaining_failures():
        while True:
            state = (checkpoint and checkpoint.load()) or fresh
            sampler = ClusterSampler(held, checkpoint, run, **state)
            if sampler.sweeps > n_iter:
                raise InputError(f"the checkpoint is past n_iter, at {sampler.sweeps:,} sweeps")
            if starts.count(sampler.sweeps) > _MOST_LOSSES:
                raise ClusterError(
                    f"workers died {_MOST_LOSSES + 1} times in a row; give them more memory, "
                    "or give the fit a checkpoint"
                )
            starts.append(sampler.sweeps)
            with suppress(HostLostError), closing(sampler):
                sampler.open()
                history = sampler.train(n_iter - sampler.sweeps, tol, model.optimize_priors)
                sampler.save()
                word_counts = sampler.word_counts()
                break
    model._forget()
    model.n_features_in_, model.history_ = held.n_columns, history
    model.n_iter_, model.log_likelihood_ = sampler.sweeps, float(history[-1, 1])
    model.alpha_, model.eta_, model.word_counts_ = sampler.alpha, sampler.eta, word_counts
    model.assignments_ = np.empty(0, dtype=np.uint16)
    model.document_counts_ = csr_array((0, n_topics), dtype=np.int32)


def _refuse_local_options(model: LDA) -> None:
    local = {
        "method": model.method != "gibbs",
        "n_topics": model.n_topics == "auto",
        "parallel": model.parallel not in ("blocks", "merge"),
        "seed_words": model.seed_words is not None,
        "warm_start": model.warm_start,
    }
    for name, is_local in local.items():
        if is_local:
            raise InputError(f"{name}={getattr(model, name)!r} is not available on a cluster")


def _whole_counts(batch: Batch) -> Batch:
    return checks.whole_counts(checks.check_counts(LDA(), batch, fitting=False)).to_scipy()


class ClusterSampler(Sampler):
    """A sampler whose chains are on the workers. Training and its priors are the usual ones."""

    def __init__(
        self,
        held: Held,
        checkpoint: Checkpoint | None,
        run: Run,
        *,
        seed: int,
        alpha: Floats,
        eta: float,
        history: Floats,
    ) -> None:
        self.history = {int(sweeps): likelihood for sweeps, likelihood in history.tolist()}
        self.alpha, self.eta, self.sweeps = alpha, eta, max(self.history, default=0)
        self.plan = Plan(len(alpha), seed=seed, sweeps=self.sweeps)
        self._n_words, self._report = held.n_columns, run.report
        self._held, self._checkpoint, self._saved = held, checkpoint, self.sweeps
        self._client, self._steps = current_client(), 0
        #: For each worker, the task that built its host, and whose key names it.
        self._hosts: dict[str, Future[Any]] = {}
        #: Each host's latest step, and the changes that each has yet to merge.
        self._latest: list[Future[Any]] = []
        self._unmerged: dict[str, list[Future[Any]]] = {}

    def open(self) -> None:
        """Deal the shards to the workers, and merge their first counts."""
        matrices = self._held.matrices
        self._lengths = _join(finish([Job(_tally_lengths).on(matrix) for matrix in matrices]))
        folder = self._checkpoint.folder if self._checkpoint else None
        seeds = np.random.SeedSequence(self.plan.seed).generate_state(len(matrices)).tolist()
        for worker, shards in self._deal().items():
            name = f"host-{uuid.uuid4().hex}"
            plans = {shard: self.plan._replace(seed=seeds[shard]) for shard in shards}
            self._hosts[worker] = self._client.submit(
                perform,
                Job(hosts.open_host, name, plans, folder),
                *(matrices[shard] for shard in shards),
                key=name,
                workers=[worker],
            )
        self._latest = list(self._hosts.values())
        self._exchange("changes")

    def sweep(self, n: int = 1) -> None:
        """Queue the sweeps, which pass their changes from worker to worker."""
        if self._checkpoint and self._checkpoint.is_due:
            self.save()
        for _ in range(n):
            self._exchange("sweep", self.alpha, self.eta)
        self.sweeps += n

    def tallies(self) -> tuple[Tally, Tally, Tally]:
        """The tallies of all shards, in the order of the shards."""
        found = self._results(self._step("tallies"))
        shards = dict(sorted(pair for own in found for pair in own.items()))
        _, words, totals = shards[0]
        return _join([own[0] for own in shards.values()]), words, totals

    def word_counts(self) -> csr_array:
        """Tokens by word and topic. It is the last step, since only one host takes it."""
        counts: csr_array = self._results(self._step("word_counts", only_one=True))[0]
        return counts

    def save(self) -> None:
        """Have the workers write their shards, and only then replace the earlier checkpoint."""
        if self._checkpoint is None or self._saved == self.sweeps:
            return
        folder, history = self._checkpoint.folder, np.array(list(self.history.items()))
        self._results(self._step("save", folder, merges=False))
        self._checkpoint.save(seed=self.plan.seed, alpha=self.alpha, eta=self.eta, history=history)
        for shard in range(len(self._held.matrices)):
            hosts.assignments_file(folder, self._saved, shard).unlink(missing_ok=True)
        self._saved = self.sweeps

    def close(self) -> None:
        """Drop the queued steps, and free the workers' memory."""
        names = [host.key for host in self._hosts.values()]
        self._hosts, self._latest, self._unmerged = {}, [], {}
        if self._client.status == "running":
            self._client.run(hosts.close_host, *names, on_error="ignore")

    def _deal(self) -> dict[str, list[int]]:
        """Largest first, each to the worker with the least to do, and best the one that has it."""
        threads, held = check_workers(self._client), self._held
        holders = self._client.who_has(held.matrices)
        loads, dealt = dict.fromkeys(threads, 0.0), dict[str, list[int]]()
        for shard in sorted(range(len(held.facts)), key=lambda shard: -held.facts[shard].mass):
            near = holders.get(held.matrices[shard].key, ())
            *_, worker = min((load, worker not in near, worker) for worker, load in loads.items())
            loads[worker] += held.facts[shard].mass / threads[worker]
            dealt.setdefault(worker, []).append(shard)
        return dealt

    def _exchange(self, method: str, *arguments: Any) -> None:
        """Take a step, and route its changes to every host."""
        changes, workers = self._step(method, *arguments), list(self._hosts)
        if len(workers) <= _MOST_PEERS:
            self._unmerged = dict.fromkeys(workers, changes)
            return
        add = partial(self._client.submit, hosts.add_changes, pure=False)
        while len(changes) > _MOST_PEERS:
            changes = list(map(add, in_groups(changes)))
        # One worker of each group passes the sum on, so that none has to serve them all.
        for group in in_groups(workers):
            total = add(changes, workers=group[:1])
            self._unmerged |= {worker: [total] for worker in group}

    def _step(
        self, method: str, *arguments: Any, merges: bool = True, only_one: bool = False
    ) -> list[Future[Any]]:
        """Queue a call of each host after its last, with the changes that are yet to be merged."""
        changes, self._unmerged = (self._unmerged, {}) if merges else ({}, self._unmerged)
        turns = list(zip(self._hosts.items(), self._latest, strict=True))
        self._latest = [
            self._client.submit(
                _after,
                latest,
                Job(hosts.call_host, host.key, self._steps, method, *arguments),
                *changes.get(worker, ()),
                key=f"{method}-{uuid.uuid4().hex}",
                workers=[worker],
            )
            for (worker, host), latest in (turns[:1] if only_one else turns)
        ]
        self._steps += 1
        return self._latest

    def _results(self, futures: list[Future[Any]]) -> list[Any]:
        """A task that is bound to a dead worker would wait for ever, so they are watched."""
        return results(futures, self._check_hosts)

    def _check_hosts(self) -> None:
        if self._hosts.keys() - self._client.nthreads().keys():
            raise HostLostError


def _after(_earlier: object, job: Job, *changes: hosts.Changes) -> Any:
    """Taking the earlier step's result makes Dask run the two in order."""
    return job.function(*changes)


def _tally_lengths(counts: Batch) -> Tally:
    return Tally.of(counts.sum(axis=1))


def _join(tallies: Sequence[Tally]) -> Tally:
    return Tally(*map(np.concatenate, zip(*tallies, strict=True)))
