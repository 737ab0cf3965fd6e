"""Texts to a sparse document-term matrix."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil, floor
from numbers import Integral
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2
from sklearn.utils.validation import check_is_fitted

from doxa._base.arrays import Floats, Indices, Matrix, Ragged
from doxa._base.checks import check_choice, check_integer, check_number, check_texts
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa.features.characters import character_offsets, character_units
from doxa.features.collocations import find_collocations, join_phrases
from doxa.features.keywords import top_terms
from doxa.features.units import Units, WordUnits, texts_or_tokens, word_rules
from doxa.features.vocabulary import GAP, Discovery, Vocabulary
from doxa.features.zones import merge_zones, zone_texts
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens
from doxa.text.user_terms import WordList

#: Texts, token lists, ready ``Tokens``, or (with ``zones``) a frame or mapping of text columns.
Documents = Any

_LONGEST_NGRAM = 10


class Places(NamedTuple):
    """Each n-gram that is counted: its text, its column, and where it was typed."""

    rows: Indices
    columns: Indices
    starts: Indices
    ends: Indices


class Vectorizer(TransformerMixin, BaseEstimator):
    """Turn texts or token lists into a SciPy CSR array, with a column for each n-gram.

    Parameters
    ----------
    weighting : {"count", "boolean", "tfidf"}, default="count"
        TF-IDF rows are scaled to unit length.
    ngram_range : (int, int), default=(1, 1)
        The shortest and longest n-gram.
    analyzer : {"word", "char"}, default="word"
        What the n-grams are made of. Characters need no segmenter, and take no word options.
    min_df, max_df : int or float, default=1 and 1.0
        Keep what occurs in this many documents, or (a float) in this share of them.
    max_features : int, optional
        Keep only so many columns: those in the most documents.
    stop_words : {"auto", "en", "zh", "ko"}, list of str or path, optional
        "auto" joins the three built-in lists, none of which holds a negator.
    sublinear_tf : bool, default=False
        For TF-IDF, use 1 + ln(count).
    idf : {"smooth", "plain"}, default="smooth"
        ln((1 + N) / (1 + df)) + 1 as in scikit-learn, or ln(N / df).
    language, terms, punctuation
        As for ``Tokenizer``.
    min_length : int, default=1
        Drop shorter words, except in Chinese and Korean.
    reduce : {"stem", "lemma"}, optional
        Reduce English words.
    mark_negation : bool, default=False
        Prefix ``NOT_`` to the words between a negator and the next punctuation.
    phrases : bool, default=False
        Learn pairs such as "battery life", listed in ``phrases_``, and count each as one word.
    zones : dict, optional
        Weights of text columns, such as ``{"title": 2, "body": 1}``. The input is then a frame.

    Examples
    --------
    >>> vectorizer = Vectorizer(stop_words="auto")
    >>> vectorizer.fit_transform(["The fan is loud, so loud", "It isn't loud"]).toarray().tolist()
    [[1, 0, 2], [0, 1, 1]]
    >>> vectorizer.get_feature_names_out().tolist()
    ['fan', "isn't", 'loud']
    """

    def __init__(
        self,
        *,
        weighting: Literal["count", "boolean", "tfidf"] = "count",
        ngram_range: tuple[int, int] = (1, 1),
        analyzer: Literal["word", "char"] = "word",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        stop_words: WordList | None = None,
        sublinear_tf: bool = False,
        idf: Literal["smooth", "plain"] = "smooth",
        language: str = "auto",
        terms: WordList | None = None,
        punctuation: bool = False,
        min_length: int = 1,
        reduce: Literal["stem", "lemma"] | None = None,
        mark_negation: bool = False,
        phrases: bool = False,
        zones: Mapping[str, float] | None = None,
        n_jobs: int | None = -1,
        progress: bool = False,
    ) -> None:
        self.weighting = weighting
        self.ngram_range = ngram_range
        self.analyzer = analyzer
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.stop_words = stop_words
        self.sublinear_tf = sublinear_tf
        self.idf = idf
        self.language = language
        self.terms = terms
        self.punctuation = punctuation
        self.min_length = min_length
        self.reduce = reduce
        self.mark_negation = mark_negation
        self.phrases = phrases
        self.zones = zones
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Documents, y: object = None) -> Self:
        """Learn the columns, and how many documents hold each."""
        self._fit(X)
        return self

    def fit_transform(self, X: Documents, y: object = None) -> Matrix:
        """Fit and transform, tokenizing once."""
        return self._weigh(self._count(*self._fit(X)))

    def transform(self, X: Documents) -> Matrix:
        """A row for each document. What ``fit`` never saw is ignored."""
        return self._weigh(self._count_new(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The name of each column, in alphabetical order."""
        check_is_fitted(self)
        return np.array(self.feature_names(slice(None)), dtype=object)

    def feature_names(self, columns: Any) -> list[str]:
        """The names of some columns."""
        return self.columns_.names(columns, " " if self.analyzer == "word" else "")

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each name. It is built anew on each use, so keep it in a variable."""
        return {name: column for column, name in enumerate(self.get_feature_names_out())}

    @property
    def idf_(self) -> Floats:
        """The inverse document frequency of each column."""
        return self._idf(self.document_counts_)

    def keywords(self, X: Documents, n: int = 5) -> list[list[tuple[str, float]]]:
        """Each document's ``n`` terms of highest TF-IDF, with those weights before scaling."""
        n = check_integer("n", n)
        weights = self._tfidf(self._merge_zones(self._count_new(X), largest=False))
        return top_terms(weights, n, self.feature_names)

    def locate(self, X: Iterable[str] | Tokens) -> Places:
        """Where the counted n-grams are in some texts, shorter n-grams first."""
        check_is_fitted(self)
        rows = X if isinstance(X, Tokens) else check_texts(X)
        if self.analyzer == "char":
            units, starts = self._units(rows), character_offsets(_texts(rows))
            ends = starts + 1
        else:
            tokens, words = self._with_phrases(self._tokens(rows)), WordUnits(self.rules_)
            units, is_kept = words.collect([tokens]), words.kept(tokens)
            starts, ends = tokens.starts[is_kept], tokens.ends[is_kept]
        columns = self.columns_.locate(*units)
        reaches, firsts = np.nonzero(columns != GAP)
        texts = units.documents.row_numbers()[firsts]
        return Places(texts, columns[reaches, firsts], starts[firsts], ends[firsts + reaches])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "columns_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fit(self, X: Documents) -> tuple[Ragged, Indices]:
        """Returns the documents of units, and where their terms are in the vocabulary."""
        ngram_range = self._prepare()
        rows = self._rows(X)
        n_zones = len(self.zones or [None])
        n_documents = len(rows) // n_zones
        df_range = self._df_range(n_documents)
        if self.phrases:
            rows = self._tokens(rows)
            self.phrases_ = find_collocations(rows, Run())
        units = self._units(rows)
        with running("Finding terms", self.n_jobs, self.progress) as run:
            found = Vocabulary.discover(
                *units,
                run,
                ngram_range=ngram_range,
                df_range=df_range,
                max_features=self.max_features,
                rows_per_document=n_zones,
            )
        self._keep(found, n_documents)
        return units.documents, found.positions

    # A corpus in parts is fitted by _prepare, then _survey of each part, then _conclude.

    def _prepare(self) -> tuple[int, int]:
        ngram_range = self._check_parameters()
        # Word lists are read now, so that a fitted model does not depend on their files.
        self.tokenizer_ = Tokenizer(self.language, terms=self.terms)
        self.rules_ = word_rules(
            self.stop_words, self.punctuation, self.min_length, self.reduce, self.mark_negation
        )
        self.phrases_ = []
        return ngram_range

    def _survey(self, texts: list[str]) -> tuple[Vocabulary, Indices]:
        ngram_range = self._check_parameters()
        units = self._units(self._rows(texts))
        return Vocabulary.discover(*units, Run(), ngram_range=ngram_range)[:2]

    def _conclude(self, found: Vocabulary, frequencies: Indices, n_documents: int) -> None:
        least, most = self._df_range(n_documents)
        is_kept = (least <= frequencies) & (frequencies <= most)
        kept = Vocabulary(found.terms, found.ngrams[is_kept])
        self._keep(kept.arranged(frequencies[is_kept], self.max_features), n_documents)

    def _df_range(self, n_documents: int) -> tuple[int, int]:
        return (
            _documents("min_df", self.min_df, n_documents, ceil),
            _documents("max_df", self.max_df, n_documents, floor),
        )

    def _keep(self, found: Discovery, n_documents: int) -> None:
        if not len(found.vocabulary):
            raise InputError(
                f"no terms are left in {n_documents} documents with min_df={self.min_df} and "
                f"max_df={self.max_df}: the texts may be empty or hold only stop words"
            )
        self.columns_, self.document_counts_ = found.vocabulary, found.frequencies
        self.n_documents_ = n_documents

    def _check_parameters(self) -> tuple[int, int]:
        check_choice("weighting", self.weighting, ("count", "boolean", "tfidf"))
        check_choice("analyzer", self.analyzer, ("word", "char"))
        check_choice("idf", self.idf, ("smooth", "plain"))
        if self.max_features is not None:
            check_integer("max_features", self.max_features)
        for zone, weight in (self.zones or {}).items():
            check_number(f"the weight of zone {zone!r}", weight, at_least=1)
        word_options = (self.stop_words, self.terms, self.reduce)
        if self.analyzer == "char" and (
            self.mark_negation or self.phrases or any(option is not None for option in word_options)
        ):
            raise InputError(
                "stop_words, terms, reduce, mark_negation and phrases need analyzer='word'"
            )
        if np.shape(self.ngram_range) != (2,):
            raise InputError(f"ngram_range must be a pair such as (1, 2), got {self.ngram_range!r}")
        shortest = check_integer("the start of ngram_range", self.ngram_range[0])
        return shortest, check_integer(
            "the end of ngram_range", self.ngram_range[1], at_least=shortest, at_most=_LONGEST_NGRAM
        )

    def _rows(self, X: Documents) -> Tokens | list[str]:
        if self.zones:
            return zone_texts(X, self.zones)
        return X if isinstance(X, Tokens) else texts_or_tokens(X)

    def _tokens(self, rows: Tokens | list[str]) -> Tokens:
        return self.tokenizer_.tokenize(rows, n_jobs=self.n_jobs, progress=self.progress)

    def _with_phrases(self, tokens: Tokens) -> Tokens:
        return join_phrases(tokens, self.phrases_) if self.phrases_ else tokens

    def _units(self, rows: Tokens | list[str], *, lone_words: bool = False) -> Units:
        if self.analyzer == "char":
            return character_units(_texts(rows))
        words = WordUnits(self.rules_, lone_words=lone_words)
        if self.phrases_ or isinstance(rows, Tokens):
            return words.collect([self._with_phrases(self._tokens(rows))])
        return words.collect(
            self.tokenizer_.batches(rows, n_jobs=self.n_jobs, progress=self.progress)
        )

    def _count_new(self, X: Documents) -> Matrix:
        # check_is_fitted alone would take a tenth of the time for one text.
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        lone_words = self.columns_.ngrams.shape[1] == 1
        documents, terms = self._units(self._rows(X), lone_words=lone_words)
        return self._count(documents, self.columns_.encode(terms))

    def _count(self, documents: Ragged, positions: Indices) -> Matrix:
        with running("Counting terms", self.n_jobs, self.progress) as run:
            return self.columns_.count_encoded(documents, positions, run)

    def _merge_zones(self, counts: Matrix, *, largest: bool) -> Matrix:
        return merge_zones(counts, self.zones, largest=largest) if self.zones else counts

    def _weigh(self, counts: Matrix) -> Matrix:
        if self.weighting == "boolean":
            counts.data.fill(1)
        weights = self._merge_zones(counts, largest=self.weighting == "boolean")
        if self.weighting == "tfidf":
            inplace_csr_row_normalize_l2(self._tfidf(weights))
        return weights

    def _tfidf(self, counts: Matrix) -> Matrix:
        """Weigh the counts in place."""
        tf = 1 + np.log(counts.data, dtype=np.float64) if self.sublinear_tf else counts.data
        # Whichever is fewer: a logarithm for each column, or one for each entry.
        if counts.nnz < len(self.columns_):
            counts.data = tf * self._idf(self.document_counts_[counts.indices])
        else:
            counts.data = tf * self.idf_.take(counts.indices)
        return counts

    def _idf(self, document_counts: Indices) -> Floats:
        smoothing = int(self.idf == "smooth")
        return np.log((self.n_documents_ + smoothing) / (document_counts + smoothing)) + smoothing


def _texts(rows: Tokens | list[str]) -> Sequence[str]:
    return rows.texts if isinstance(rows, Tokens) else rows


def _documents(name: str, limit: float, n_documents: int, whole: Callable[[float], int]) -> int:
    if isinstance(limit, Integral):
        return check_integer(name, limit, at_least=0)
    share = check_number(f"{name}, as a share,", limit, at_least=0, at_most=1)
    return whole(round(share * n_documents, 9))
