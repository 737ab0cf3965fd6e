"""How well clusters match known classes."""

import numpy as np
from numpy.typing import ArrayLike

from doxa._base.errors import InputError


def cluster_f1(classes: ArrayLike, clusters: ArrayLike) -> float:
    """The F1 of each class with its best cluster, averaged by class size (Larsen and Aone 1999).

    A row whose cluster is -1 counts against its class's recall, and forms no cluster.

    Examples
    --------
    >>> cluster_f1(["a", "a", "b", "b"], [1, 1, 0, -1])
    0.8333333333333333
    """
    from sklearn.metrics.cluster import contingency_matrix

    classes, clusters = np.asarray(classes), np.asarray(clusters)
    if classes.ndim != 1 or classes.shape != clusters.shape or not classes.size:
        raise InputError(
            "classes and clusters must be lists of the same length, at least 1, "
            f"got shapes {classes.shape} and {clusters.shape}"
        )
    shared = contingency_matrix(classes, clusters)
    class_sizes = shared.sum(axis=1)
    shared = shared[:, np.unique(clusters) != -1]
    scores = 2 * shared / np.add.outer(class_sizes, shared.sum(axis=0))
    return float(np.average(scores.max(axis=1, initial=0), weights=class_sizes))
