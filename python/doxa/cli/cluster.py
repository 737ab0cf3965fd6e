"""``doxa cluster``."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from doxa._base.errors import InputError
from doxa._base.messages import counted
from doxa.cli._options import AUTOMATIC, File, Jobs, Language, Out, Reading, Seed
from doxa.cli._output import check_out, print_text, write_result
from doxa.cli._pages import Page, check_page, excerpt, write_page

if TYPE_CHECKING:
    from doxa.cluster import Branch, Cluster, KMeans, RepeatedBisection


def cluster(
    file: File,
    /,
    *,
    clusters: Annotated[int | None, Parameter(alias="-k")] = None,
    method: Literal["bisection", "kmeans"] = "bisection",
    beta: float | None = None,
    split: Literal["gain", "size", "similarity"] = "gain",
    language: Language = "auto",
    out: Out = None,
    page: Page = None,
    reading: Reading = AUTOMATIC,
    jobs: Jobs = -1,
    seed: Seed = 0,
) -> None:
    """Group similar texts, and show each group's name, size and most typical text.

    For example: doxa cluster news.csv -k 10 --out grouped.csv --page groups.html

    Parameters
    ----------
    clusters
        How many groups. Without it, bisection splits for as long as that gains enough.
    method
        Bisection builds a tree. K-means needs -k, takes longer, and fits a little closer.
    beta
        The least gain that is worth a split. Lower values give more groups.
    split
        Which group bisection splits next: the one that gains most, the largest or the loosest.
    """
    import numpy as np

    from doxa.cluster import ClusterVectorizer, RepeatedBisection, describe_clusters
    from doxa.tables import with_results

    check_out(out, file)
    check_page(page, file)
    shared = {"n_jobs": jobs, "progress": sys.stderr.isatty()}
    model = _model(method, clusters, beta, split).set_params(random_state=seed, **shared)
    reviews = reading.texts(file)
    vectorizer = ClusterVectorizer(language=language).set_params(**shared)
    X = vectorizer.fit_transform(reviews.texts)
    labels = model.fit_predict(X)
    found = describe_clusters(X, labels, vectorizer.get_feature_names_out().tolist())
    tree = model.tree() if isinstance(model, RepeatedBisection) else None
    summary = _summary(len(found), int(np.count_nonzero(labels < 0)), len(labels))

    if out is not None:
        # The last entry of each array is for the label -1.
        own_share = model.memberships(X)[np.arange(len(labels)), labels].round(3)
        columns = {
            "cluster": np.array([*range(len(found)), None])[labels],
            "cluster_name": np.array([*(group.name for group in found), None])[labels],
            "membership": np.where(labels < 0, np.nan, own_share),
        }
        write_result(with_results(reviews.table.frame, columns), out, file)
    outline = list(_outline(tree)) if tree else [("", "", group.label) for group in found]
    if page is not None:
        quotes = [[excerpt(reviews.texts[row], 300) for row in group.typical] for group in found]
        title = f"Clusters in {Path(reviews.table.name).name}"
        context = {"summary": summary, "tree": tree, "clusters": found, "quotes": quotes}
        write_page(page, "clusters.html", title=title, **context)
    print_text(f"{summary}\n")
    for first, later, label in outline:
        _print_cluster(found[label], reviews.texts, first, later)


def _model(
    method: str, clusters: int | None, beta: float | None, split: str
) -> KMeans | RepeatedBisection:
    from doxa.cluster import KMeans, RepeatedBisection

    if method == "bisection":
        return RepeatedBisection(clusters, beta=beta, split=split)
    if clusters is None or beta is not None or split != "gain":
        raise InputError("--method kmeans needs --clusters, and takes neither --beta nor --split")
    return KMeans(clusters)


def _summary(n_clusters: int, unplaced: int, rows: int) -> str:

    summary = f"{counted(rows - unplaced, 'text')} in {counted(n_clusters, 'cluster')}."
    return f"{summary} {counted(unplaced, 'row')} had no word to go by." if unplaced else summary


def _outline(root: Branch) -> Iterator[tuple[str, str, int]]:
    """The leaves from top to bottom, each with the lines drawn beside its first and later rows."""
    waiting = [(root, "", "")]
    while waiting:
        branch, first, later = waiting.pop()
        if branch.children:
            upper, lower = branch.children
            waiting += [(lower, later + "`-", later + "  "), (upper, first + "+-", later + "| ")]
        else:
            yield first, later, branch.clusters[0]


def _print_cluster(group: Cluster, texts: list[str], first: str, later: str) -> None:
    print_text(f"{first} {group.label}: {group.name} ({group.size:,})")
    print_text(f"{later}    {excerpt(texts[group.typical[0]], 90)}")
