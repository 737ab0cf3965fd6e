from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array

from doxa.distributed import Shards, connect


@pytest.fixture(scope="package")
def cluster():
    """A real scheduler with two worker processes, which a nanny restarts if they are killed."""
    with connect(workers=2) as client:
        yield client


@pytest.fixture
def client(cluster):
    try:
        cluster.wait_for_workers(2, timeout=30)
    except TimeoutError:
        # Now and then, a nanny does not bring back the worker that an earlier test killed.
        for nanny in list(cluster.cluster.workers.values()):
            if nanny.worker_address not in cluster.nthreads():
                cluster.sync(nanny.close)
        cluster.cluster.scale(2)
        cluster.wait_for_workers(2, timeout=120)
    with cluster.as_current():
        yield cluster


@pytest.fixture(scope="session")
def split():
    """split(rows, n) makes n shards of a list or matrix."""

    def shards(rows, n):
        height = rows.shape[0] if hasattr(rows, "shape") else len(rows)
        ends = np.linspace(0, height, n + 1).astype(int)
        return Shards.of(rows[first:stop] for first, stop in pairwise(ends))

    return shards


@pytest.fixture(scope="session")
def planted():
    """Counts of 600 documents that each draw on two of six topics."""
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(300, 0.05), 6)
    mixtures = [topics[rng.choice(6, 2, replace=False)].mean(axis=0) for _ in range(600)]
    return csr_array(np.array([rng.multinomial(40, mixture) for mixture in mixtures]))
