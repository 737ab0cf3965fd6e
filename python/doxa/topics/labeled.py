"""Labeled LDA: topics that are the labels of the documents."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, MatrixLike, Ragged, bounds_of
from doxa._base.checks import Seed, check_integer, check_number, check_seed
from doxa._base.errors import InputError
from doxa._base.run import running
from doxa.metrics.mixture import shares
from doxa.topics import checks
from doxa.topics.base import largest
from doxa.topics.gibbs import Plan, Sampler
from doxa.topics.mixture import MixtureModel, smoothed

Label = str | int

BACKGROUND = "(background)"
# A small prior would give the background all of a few documents, not some of every one.
_BACKGROUND_ALPHA = 5.0


class LabeledLDA(MixtureModel):
    """LDA with a topic for each label, open only to documents that have it (Ramage et al. 2009).

    Parameters
    ----------
    alpha : float, default=0.1
        Pseudo-count of each of its labels in a document.
    eta : float, default=0.01
        Pseudo-count of each word in a topic.
    background : bool, default=False
        Add a last topic, open to every document, for the words that belong to no label.
    threshold : float, default=0.25
        ``predict`` gives a text its likeliest label, and any other with at least this share.
    n_iter : int, default=200
        Gibbs sweeps.
    inference_tol : float, default=1e-3
        ``transform`` stops once a round moves less than this share of a document's tokens.
    n_jobs : int, default=-1
    random_state : int, default=0
    progress : bool, default=False

    Attributes
    ----------
    classes_ : list
        The labels, sorted. Topic ``k`` is label ``classes_[k]``.
    word_counts_, document_counts_ : sparse arrays with a column for each topic
    document_labels_ : tuple of two arrays
        The topics that were open to each training document: bounds, and topic numbers.
    log_likelihood_ : float
        ln p(w, z) per token.

    Examples
    --------
    >>> counts = [[3, 1, 0, 0], [2, 0, 2, 1], [0, 0, 3, 2]]
    >>> model = LabeledLDA().fit(counts, [["price"], ["price", "taste"], ["taste"]])
    >>> model.explain([[2, 0, 1, 0]], ["cheap", "bill", "spicy", "sweet"])
    [{'price': ['cheap'], 'taste': ['spicy']}]
    """

    def __init__(
        self,
        *,
        alpha: float = 0.1,
        eta: float = 0.01,
        background: bool = False,
        threshold: float = 0.25,
        n_iter: int = 200,
        inference_tol: float = 1e-3,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.alpha = alpha
        self.eta = eta
        self.background = background
        self.threshold = threshold
        self.n_iter = n_iter
        self.inference_tol = inference_tol
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: MatrixLike, y: Iterable[Any]) -> Self:
        """Learn from word counts, and from each document's label or list of labels.

        A document with an empty list or a missing value may use every topic.
        """
        self._forget()
        n_iter = check_integer("n_iter", self.n_iter)
        eta = checks.check_prior("eta", self.eta)
        counts = checks.whole_counts(checks.check_counts(self, X, fitting=True))
        classes, labels = _number_labels(y, counts.n_rows, self.background)
        n_topics = len(classes) + bool(self.background)
        checks.check_memory(n_topics, counts, bytes_per_cell=8)
        alpha = checks.check_alpha(self.alpha, n_topics)
        alpha[len(classes) :] = _BACKGROUND_ALPHA
        plan = Plan(n_topics, seed=check_seed(self.random_state), labels=labels)
        with running("Finding topics", self.n_jobs, self.progress) as run:
            sampler = Sampler(counts, plan, alpha, eta, run)
            self.history_ = sampler.train(n_iter, tol=0, optimize_priors=False)
        self.n_iter_, self.log_likelihood_ = n_iter, float(self.history_[-1, 1])
        self.classes_, self.document_labels_ = classes, (labels.bounds, labels.values)
        self.alpha_, self.eta_ = alpha, eta
        self.document_counts_, self.word_counts_ = sampler.document_counts(), sampler.word_counts()
        return self

    @property
    def document_topics_(self) -> Floats:
        """The training documents' topic shares, which are zero for the labels that they lack."""
        check_is_fitted(self)
        labels = Ragged(*self.document_labels_)
        is_open = np.zeros(self.document_counts_.shape, dtype=bool)
        is_open[labels.row_numbers(), labels.values] = True
        is_open[~is_open.any(axis=1)] = True
        return shares(smoothed(self.document_counts_, self.alpha_) * is_open)

    def topic_of(self, label: Label) -> int:
        """The label's row of ``components_``, and its column of ``transform``."""
        check_is_fitted(self)
        if label not in self.classes_:
            raise InputError(f"there is no label {label!r} among the {len(self.classes_)} learnt")
        return self.classes_.index(label)

    def label_words(
        self, vocabulary: Iterable[str], n: int = 10, *, relevance: float = 1.0
    ) -> dict[Label, list[str]]:
        """:meth:`top_words` under each topic's label."""
        words = self.top_words(vocabulary, n, relevance=relevance)
        return dict(zip(self.get_feature_names_out(), words, strict=True))

    def suggest(self, X: MatrixLike, n: int = 3) -> list[dict[Label, float]]:
        """Each new document's ``n`` likeliest labels, with their shares. No words, no labels."""
        expected = self._infer(X)
        return [
            {self.classes_[topic]: float(row[topic]) for topic in largest(row, n) if has_words}
            for row, has_words in zip(
                self._label_shares(expected), map(np.any, expected), strict=True
            )
        ]

    def predict(self, X: MatrixLike) -> list[list[Label]]:
        """Each new document's labels, likeliest first."""
        return [[self.classes_[topic] for topic in topics] for topics in self._tags(self._infer(X))]

    def explain(self, X: MatrixLike, vocabulary: Iterable[str]) -> list[dict[Label, list[str]]]:
        """For each predicted label, the document's words that earned it, weightiest first.

        A word goes to the topic that most probably produced it in that document.
        """
        expected = self._infer(X)
        words = checks.check_vocabulary(vocabulary, self.n_features_in_)
        counts, weights = checks.check_counts(self, X, fitting=False), self._word_weights()
        bounds, all_columns = counts.columns
        explanations = []
        for row, tags in enumerate(self._tags(expected)):
            entries = bounds[row] + np.flatnonzero(counts.values[bounds[row] : bounds[row + 1]])
            columns = all_columns[entries]
            sources = shares(weights[columns] * (expected[row] + self.alpha_))
            order = np.argsort(-sources.max(axis=1) * counts.values[entries], kind="stable")
            columns, owners = columns[order], sources.argmax(axis=1)[order]
            explanations.append(
                {self.classes_[tag]: [words[at] for at in columns[owners == tag]] for tag in tags}
            )
        return explanations

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The label of each topic."""
        check_is_fitted(self)
        return np.array([*self.classes_, BACKGROUND][: self.n_topics_], dtype=object)

    def _label_shares(self, expected: NDArray[np.float32]) -> Floats:
        """Shares among the labels alone, without the background."""
        return shares((expected + self.alpha_)[:, : len(self.classes_)])

    def _tags(self, expected: NDArray[np.float32]) -> list[list[int]]:
        threshold = check_number("threshold", self.threshold, at_least=0, at_most=1)
        # The prior is left out: over many labels it would swamp a short text.
        found = shares(expected[:, : len(self.classes_)].astype(np.float64))
        return [
            largest(row, max(1, int((row >= threshold).sum()))).tolist() if has_words else []
            for row, has_words in zip(found, map(np.any, expected), strict=True)
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _number_labels(y: Any, n_documents: int, background: bool) -> tuple[list[Label], Ragged]:
    """The distinct labels, and the topics open to each document."""
    if y is None:
        raise InputError("LabeledLDA requires y to be passed, but the target y is None")
    if issparse(y) or getattr(y, "ndim", 1) == 2:
        y = _from_table(y)
    rows = [_labels_of(value) for value in (y if isinstance(y, Iterable) else np.asarray(y))]
    if len(rows) != n_documents:
        raise InputError(f"there are {n_documents} documents, but labels for {len(rows)}")
    classes = sorted(set().union(*rows), key=lambda label: (isinstance(label, str), label))
    check_integer("the number of labels", len(classes), at_most=checks.MAX_TOPICS - 1)
    topic_of = {label: topic for topic, label in enumerate(classes)}
    extra = [len(classes)] if background else []
    topics = [sorted(map(topic_of.__getitem__, row)) + extra if row else [] for row in rows]
    values = np.array([topic for row in topics for topic in row], dtype=np.int32)
    return classes, Ragged(bounds_of([len(row) for row in topics]), values)


def _from_table(table: Any) -> list[list[Any]]:
    """A table of zeros and ones marks labels by column. Any other lists them in its cells."""
    cells = np.asarray(table.toarray() if hasattr(table, "toarray") else table)
    if cells.shape[1] == 1 or not np.isin(cells, (0, 1)).all():
        return list(cells.tolist())
    names = list(getattr(table, "columns", range(cells.shape[1])))
    return [[names[column] for column in np.flatnonzero(row)] for row in cells]


def _labels_of(value: Any) -> set[Label]:
    import pandas as pd  # Slow to import, and the other models never need it.

    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    present = [label for label in (value if is_list else [value]) if not pd.isna(label)]
    return {label.item() if isinstance(label, np.generic) else label for label in present} - {""}
