import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from doxa.report.pages import bundle, read_wording
from doxa.report.rates import concentration
from doxa.report.topic_map import place_topics


@pytest.mark.parametrize("language", ["zh", "ko"])
def test_a_translation_has_every_sentence_and_every_blank(language):
    def blanks(wording):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in wording.items()}

    assert blanks(read_wording(language)) == blanks(read_wording("en"))


def test_every_sentence_that_the_scripts_name_exists():
    named = set(re.findall(r'(?:say|phrase)\("(\w+)"', bundle("scripts/main.js")))
    assert len(named) > 40
    assert named <= read_wording("en").keys()


@pytest.mark.parametrize(
    ("topics", "sizes"),
    [
        ([[0.2, 0.8]], [5]),
        ([[0.2, 0.8], [0.9, 0.1]], [5, 5]),
        ([[0.3, 0.7], [0.3, 0.7]], [5, 5]),
        ([[0.2, 0.8], [0.9, 0.1], [0.5, 0.5]], [5, 5, 0]),
        ([[0.3, 0.7]] * 20, [0] * 20),
    ],
)
def test_degenerate_topics_get_places_of_their_own(topics, sizes):
    points = place_topics(np.array(topics), np.array(sizes))
    assert points.shape == (len(topics), 2)
    assert ((points > 0) & (points < 1)).all()
    assert (pdist(points) > 0.06).all()


def test_similar_topics_lie_closer():
    topics = np.array([[0.8, 0.1, 0.1], [0.7, 0.2, 0.1], [0.1, 0.1, 0.8]])
    near, *far = pdist(place_topics(topics, np.ones(3)))
    assert near < min(far) / 2


def test_luck_alone_seldom_makes_a_group_stand_out():
    totals = np.array([25, 40, 80, 150, 300, 600] * 3)
    draws = np.random.default_rng(0).binomial(totals, 0.05, (1000, len(totals)))
    assert np.mean([concentration(counts, totals) is not None for counts in draws]) < 0.06
