import numpy as np
import pytest
from scipy.sparse import csr_array


@pytest.fixture(scope="session")
def listeners():
    """He 2019: plays of pop, blues, rock, jazz, dance, classical, folk, metal and rap by A to F."""
    return np.array(
        [
            [10, 6, 4, 0, 0, 0, 0, 0, 0],
            [0, 0, 0, 8, 9, 0, 0, 0, 0],
            [0, 0, 0, 0, 0, 4, 4, 0, 0],
            [0, 0, 0, 9, 6, 0, 0, 2, 0],
            [4, 0, 3, 0, 0, 0, 0, 0, 3],
            [0, 0, 1, 0, 0, 8, 0, 0, 0],
        ]
    )


@pytest.fixture(scope="session")
def groups():
    """groups(labels) spells the clusters of A, B, C and so on, as a set of strings."""

    def spell(labels):
        letters = np.array(list("ABCDEFGH"))[: len(labels)]
        return {"".join(letters[labels == label]) for label in set(labels)}

    return spell


@pytest.fixture(scope="session")
def themed():
    """Word counts of 3,000 short documents on six overlapping themes, and each one's theme."""
    rng = np.random.default_rng(0)
    words, themes = rng.dirichlet(np.full(400, 0.1), size=6), rng.integers(6, size=3000)
    counts = rng.multinomial(14, 0.6 * words[themes] + 0.4 / 400)
    return csr_array(counts), themes
