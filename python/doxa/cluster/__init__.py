"""Flat and hierarchical clustering of document vectors, and names for what they find."""

from doxa.cluster.base import TooFewPointsError
from doxa.cluster.bisection import Branch, RepeatedBisection
from doxa.cluster.kmeans import KMeans
from doxa.cluster.naming import Cluster, describe_clusters
from doxa.cluster.vectors import ClusterVectorizer

__all__ = [
    "Branch",
    "Cluster",
    "ClusterVectorizer",
    "KMeans",
    "RepeatedBisection",
    "TooFewPointsError",
    "describe_clusters",
]
