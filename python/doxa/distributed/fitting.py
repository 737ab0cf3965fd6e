"""One way in for every estimator that can be fitted on a cluster."""

from typing import Any, TypeVar

from doxa._base.checks import check_number
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa.analysis.batches import LEARNED_BYTES, LEARNED_ROWS
from doxa.classify import NaiveBayes
from doxa.cluster import KMeans
from doxa.distributed.checkpoints import Checkpoint
from doxa.distributed.connection import check_workers, current_client
from doxa.distributed.counting import fit_naive_bayes, fit_vectorizer
from doxa.distributed.gibbs import fit_lda
from doxa.distributed.kmeans import fit_kmeans
from doxa.distributed.matrices import Held
from doxa.distributed.shards import Shards, for_worker, take_fit
from doxa.distributed.tasks import Job, finish
from doxa.features.vectorizer import Vectorizer
from doxa.sentiment import SentimentAnalyzer
from doxa.topics import LDA

Model = TypeVar("Model", Vectorizer, NaiveBayes, SentimentAnalyzer, KMeans, LDA)


def fit(
    model: Model,
    X: Shards,
    y: Shards | None = None,
    *,
    checkpoint: PathLike | None = None,
    checkpoint_seconds: float = 60,
) -> Model:
    """Fit an estimator on the workers, and return it. It is then like any other fitted one.

    What it would hold for each training row, such as ``labels_``, is empty: use ``X.map``.

    Parameters
    ----------
    model : Vectorizer, NaiveBayes, SentimentAnalyzer, KMeans or LDA
    X : Shards
        Texts or matrices, whichever the estimator takes.
    y : Shards, optional
        Labels, for NaiveBayes.
    checkpoint : path, optional
        For KMeans and LDA, a folder that the workers share. The same call resumes from it.
    checkpoint_seconds : float, default=60
        The least time between two checkpoints.
    """
    name = type(model).__name__
    seconds = check_number("checkpoint_seconds", checkpoint_seconds, at_least=0)
    if not isinstance(X, Shards) or not isinstance(y, Shards | None):
        raise InputError("fit takes Shards, which read_texts, read_labels and Shards.of make")
    if isinstance(model, NaiveBayes) != (y is not None):
        raise InputError(f"on a cluster, {name} {'needs' if y is None else 'takes no'} labels")
    if checkpoint is not None and not isinstance(model, KMeans | LDA):
        raise InputError(f"only KMeans and LDA have checkpoints; {name} is fitted in one pass")
    check_workers(current_client())

    def open_checkpoint(held: Held) -> Checkpoint | None:
        return None if checkpoint is None else Checkpoint(checkpoint, seconds, model, held.digests)

    if type(model) is Vectorizer:
        fit_vectorizer(model, X)
    elif type(model) is NaiveBayes and y is not None:
        fit_naive_bayes(model, X, y)
    elif type(model) is SentimentAnalyzer:
        _fit_on_sample(model, X)
    elif type(model) is KMeans:
        fit_kmeans(model, X, open_checkpoint)
    elif type(model) is LDA:
        fit_lda(model, X, open_checkpoint)
    else:
        raise InputError(
            f"a {name} cannot be fitted on a cluster; Vectorizer, NaiveBayes, SentimentAnalyzer, "
            "KMeans and LDA can"
        )
    return model


def _fit_on_sample(model: Any, texts: Shards) -> None:
    """As ``analyze`` does on one machine, since more texts change little."""
    sample = texts.sample(LEARNED_ROWS, LEARNED_BYTES, seed=0)
    [fitted] = finish([Job(for_worker(model).fit).on(sample)])
    take_fit(model, fitted)
