"""A classifier of raw texts, with calibrated probabilities and explanations."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Matrix
from doxa._base.checks import Seed, check_choice, check_number, check_seed, check_texts
from doxa._base.errors import InputError
from doxa._base.run import running
from doxa.classify.calibration import Calibration, Threshold, review_threshold
from doxa.classify.explanation import Explanation, WordWeights, weigh_words
from doxa.classify.features import fit_features, side_by_side
from doxa.classify.labels import Labels, Positions, balance, check_labels, find_classes
from doxa.classify.methods import (
    FEATURES,
    class_scores,
    default_c,
    default_features,
    make_model,
    term_scores,
)
from doxa.classify.training import HeldOut, Trainer
from doxa.features.vectorizer import Documents

# Explaining holds a number for each feature and class of these many texts.
_EXPLAINED_AT_ONCE = 500


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Learn to label English, Chinese or Korean texts.

    Parameters
    ----------
    method : {"nbsvm", "nb", "binary-nb", "svm", "maxent", "knn"}, default="nbsvm"
    features : dict, optional
        Options of :class:`Vectorizer` to use instead of the method's own, such as
        ``{"ngram_range": (1, 3), "mark_negation": True}``.
    characters : bool or "auto", default="auto"
        Add character n-grams to the words: 1 to 3 long for Chinese and Korean, otherwise 5.
        "auto" adds them for those two languages, and where the mean text has under 100 features.
    imbalance : {"weights", "undersample", "oversample"}, optional
        Treat the classes as equally common, in training and in the probabilities.
    alpha : float, default=1.0
        The pseudo-count of "nb", "binary-nb" and "nbsvm".
    C : float, optional
        Higher values fit the training texts more closely. By default, "nbsvm" takes 0.5 to 3 as
        texts get longer, "svm" 1, and "maxent" 10, the variance of the prior on its weights.
    n_neighbors : int, default=5
        The voters of "knn".
    n_jobs : int or None, default=-1
        Threads for tokenizing, counting and finding neighbours. The result does not depend on them.
    random_state : int, RandomState, Generator or None, default=0
    progress : bool, default=False

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    vectorizers_ : list of Vectorizer
        Of words, then of characters if they are used.
    model_ : estimator
        The model of their columns. Its classes are positions in ``classes_``.
    calibration_ : Calibration
    held_out_confidence_, held_out_correct_ : ndarray
        How the training texts that were held out for calibration fared.

    Examples
    --------
    >>> model = TextClassifier().fit(["clean", "not clean"], ["pos", "neg"])
    >>> model.predict(["The room was not clean"]).tolist()
    ['neg']
    """

    def __init__(
        self,
        method: str = "nbsvm",
        *,
        features: Mapping[str, Any] | None = None,
        characters: bool | str = "auto",
        imbalance: str | None = None,
        alpha: float = 1.0,
        C: float | None = None,
        n_neighbors: int = 5,
        n_jobs: int | None = -1,
        random_state: Seed = 0,
        progress: bool = False,
    ) -> None:
        self.method = method
        self.features = features
        self.characters = characters
        self.imbalance = imbalance
        self.alpha = alpha
        self.C = C
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Documents, y: Iterable[Any]) -> Self:
        """Learn from texts, or whatever else ``Vectorizer`` takes, and a label for each."""
        check_choice("method", self.method, FEATURES)
        check_choice("characters", self.characters, ("auto", True, False))
        check_choice("imbalance", self.imbalance, (None, "weights", "undersample", "oversample"))
        if not isinstance(self.features, Mapping | None):
            raise InputError(f"features must be a dict of options, got {self.features!r}")
        C = None if self.C is None else check_number("C", self.C, above=0)
        seed = check_seed(self.random_state)
        labels = check_labels(y)
        classes = find_classes(labels)
        codes, rng = np.searchsorted(classes, labels), np.random.default_rng(seed)

        options: dict[str, Any] = {"n_jobs": self.n_jobs, "progress": self.progress}
        options |= default_features(self.method, codes) | dict(self.features or {})
        vectorizers, matrix = fit_features(_reusable(X), options, self.characters)
        if matrix.shape[0] != len(labels):
            raise InputError(f"{matrix.shape[0]} texts need one label each, got {len(labels)}")
        matrix = matrix.astype(np.float64, copy=False)
        C = C or default_c(self.method, matrix)
        model = make_model(
            self.method, codes, alpha=self.alpha, C=C, n_neighbors=self.n_neighbors, seed=seed
        )
        trainer = Trainer(model, self.imbalance, options["weighting"] == "tfidf", rng, self.n_jobs)
        with running("Training", 1, self.progress):
            self._calibrate(trainer.hold_out(matrix, codes), rng)
            self.model_ = trainer.fit(matrix, codes)
        self.classes_, self.vectorizers_ = classes, vectorizers
        return self

    def _calibrate(self, held_out: HeldOut, rng: np.random.Generator) -> None:
        scores, n_terms, truth = held_out
        weights = balance(truth, self.imbalance and "weights", rng)
        self.calibration_ = Calibration.fit(scores, n_terms, truth, weights)
        probabilities = np.exp(self.calibration_.log_probabilities(scores, n_terms))
        self.held_out_confidence_ = probabilities.max(axis=1)
        self.held_out_correct_ = probabilities.argmax(axis=1) == truth

    def predict(self, X: Documents) -> Labels:
        """The most probable class of each text."""
        best = self.predict_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Documents) -> Floats:
        """The calibrated probability of each class, of shape (n_texts, n_classes)."""
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Documents) -> Floats:
        """The logarithms of ``predict_proba``."""
        return self._log_probabilities(self._matrix(X))

    def decision_function(self, X: Documents) -> Floats:
        """The log-odds of the second class of two; with more, each class's log-probability."""
        scores = self.predict_log_proba(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def explain(self, text: str, *, rival: Any = None) -> Explanation:
        """Weigh each word of one text for its label, against ``rival`` or else the runner-up."""
        check_is_fitted(self)
        texts, classes = check_texts([text]), self.classes_.tolist()
        if rival is not None:
            check_choice("rival", rival, classes)
        code = None if rival is None else classes.index(rival)
        [scores], [(best, second)], words = self._weigh(texts, code)
        bias = float(scores[best] - scores[second] - words.weights.sum())
        probability, frame = float(np.exp(scores[best])), pd.DataFrame(words.columns(texts))
        return Explanation(classes[best], classes[second], probability, bias, frame)

    def explain_words(self, X: Iterable[str]) -> pd.DataFrame:
        """The ``words`` of ``explain`` for many texts at once, after a column of their ``row``."""
        check_is_fitted(self)
        texts, nothing = check_texts(X), np.empty(0, dtype=np.intp)
        parts = [WordWeights(nothing, nothing, nothing, np.empty(0))]
        for first in range(0, len(texts), _EXPLAINED_AT_ONCE):
            *_, words = self._weigh(texts[first : first + _EXPLAINED_AT_ONCE], None)
            parts.append(words._replace(rows=first + words.rows))
        words = WordWeights._make(map(np.concatenate, zip(*parts, strict=True)))
        return pd.DataFrame({"row": words.rows, **words.columns(texts)})

    def _weigh(self, texts: list[str], rival: int | None) -> tuple[Floats, Positions, WordWeights]:
        """Each text's log-probabilities, its class and rival, and the weights of its words."""
        if (self.features or {}).get("zones"):
            raise InputError("explanations are of plain texts, so they cannot be used with zones")
        tokens = self.vectorizers_[0].tokenizer_.tokenize(texts, n_jobs=self.n_jobs)
        matrix = self._matrix(tokens)
        matrix.sort_indices()
        scores, n_terms = self._log_probabilities(matrix), np.diff(matrix.indptr)
        pairs = np.argsort(-scores, axis=1, kind="stable")[:, :2]
        if rival is not None:
            pairs[:, 1] = rival
        by_class = term_scores(self.model_, matrix)
        own, theirs = np.take_along_axis(by_class, pairs.repeat(n_terms, axis=0), axis=1).T
        weights = (own - theirs) * self.calibration_.slopes(n_terms).repeat(n_terms)
        return scores, pairs, weigh_words(tokens, self.vectorizers_, matrix, weights)

    def threshold(self, target_accuracy: float = 0.95) -> Threshold:
        """The least confidence to accept, for an accuracy that held-out training texts reached."""
        check_is_fitted(self)
        return review_threshold(self.held_out_confidence_, self.held_out_correct_, target_accuracy)

    def review_queue(self, X: Documents, target_accuracy: float = 0.95) -> pd.DataFrame:
        """The row, label and confidence of the texts below ``threshold``, least confident first."""
        least = self.threshold(target_accuracy).confidence
        return queue_below(least, self.predict_proba(X), self.classes_)

    def _matrix(self, X: Documents) -> Matrix:
        check_is_fitted(self)
        documents, blocks = _reusable(X), []
        for fitted in self.vectorizers_:
            # A loaded model takes the threads and progress that it is given now.
            vectorizer = copy(fitted)
            vectorizer.n_jobs, vectorizer.progress = self.n_jobs, self.progress
            blocks.append(vectorizer.transform(documents))
        return side_by_side(blocks)

    def _log_probabilities(self, matrix: Matrix) -> Floats:
        if not matrix.shape[0]:
            return np.empty((0, len(self.classes_)))
        scores = class_scores(self.model_, matrix, self.n_jobs)
        return self.calibration_.log_probabilities(scores, np.diff(matrix.indptr))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def queue_below(least: float, probabilities: Floats, classes: Labels) -> pd.DataFrame:
    """The rows whose best class is less probable than ``least``, the least probable first."""
    confidence = probabilities.max(axis=1)
    rows = np.argsort(confidence, kind="stable")[: np.count_nonzero(confidence < least)]
    labels = classes[probabilities[rows].argmax(axis=1)]
    return pd.DataFrame({"row": rows, "label": labels, "confidence": confidence[rows]})


def _reusable(documents: Documents) -> Documents:
    return list(documents) if isinstance(documents, Iterator) else documents
