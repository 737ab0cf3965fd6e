"""The document vectors that cluster best."""

from doxa.features.vectorizer import Vectorizer

_TEXTS_PER_REQUIRED_USE = 200
_MOST_REQUIRED_USES = 3


def text_vectorizer(n_texts: int) -> Vectorizer:
    """A vectorizer for clustering a corpus of this size.

    The plain idf gives common words less weight than the smooth one does, and they are what
    blurs clusters. Words in only a text or two tie nothing together, unless the corpus is tiny.
    """
    min_df = min(_MOST_REQUIRED_USES, 1 + n_texts // _TEXTS_PER_REQUIRED_USE)
    return Vectorizer(weighting="tfidf", idf="plain", stop_words="auto", min_df=min_df)
