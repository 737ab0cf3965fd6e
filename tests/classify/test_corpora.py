import pytest

from benches.peers._accuracy import calibration_error, outcomes
from doxa import TextClassifier


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(
    ("corpus", "published_nb", "published_nbsvm"),
    [("en-movies", 85.85, 89.45), ("en-imdb", 86.59, 91.22), ("en-sentences", 79.0, 79.4)],
)
def test_the_table_of_wang_and_manning(corpus, published_nb, published_nbsvm):
    *right, confidence = outcomes(corpus, threads=2)
    nb, nbsvm, default = (100 * row.mean() for row in right)
    assert nb > published_nb - 0.5
    assert nbsvm > published_nbsvm - 0.5
    assert default >= nbsvm
    assert calibration_error(right[-1], confidence) < 0.04


@pytest.mark.parametrize(("corpus", "least"), [("zh-shopping", 0.89), ("ko-movies", 0.79)])
def test_chinese_and_korean_from_a_few_thousand_labels(column, corpus, least):
    texts, labels = column(corpus, sample=6000), column(corpus, "label", 6000)
    model = TextClassifier().fit(texts[:4000], labels[:4000])
    assert model.score(texts[4000:], labels[4000:]) > least
