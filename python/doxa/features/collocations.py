"""Phrases: pairs of words that occur together far more often than by chance (Bouma 2009)."""

from dataclasses import replace

import numpy as np

from doxa._base.arrays import Ragged
from doxa._base.run import Run
from doxa.features.vocabulary import GAP, Vocabulary
from doxa.text.grammar import function_words
from doxa.text.phrases import PhraseFinder
from doxa.text.terms import Kind, Numbering
from doxa.text.tokens import Tokens

_FEWEST_DOCUMENTS = 5
_LEAST_NPMI = 0.5


def find_collocations(tokens: Tokens, run: Run) -> list[str]:
    """Pairs of adjacent content words, judged by normalized PMI over documents."""
    is_content = tokens.of_kind(Kind.WORD) & ~tokens.among(
        function_words("stop_words") | function_words("negators")
    )
    content = Ragged(tokens.bounds, np.where(is_content[tokens.ids], tokens.ids, GAP))
    vocabulary, documents, _ = Vocabulary.discover(
        content, tokens.terms, run, ngram_range=(1, 2), df_range=(_FEWEST_DOCUMENTS, len(tokens))
    )
    first, second = vocabulary.ngrams.T
    pairs = np.flatnonzero(second != GAP)
    shares = documents / max(documents[second == GAP].sum(), 1)
    # Each word of a kept pair is kept too, and words come in the order of their ids.
    words = shares[second == GAP]
    pmi = np.log(shares[pairs] / (words[first[pairs]] * words[second[pairs]]))
    return vocabulary.names(pairs[(pmi > 0) & (pmi >= _LEAST_NPMI * -np.log(shares[pairs]))])


def join_phrases(tokens: Tokens, phrases: list[str]) -> Tokens:
    """Make one token of each occurrence of a phrase."""
    firsts, stops, found = PhraseFinder(phrases).find(tokens)
    numbering = Numbering()
    ids, ends = numbering.numbers(tokens.terms)[tokens.ids], tokens.ends.copy()
    ids[firsts], ends[firsts] = numbering.numbers(phrases)[found], tokens.ends[stops - 1]
    depth = np.zeros(len(ids) + 1, dtype=np.int8)
    depth[firsts + 1] += 1
    depth[stops] -= 1
    joined = replace(tokens, terms=numbering.terms, ids=ids, ends=ends)
    return joined.keep(np.cumsum(depth[:-1], dtype=np.int8) == 0)
