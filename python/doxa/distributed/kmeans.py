"""k-means: a start found on a sample, and then Lloyd's rounds over every shard.

Rows and their labels stay on the workers, which send how the clusters' sums have changed.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from distributed import Future
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.preprocessing import normalize
from sklearn.utils import check_array
from sklearn.utils.extmath import row_norms

from doxa._base.arrays import Floats, Indices, Matrix
from doxa._base.checks import check_integer, check_number, check_seed
from doxa._base.errors import InputError
from doxa._base.run import running
from doxa.cluster import KMeans
from doxa.distributed.checkpoints import Checkpoint
from doxa.distributed.matrices import Held
from doxa.distributed.shards import Batch, Shards, for_worker, height, take_fit
from doxa.distributed.tasks import Job, add_up, finish, start

#: The start is found on so many rows for each cluster, or on this many if that is more.
_ROWS_PER_CLUSTER, _SAMPLE_ROWS = 200, 20_000
_SAMPLE_ENTRIES = 20_000_000


class Totals(NamedTuple):
    """By cluster, the sums of rows, of ones and of squared lengths, or the changes in those."""

    sums: Matrix
    sizes: Floats
    squares: Floats


def fit_kmeans(
    model: KMeans, rows: Shards, open_checkpoint: Callable[[Held], Checkpoint | None]
) -> None:
    """Rounds end once one moves at most ``tol`` of the rows."""
    max_iter = check_integer("max_iter", model.max_iter)
    tol = check_number("tol", model.tol, at_least=0, below=1)
    held = Held.of(rows, _checked)
    checkpoint, blank = open_checkpoint(held), for_worker(clone(model))
    most_moved = tol * sum(facts.n_rows for facts in held.facts)

    # The rows are labelled by the centres of `before`, and those labels add up to `totals`.
    if saved := checkpoint and checkpoint.load():
        before, totals = (Totals(*saved[name]) for name in ("before", "totals"))
        rounds, moved = saved["rounds"], saved["moved"]
        labels = _label(_fitted(blank, before), held)
    else:
        before = _start(model, held)
        labels = _label(_fitted(blank, before), held)
        (totals, moved), rounds = _changes(blank, held, [None] * len(labels), labels), 1
    with running("Clustering", progress=model.progress):
        while moved > most_moved and rounds < max_iter and totals.sizes.all():
            if checkpoint and checkpoint.is_due:
                checkpoint.save(
                    before=list(before), totals=list(totals), rounds=rounds, moved=moved
                )
            earlier, labels = labels, _label(_fitted(blank, totals), held)
            change, moved = _changes(blank, held, earlier, labels)
            if not (totals.sizes + change.sizes).all():
                break  # A cluster would be left empty.
            before, totals, rounds = totals, _sum([totals, change]), rounds + 1
    order = np.argsort(-totals.sizes, kind="stable")
    order = order[totals.sizes[order] > 0]
    fitted = _fitted(blank, Totals(totals.sums[order], totals.sizes[order], totals.squares[order]))
    take_fit(model, fitted)
    model.labels_, model.n_iter_ = np.empty(0, dtype=np.int32), rounds


def _checked(rows: Batch) -> Batch:
    try:
        return check_array(rows, accept_sparse="csr", dtype=np.float64)
    except ValueError as error:
        raise InputError(f"KMeans takes a finite matrix: {str(error)[:80]}") from None


def _start(model: KMeans, held: Held) -> Totals:
    seed = check_seed(model.random_state)
    most = max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * check_integer("n_clusters", model.n_clusters))
    sample = Shards.of(held.matrices).sample(most, _SAMPLE_ENTRIES, seed)
    blank = for_worker(clone(model)).set_params(random_state=seed)
    totals: Totals = finish([Job(_cluster_sample, blank).on(sample)])[0]
    return totals


def _cluster_sample(blank: KMeans, rows: Batch) -> Totals:
    return _count_moves(blank, rows, None, clone(blank).fit(rows).labels_)[0]


def _fitted(blank: KMeans, totals: Totals) -> KMeans:
    model: KMeans = clone(blank)
    model.sizes_, model.n_features_in_ = totals.sizes.astype(np.intp), totals.sums.shape[1]
    if model.metric == "cosine":
        model._store_directions(totals.sums.toarray())
    else:
        model._store_means(totals.sums.toarray(), totals.squares, np.zeros(1))
    return model


def _label(model: KMeans, held: Held) -> list[Future[Any]]:
    job = Job(model.predict)
    return start([job.on(matrix) for matrix in held.matrices])


def _changes(
    blank: KMeans, held: Held, earlier: Sequence[Any], labels: Sequence[Any]
) -> tuple[Totals, int]:
    job = Job(_count_moves, blank)
    tasks = [job.on(*own) for own in zip(held.matrices, earlier, labels, strict=True)]
    changes: tuple[Totals, int] = finish([add_up(_add_moves, tasks)])[0]
    return changes


def _count_moves(
    model: KMeans, rows: Batch, earlier: Indices | None, labels: Indices
) -> tuple[Totals, int]:
    """What the rows that changed cluster add and take away, and their number."""
    earlier = np.full(height(rows), -1) if earlier is None else earlier
    moved = np.flatnonzero(earlier != labels)
    clusters, signs = np.append(labels[moved], earlier[moved]), np.repeat([1.0, -1.0], len(moved))
    places, is_real = np.tile(np.arange(len(moved)), 2), clusters >= 0
    moves = csr_array(
        (signs[is_real], (clusters[is_real], places[is_real])), shape=(model.n_clusters, len(moved))
    )
    points = csr_array(rows[moved])
    if model.metric == "cosine" and len(moved):
        points = normalize(points)
    sizes, squares = moves @ np.ones(len(moved)), moves @ row_norms(points, squared=True)
    return Totals(moves @ points, sizes, squares), len(moved)


def _add_moves(parts: Sequence[tuple[Totals, int]]) -> tuple[Totals, int]:
    return _sum([totals for totals, _ in parts]), sum(moved for _, moved in parts)


def _sum(parts: Sequence[Totals]) -> Totals:
    return Totals(*(sum(others, first) for first, *others in zip(*parts, strict=True)))
