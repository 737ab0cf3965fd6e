"""Flat and hierarchical clustering of document vectors, and names for what they find."""

from doxa.cluster.base import TooFewPointsError
from doxa.cluster.bisection import Branch, RepeatedBisection
from doxa.cluster.kmeans import KMeans
from doxa.cluster.naming import Cluster, describe_clusters
from doxa.cluster.vectors import text_vectorizer

__all__ = [
    "Branch",
    "Cluster",
    "KMeans",
    "RepeatedBisection",
    "TooFewPointsError",
    "describe_clusters",
    "text_vectorizer",
]
