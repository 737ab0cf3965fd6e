"""Tokenizes a few short texts with a tokenizer that is kept from one call to the next.

For one sentence, setting up the rules' arrays takes far longer than recalling its chunks.
"""

import numpy as np

from doxa._base.run import Run
from doxa.text.batches import BatchTokenizer, Options
from doxa.text.tokens import Tokens

FEW_CHARACTERS = 3_000
_MOST_TERMS = 50_000
_MOST_TOKENIZERS = 8

# One in use is out of here, so threads never share it, and an interrupted one never comes back.
_idle: dict[Options, BatchTokenizer] = {}


def tokenize_few(texts: list[str], options: Options, run: Run) -> Tokens:
    """Tokens whose terms are numbered in order of use, so that earlier calls leave no trace."""
    tokenizer = _idle.pop(options, None) or BatchTokenizer(options)
    tokenizer.korean_tags = {}
    shared = tokenizer.tokenize(texts, run)
    numbers: dict[int, int] = {}
    ids = [numbers.setdefault(term, len(numbers)) for term in shared.ids.tolist()]
    terms = [shared.terms[term] for term in numbers]
    if len(_idle) >= _MOST_TOKENIZERS:
        _idle.clear()
    if len(shared.terms) < _MOST_TERMS:
        _idle[options] = tokenizer
    return Tokens(
        texts,
        terms,
        np.array(ids, dtype=np.int32),
        shared.starts,
        shared.ends,
        shared.bounds,
        shared.language,
        shared.korean_tags,
    )
