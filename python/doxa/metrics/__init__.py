"""Scores of clusterings and topic models, computed from plain arrays."""

from doxa.metrics.clustering import cluster_f1
from doxa.metrics.completion import perplexity
from doxa.metrics.top_words import coherence, topic_coherences

__all__ = ["cluster_f1", "coherence", "perplexity", "topic_coherences"]
