"""Topic models over a documents-by-words matrix."""

from doxa.topics.lda import LDA

__all__ = ["LDA"]
