"""Topic models over a documents-by-words matrix."""

from doxa.topics.labeled import LabeledLDA
from doxa.topics.lda import LDA
from doxa.topics.lsa import LSA
from doxa.topics.merging import match_topics, merge_models
from doxa.topics.plsa import PLSA

__all__ = ["LDA", "LSA", "PLSA", "LabeledLDA", "match_topics", "merge_models"]
