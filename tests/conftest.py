import os
from pathlib import Path

import pytest
from hypothesis import settings

from benches import corpora

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skip a test whose outside resource is absent, except in CI, which must provide them all."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def data(require):
    """The folder of public corpora."""
    require("DOXA_DATA" in os.environ, "set DOXA_DATA to the corpora: see docs/corpora.md")
    return Path(os.environ["DOXA_DATA"])


@pytest.fixture(scope="session")
def column(data):
    """column(corpus, field="text", sample=None) reads one field of a public corpus."""
    return corpora.column


@pytest.fixture(params=["none", "sse4.2", "avx2", "avx512"])
def simd(request, monkeypatch):
    """Run a test at each SIMD level. A level that the processor lacks falls to its best."""
    monkeypatch.setenv("DOXA_SIMD", request.param)
