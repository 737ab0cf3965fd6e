from typing import NamedTuple

import numpy as np
import pytest


class Textbook(NamedTuple):
    texts: list
    labels: list
    query: str


@pytest.fixture(scope="session")
def textbook():
    """Manning et al. 2008, table 13.1."""
    texts = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    return Textbook(texts, ["c", "c", "c", "j"], "Chinese Chinese Chinese Tokyo Japan")


@pytest.fixture(scope="session")
def noisy():
    """noisy(n, shares) makes texts whose words only lean to their class, and their labels."""

    def make(n, shares=(0.5, 0.5), seed=0):
        rng = np.random.default_rng(seed)
        labels = rng.choice(len(shares), n, p=shares)
        leaning = 3 * rng.integers(20, size=(n, 12)) + labels[:, None]
        words = np.where(rng.random((n, 12)) < 0.2, leaning, rng.integers(60, size=(n, 12)))
        return [" ".join(f"w{word}" for word in row) for row in words], labels

    return make
