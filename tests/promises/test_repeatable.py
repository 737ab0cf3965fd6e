"""A seed gives one result, however and wherever the work is run."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from numpy.testing import assert_array_equal

import doxa
from tests.promises.jobs import JOBS, reviews, run, texts

# Generous: it only turns a hang into a failure.
PATIENCE = 300


@cache
def alone(name):
    return run(name, 1)


@pytest.mark.parametrize("name", JOBS)
def test_any_number_of_threads_gives_the_same_result(name):
    for n_jobs in (1, 2, 8, 8):
        assert_array_equal(run(name, n_jobs), alone(name))


def test_fits_in_several_threads_at_once_do_not_disturb_each_other():
    expected = list(map(alone, JOBS))
    with ThreadPoolExecutor(4) as pool:
        for found, wanted in zip(pool.map(run, JOBS, [2] * len(JOBS)), expected, strict=True):
            assert_array_equal(found, wanted)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_child_fits_as_its_parent_did():
    expected = [run(name, 2) for name in JOBS]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.starmap_async(run, [(name, 2) for name in JOBS]).get(PATIENCE)
    for child, parent in zip(found, expected, strict=True):
        assert_array_equal(child, parent)


def test_a_tokenizer_and_fitted_models_arrive_whole_in_a_spawned_process():
    tokenizer = doxa.Tokenizer(terms=["Pro Max"])
    scorers = [
        doxa.TextClassifier().fit(*reviews()).predict_proba,
        doxa.SentimentAnalyzer().fit(texts()).decision_function,
    ]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(tokenizer, ["my Pro Max"]) == ["my", "pro max"]
        for score in scorers:
            assert_array_equal(pool.apply(score, [texts()]), score(texts()))
