"""The public entry to every way of inducing a lexicon."""

import math
from collections.abc import Iterable

import numpy as np

from doxa._base.checks import Seed, check_choice, check_seed
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa.sentiment.cues import listed
from doxa.sentiment.induction import pmi
from doxa.sentiment.induction.conjunctions import cluster_adjectives
from doxa.sentiment.induction.graphs import WEIGHTS
from doxa.sentiment.induction.links import Occurrences
from doxa.sentiment.induction.pulls import strongest_pulls
from doxa.sentiment.induction.seeds import Seeds, check_seeds, seeded_words
from doxa.sentiment.induction.shards import DEFAULT_GRAPHS, Plan, count_terms
from doxa.sentiment.induction.words import by_language, join
from doxa.sentiment.reader import Reader, Texts
from doxa.text.lexicon import MAX_SCORE, Lexicon
from doxa.text.parses import Parses, read_parses
from doxa.text.tokenizer import Tokenizer

METHODS = ("polarityrank", "pmi", "conjunctions")

#: Below this many tokens, PMI keeps a phrase after a single meeting with an anchor.
_TOKENS_PER_HIT = 50_000


def induce_lexicon(
    texts: Texts | None,
    positive: Seeds | None = None,
    negative: Seeds | None = None,
    method: str = "polarityrank",
    *,
    graph: str | Iterable[str] | None = None,
    parses: Parses | None = None,
    language: str = "auto",
    n_jobs: int | None = -1,
    random_state: Seed = 0,
    progress: bool = False,
) -> Lexicon:
    """Learn which words are good and bad in unlabelled texts.

    Parameters
    ----------
    texts : list of str, or None to take the texts of ``parses``
    positive, negative : lists of words, or mappings from word to strength, optional
        The seeds, which are then all that is known of polarity. Without them PolarityRank starts
        from the built-in lexicon, PMI from ten words a pole, and conjunctions from frequency.
    method : {"polarityrank", "pmi", "conjunctions"}, default="polarityrank"
        Propagation through a word graph, Turney's nearness to the seeds (for words and for
        two-word phrases), or Hatzivassiloglou and McKeown's clustering of adjectives.
    graph : str or list of str, optional
        PolarityRank's graphs, among "cooccurrence", "conjunction", "neighbours", "spelling" and
        "dependency". By default the first four, and the last too if there are parses.
    parses : path of a CoNLL-U file, or spaCy documents, optional
    language : {"auto", "en", "zh", "ko"}, default="auto"
        Each language of a mixed corpus is treated apart.
    n_jobs : int, default=-1
        Threads. They never change the result.
    random_state : int, default=0
        Seeds the random starts of "conjunctions". The other methods have none.
    progress : bool, default=False

    Returns
    -------
    Lexicon
        Every word reached. ``top`` lists those that best serve as opinion words.

    Examples
    --------
    >>> texts = ["good and snappy", "snappy and crisp", "bad and laggy", "crisp but laggy"]
    >>> lexicon = induce_lexicon(texts, positive=["good"], negative=["bad"])
    >>> lexicon["crisp"] > 0 > lexicon["laggy"], sorted(lexicon.why("crisp").seeds)
    (True, ['bad', 'good'])
    """
    check_choice("method", method, METHODS)
    graphs, seed = _check_graphs(method, graph, parses is not None), check_seed(random_state)
    given = check_seeds(positive, negative)
    trees = [] if parses is None else read_parses(parses)
    texts = [parse.text for parse in trees] if texts is None else texts
    tokens = Tokenizer(language).tokenize(texts, n_jobs=n_jobs, progress=progress)
    with running("Inducing a lexicon", n_jobs, progress) as run:
        if method == "polarityrank":
            plan = Plan.of(count_terms(tokens), positive, negative)
            return plan.lexicon(plan.count_links(tokens, Run(run.threads)), run, graphs, trees)

        seeds = given
        if method == "pmi" and not given:
            seeds = check_seeds(listed("seeds_positive"), listed("seeds_negative"))
        reading, lexicons = Reader.of(seeds, None, []).read(tokens), []
        rows = dict(by_language(tokens))
        for name, words in seeded_words(count_terms(tokens), seeds, bool(given)).items():
            uses = Occurrences(words, reading.take(rows[name]))
            present = {term: score for term, score in seeds.items() if term in words.index}
            lexicons.append(
                _by_pmi(uses, present)
                if method == "pmi"
                else cluster_adjectives(uses, present, seed)
            )
        return join(lexicons)


def _check_graphs(method: str, graph: str | Iterable[str] | None, has_parses: bool) -> set[str]:
    if method != "polarityrank" and (graph is not None or has_parses):
        raise InputError(f"graph and parses are for the method 'polarityrank', not {method!r}")
    if graph is None:
        return {*DEFAULT_GRAPHS, *["dependency"] * has_parses}
    names = list(graph) if isinstance(graph, Iterable) and not isinstance(graph, str) else [graph]
    for name in names or [""]:
        check_choice("graph", name, WEIGHTS)
    if ("dependency" in names) != has_parses:
        raise InputError("the graph 'dependency' and parses go together: give both or neither")
    return set(names)


def _by_pmi(uses: Occurrences, seeds: dict[str, float]) -> Lexicon:
    words, tokens = uses.words, uses.tokens
    anchors = [[term for term in seeds if sign * seeds[term] > 0] for sign in (1, -1)]
    min_hits = min(1 + len(tokens.ids) // _TOKENS_PER_HIT, pmi.MIN_HITS)
    found = pmi.orientations(tokens, uses.positions, 1, anchors, 1)
    found |= pmi.orientations(tokens, pmi.find_phrases(tokens), 2, anchors, min_hits)
    scores = {term: MAX_SCORE * math.tanh(bits / MAX_SCORE) for term, bits in found.items()} | seeds
    # A word seen once beside one pole gets an extreme ratio, which must not top the list.
    counts = dict(zip(words.terms, words.counts.tolist(), strict=True))
    salience = {
        term: min(abs(score), 2) * counts.get(term, 1) / (counts.get(term, 1) + 50)
        for term, score in scores.items()
    }
    # Words are pulled by the seeds that they stand near.
    meetings = uses.count_pairs(Run())
    signs = np.sign([scores.get(term, 0) for term in words.terms])
    flows = np.sign([seeds.get(term, 0) for term in words.terms])
    pulls = strongest_pulls(abs(meetings), flows, signs, words.terms)
    return Lexicon(scores, salience, dict(zip(words.terms, pulls, strict=True)), list(seeds))
