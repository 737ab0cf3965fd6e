import numpy as np
import pytest

from doxa import InputError, WordVectors

TEXTS = ["Chinese Beijing Chinese", "Chinese Macao", "Tokyo"]
EXPECTED = np.array([[2 / 5**0.5, 1 / 5**0.5], [1, 0], [0, 0]])


def test_a_document_is_the_unit_sum_of_its_vectors():
    vectors = {"Chinese": [1, 0], "chinese": [5, 5], "beijing": np.array([0, 1])}
    assert WordVectors(vectors).fit_transform(TEXTS) == pytest.approx(EXPECTED)
    weighted = WordVectors(vectors, weighting="tfidf").fit_transform(TEXTS)
    assert weighted[0, 1] > EXPECTED[0, 1]


def test_a_word_that_fit_never_saw_still_has_its_vector():
    vectors = WordVectors({"loud": [1, 0], "noisy": [0, 2]}).fit(["loud"])
    assert vectors.transform(["noisy"]).tolist() == [[0, 1]]


@pytest.mark.parametrize("header", ["", "2 2\r\n", "\ufeff2 2\n"])
def test_text_files_with_and_without_a_header(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_bytes(f"{header}chinese 1.0 0 \r\n\nbeijing\t0 1e0\n".encode())
    assert WordVectors(path).fit_transform([*TEXTS, "2"])[:3] == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"chinese 1 0\nbeijing 1", "'beijing' must be 2 finite"),
        (b"chinese nan 0", "finite"),
        (b"paris 1 0", "none of the words"),
        (b"1 2\nchinese \x80\xff", "not binary"),
    ],
)
def test_bad_files_are_refused(tmp_path, content, message):
    path = tmp_path / "vectors.txt"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        WordVectors(path).fit(TEXTS)
