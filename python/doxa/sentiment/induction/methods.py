"""The public entry to every way of inducing a lexicon."""

import math
import warnings
from collections.abc import Iterable, Mapping

from threadpoolctl import threadpool_limits

from doxa._base.checks import Seed, check_choice, check_seed
from doxa._base.errors import InputError
from doxa._base.run import running
from doxa.sentiment.cues import listed
from doxa.sentiment.induction import pmi
from doxa.sentiment.induction.conjunctions import cluster_adjectives
from doxa.sentiment.induction.graphs import WEIGHTS, Graphs
from doxa.sentiment.induction.propagation import propagate
from doxa.sentiment.induction.words import Words, by_language, join, sample_rows
from doxa.sentiment.reader import Reader, Texts
from doxa.text.lexicon import MAX_SCORE, Lexicon, builtin_scores
from doxa.text.parses import Parses, read_parses
from doxa.text.tokenizer import Tokenizer

METHODS = ("polarityrank", "pmi", "conjunctions")
Seeds = Iterable[str] | Mapping[str, float]

_SEED_SCORE = 4
_RESEEDINGS = 3
_MOST_TOKENS = 20_000_000
#: Below this many tokens, PMI keeps a word after a single meeting with an anchor.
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
    >>> lexicon["crisp"] > 0 > lexicon["laggy"], lexicon.why("crisp").seeds
    (True, ['good', 'bad'])
    """
    check_choice("method", method, METHODS)
    graphs, seed = _check_graphs(method, graph, parses is not None), check_seed(random_state)
    given = _check_seeds(positive, negative)
    seeds = given or _default_seeds(method)
    trees = [] if parses is None else read_parses(parses)
    texts = [parse.text for parse in trees] if texts is None else texts
    tokens = Tokenizer(language).tokenize(texts, n_jobs=n_jobs, progress=progress)
    if len(tokens.ids) > _MOST_TOKENS:
        tokens = tokens.take(sample_rows(tokens, _MOST_TOKENS))

    reader, lexicons, found = Reader(seeds), [], set()
    # BLAS would otherwise take threads that n_jobs did not grant.
    with running("Inducing a lexicon", n_jobs, progress) as run, threadpool_limits(1):
        for _, _, part in by_language(tokens):
            words = Words(reader.read(part), seeds)
            present = {term: seeds[term] for term in words.terms if seeds.get(term)}
            found |= present.keys()
            if seeds and len({score > 0 for score in present.values()}) < 2:
                continue
            if method == "polarityrank":
                links = Graphs(words, trees, run._replace(report=lambda _: None)).combine(graphs)
                lexicons.append(
                    propagate(words, links, present, _RESEEDINGS * bool(given), run.threads)
                )
            elif method == "pmi":
                lexicons.append(_by_pmi(words, present))
            else:
                lexicons.append(cluster_adjectives(words, present, seed))
    if not lexicons:
        seen = ", ".join(sorted(found)[:5]) or "none"
        raise InputError(f"the texts must hold a positive and a negative seed word; found: {seen}")
    if missing := [term for term in given if term not in found]:
        warnings.warn(f"these seeds are not words of the texts: {', '.join(missing)}", stacklevel=2)
    return join(lexicons)


def _check_graphs(method: str, graph: str | Iterable[str] | None, has_parses: bool) -> set[str]:
    if method != "polarityrank" and (graph is not None or has_parses):
        raise InputError(f"graph and parses are for the method 'polarityrank', not {method!r}")
    if graph is None:
        return {name for name in WEIGHTS if name != "dependency" or has_parses}
    names = list(graph) if isinstance(graph, Iterable) and not isinstance(graph, str) else [graph]
    for name in names or [None]:
        check_choice("graph", name, WEIGHTS)
    if ("dependency" in names) != has_parses:
        raise InputError("the graph 'dependency' and parses go together: give both or neither")
    return set(names)


def _check_seeds(positive: Seeds | None, negative: Seeds | None) -> dict[str, float]:
    if positive is None and negative is None:
        return {}
    poles = []
    for sign, words in ((1, positive), (-1, negative)):
        if not isinstance(words, Mapping):
            words = dict.fromkeys(pmi.seed_words([] if words is None else words), _SEED_SCORE)
        poles.append({term: sign * abs(score) for term, score in Lexicon(dict(words)).items()})
    if not all(poles):
        raise InputError("give both positive and negative seeds, or neither")
    if both := poles[0].keys() & poles[1].keys():
        raise InputError(f"{min(both)!r} cannot be both a positive and a negative seed")
    return poles[0] | poles[1]


def _default_seeds(method: str) -> dict[str, float]:
    if method == "pmi":
        return _check_seeds(listed("seeds_positive"), listed("seeds_negative"))
    return builtin_scores() if method == "polarityrank" else {}


def _by_pmi(words: Words, seeds: dict[str, float]) -> Lexicon:
    tokens = words.tokens
    anchors = [[term for term in seeds if sign * seeds[term] > 0] for sign in (1, -1)]
    min_hits = min(1 + len(tokens.ids) // _TOKENS_PER_HIT, pmi.MIN_HITS)
    found = pmi.orientations(tokens, words.positions, 1, anchors, 1)
    found |= pmi.orientations(tokens, pmi.find_phrases(tokens), 2, anchors, min_hits)
    scores = {term: MAX_SCORE * math.tanh(bits / MAX_SCORE) for term, bits in found.items()} | seeds
    # A word seen once beside one pole gets an extreme ratio, which must not top the list.
    counts = dict(zip(words.terms, words.counts.tolist(), strict=True))
    salience = {
        term: min(abs(score), 2) * counts.get(term, 1) / (counts.get(term, 1) + 50)
        for term, score in scores.items()
    }
    return Lexicon(scores, salience, seeds=list(seeds))
