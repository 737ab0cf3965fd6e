from typing import NamedTuple

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array


class Planted(NamedTuple):
    counts: csr_array
    topics: np.ndarray
    shares: np.ndarray

    def error(self, found):
        """The largest share of a planted topic's mass that its best match puts elsewhere."""
        distances = np.abs(self.topics[:, None] - found[None]).sum(axis=2) / 2
        return distances[linear_sum_assignment(distances)].max()


@pytest.fixture(scope="session")
def plant():
    def generate(n_topics=5, n_documents=800, length=50, n_words=200):
        rng = np.random.default_rng(0)
        topics = rng.dirichlet(np.full(n_words, 0.05), n_topics)
        shares = rng.dirichlet(np.full(n_topics, 0.1), n_documents)
        return Planted(csr_array(rng.multinomial(length, shares @ topics)), topics, shares)

    return generate


@pytest.fixture(scope="session")
def planted(plant):
    """Enough tokens for a grid of several cells."""
    return plant()


@pytest.fixture
def tiny():
    """The documents "a a b", "b c c" and "a b"."""
    return np.array([[2, 1, 0], [0, 1, 2], [1, 1, 0]])
