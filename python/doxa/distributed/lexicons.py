"""PolarityRank, on a graph whose links the workers count."""

from functools import partial

from doxa._base.run import Run, count_threads
from doxa.distributed.shards import Shards
from doxa.sentiment.induction.seeds import Seeds, check_seeds
from doxa.sentiment.induction.shards import Plan, add_counts, count_terms
from doxa.text.lexicon import Lexicon
from doxa.text.tokenizer import Tokenizer


def induce_lexicon(
    texts: Shards,
    positive: Seeds | None = None,
    negative: Seeds | None = None,
    *,
    language: str = "auto",
    n_jobs: int | None = -1,
) -> Lexicon:
    """As :func:`doxa.induce_lexicon` by PolarityRank, in two passes over the texts.

    The graph grows with the vocabulary alone, and is ranked here on ``n_jobs`` threads.
    """
    check_seeds(positive, negative)
    run = Run(count_threads(n_jobs))
    tokens = texts.map(partial(Tokenizer(language).tokenize, n_jobs=1))
    plan = Plan.of(tokens.total(count_terms, add_counts), positive, negative)
    return plan.lexicon(tokens.total(partial(plan.count_links, run=Run()), add_counts), run)
