import pytest


@pytest.fixture
def saved(tmp_path):
    """saved(content, name) writes text as UTF-8, or bytes as they are, and returns the path."""

    def save(content, name="reviews.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
