import numpy as np
import pytest
from scipy.sparse import csr_array

from doxa import InputError, NaiveBayes
from doxa._base.arrays import to_csr
from doxa._base.checks import check_integer, check_number, check_seed
from doxa._base.files import staged_folder
from doxa._base.matrices import check_data
from doxa._base.run import count_threads, running


@pytest.mark.parametrize("value", [0, 1.0, True, "3", None, 2**31])
def test_a_count_must_be_a_positive_whole_number(value):
    with pytest.raises(InputError, match=f"n_topics must be .*got {value!r}"):
        check_integer("n_topics", value)


@pytest.mark.parametrize("value", [1, -0.1, np.nan, np.inf, "0.5"])
def test_a_number_outside_its_limits_is_refused_with_the_rule(value):
    with pytest.raises(InputError, match="damping must be at least 0 and below 1, got"):
        check_number("damping", value, at_least=0, below=1)


def test_every_kind_of_random_state_gives_a_repeatable_seed():
    assert check_seed(np.int64(7)) == 7
    for generator in (np.random.RandomState, np.random.default_rng):
        assert check_seed(generator(1)) == check_seed(generator(1)) != check_seed(generator(2))


def test_threads():
    assert (count_threads(None), count_threads(3), count_threads(-999)) == (1, 3, 1)
    with pytest.raises(InputError, match="n_jobs"):
        count_threads(0)


def test_progress_goes_to_standard_error(capsys):
    with running("Counting", progress=True) as run:
        run.report(0.5)
    out, err = capsys.readouterr()
    assert out == ""
    assert "Counting" in err
    assert "100%" in err


def test_a_matrix_is_put_in_order_and_the_original_left_alone():
    matrix = csr_array(([1, 2, 3], np.array([2, 0, 2], dtype=np.int64), [0, 3]), shape=(1, 3))
    assert to_csr(matrix, np.float32).to_scipy().toarray().tolist() == [[2, 0, 4]]
    assert matrix.indices.tolist() == [2, 0, 2]


@pytest.mark.parametrize(("part", "value"), [("indices", 9), ("indices", -1), ("indptr", 99)])
def test_a_corrupt_matrix_is_refused(part, value):
    matrix = csr_array(np.eye(3))
    getattr(matrix, part)[1] = value
    with pytest.raises(InputError, match="malformed"):
        to_csr(matrix, np.float32)


def test_an_interrupted_write_leaves_nothing(tmp_path):
    def write():
        with staged_folder(tmp_path / "new" / "report") as folder:
            (folder / "rows.csv").write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert list(tmp_path.iterdir()) == []


def test_a_query_is_converted_or_refused_as_scikit_learn_would():
    model, ones = NaiveBayes().fit(np.eye(2), [0, 1]), csr_array([[1, 1]])
    assert check_data(model, ones, reset=False, dtype=np.float64).dtype == np.float64
    for cells, message in [([[1, np.nan]], "NaN"), ([[1, 1, 1]], "3 features"), ((0, 2), "0 sam")]:
        with pytest.raises(ValueError, match=message):
            check_data(model, csr_array(cells), reset=False)
