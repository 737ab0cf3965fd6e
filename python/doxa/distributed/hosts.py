"""The workers' side of Gibbs sampling: the chains of some shards, and the counts that all share.

Rebuilding a chain for each sweep would cost more than the sweep, so a host lives in its worker's
memory between tasks. Each task says which step it expects, and so notices a host that was lost.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from distributed import get_worker
from numpy.typing import NDArray
from scipy.sparse import csr_array

from doxa._base.arrays import Csr, Floats, Indices, Matrix, to_csr
from doxa._base.errors import InputError
from doxa._base.files import staged_file
from doxa._base.run import Run
from doxa.distributed.shards import aligned
from doxa.topics.gibbs import Plan, Sampler
from doxa.topics.priors import Tally


class HostLostError(Exception):
    """A worker died, and its chains with it."""


class Changes(NamedTuple):
    """What to add to some cells of the flat table of counts by word and topic."""

    cells: NDArray[np.integer[Any]]
    amounts: NDArray[np.integer[Any]]

    @classmethod
    def packed(cls, cells: NDArray[Any], amounts: NDArray[Any]) -> "Changes":
        """In the narrowest types that hold them."""
        reach = max(-int(amounts.min(initial=0)), int(amounts.max(initial=0)))
        return cls(
            cells.astype(np.min_scalar_type(cells.max(initial=0))),
            amounts.astype(np.min_scalar_type(-reach - 1)),
        )


def add_changes(parts: Sequence[Changes]) -> Changes:
    """One list of changes for several."""
    shape = 1, max(int(part.cells.max(initial=0)) for part in parts) + 1
    first, *others = (
        csr_array((amounts.astype(np.int32), cells.astype(np.intp), [0, len(cells)]), shape)
        for cells, amounts in parts
    )
    total = sum(others, first)
    return Changes.packed(total.indices, total.data)


class Host:
    """Every chain here starts each sweep from the same counts, so no result depends on its host."""

    def __init__(self, samplers: dict[int, Sampler], n_words: int, n_topics: int) -> None:
        self.samplers, self.steps, self._n_topics = samplers, 0, n_topics
        self._counts: Indices = np.zeros(n_words * n_topics, dtype=np.int32)
        self._changes: Indices = np.zeros_like(self._counts)

    def changes(self) -> Changes:
        """How the chains differ from the shared counts. At first, that is all their tokens."""
        for sampler in self.samplers.values():
            sampler.chain.add_changes(self._counts, self._changes)
        cells = np.flatnonzero(self._changes != 0)
        changes = Changes.packed(cells, self._changes.take(cells))
        self._changes.fill(0)
        return changes

    def merge(self, *changes: Changes) -> None:
        """Take in the changes of every host, this one included."""
        for cells, amounts in changes:
            np.add.at(self._counts, cells.astype(np.intp), amounts.astype(np.int32))

    def sweep(self, alpha: Floats, eta: float, *changes: Changes) -> Changes:
        """Merge, and then redraw every token once."""
        self.merge(*changes)
        for sampler in self.samplers.values():
            sampler.alpha, sampler.eta = alpha, eta
            sampler.chain.adopt(self._counts)
            sampler.sweep()
        return self.changes()

    def tallies(self, *changes: Changes) -> dict[int, tuple[Tally, Tally, Tally]]:
        """Merge, and tally each shard's documents. Shard 0 also tallies the shared counts."""
        self.merge(*changes)
        if 0 in self.samplers:
            self.samplers[0].chain.adopt(self._counts)
        return {shard: sampler.tallies() for shard, sampler in self.samplers.items()}

    def word_counts(self) -> Matrix:
        """The shared counts, by word and topic."""
        return csr_array(self._counts.reshape(-1, self._n_topics))

    def save(self, folder: Path) -> None:
        """Write the topic of each token, which is all that a chain needs to go on."""
        for shard, sampler in self.samplers.items():
            with staged_file(assignments_file(folder, sampler.sweeps, shard)) as scratch:
                np.save(scratch, sampler.chain.assignments())


def assignments_file(folder: Path, sweeps: int, shard: int) -> Path:
    """Where a checkpoint keeps one shard."""
    return folder / f"sweep-{sweeps}-shard-{shard}.npy"


_HOSTS: dict[str, Host] = {}


def open_host(name: str, plans: dict[int, Plan], folder: Path | None, *matrices: Matrix) -> None:
    """Build the chains of some shards, from a checkpoint if their plans have sweeps behind them."""
    worker = get_worker()
    # A client that was killed could not close its hosts, but Dask has dropped its tasks.
    for orphan in _HOSTS.keys() - worker.state.tasks.keys():
        close_host(orphan)
    samplers, run = {}, Run(worker.state.nthreads)
    for (shard, plan), matrix in zip(plans.items(), matrices, strict=True):
        counts = to_csr(aligned(matrix), np.uint32)
        if folder is not None and plan.sweeps:
            path = assignments_file(folder, plan.sweeps, shard)
            plan = plan._replace(assignments=_load_assignments(path, counts))
        samplers[shard] = Sampler(counts, plan, np.ones(plan.n_topics), 1.0, run)
    _HOSTS[name] = Host(samplers, counts.n_columns, plan.n_topics)


def call_host(name: str, step: int, method: str, *arguments: Any) -> Any:
    """Take a host's next step."""
    host = _HOSTS.get(name)
    if host is None or host.steps != step:
        raise HostLostError
    host.steps += 1
    return getattr(host, method)(*arguments)


def close_host(*names: str) -> None:
    """Free the memory of some hosts, if they are here."""
    for name in names:
        _HOSTS.pop(name, None)


def _load_assignments(path: Path, counts: Csr) -> NDArray[np.uint16]:
    damaged = InputError(f"{path} is missing or damaged; delete the checkpoint to start afresh")
    try:
        assignments: NDArray[np.uint16] = np.load(path, allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise damaged from error
    if assignments.dtype != np.uint16 or assignments.shape != (counts.values.sum(),):
        raise damaged
    return assignments
