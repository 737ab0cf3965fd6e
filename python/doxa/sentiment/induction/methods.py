"""The public entry to every way of inducing a lexicon."""

from collections.abc import Iterable

from doxa._base.checks import Seed, check_choice, check_seed
from doxa._base.errors import InputError
from doxa._base.run import Run, running
from doxa.sentiment.induction.conjunctions import cluster_adjectives
from doxa.sentiment.induction.graphs import WEIGHTS
from doxa.sentiment.induction.lexicons import join
from doxa.sentiment.induction.links import Occurrences
from doxa.sentiment.induction.pmi import pmi_lexicon
from doxa.sentiment.induction.seeds import Seeds, check_seeds, seeded_words, stock_seeds
from doxa.sentiment.induction.shards import DEFAULT_GRAPHS, Plan, count_terms
from doxa.sentiment.induction.words import by_language
from doxa.sentiment.reader import Reader, Texts
from doxa.text.lexicon import Lexicon
from doxa.text.parses import Parses, read_parses
from doxa.text.tokenizer import Tokenizer

METHODS = ("polarityrank", "pmi", "conjunctions")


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
        from the built-in lexicon, and the other methods are oriented by ten words a pole.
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
        Starts the eigenvector search of "conjunctions" without seeds. Nothing else is random.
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

        seeds = stock_seeds() if method == "pmi" and not given else given
        rows, lexicons = dict(by_language(tokens)), []
        for name, words in seeded_words(count_terms(tokens), seeds, bool(given)).items():
            own = tokens if len(rows) == 1 else tokens.take(rows[name])
            if method == "pmi":
                lexicons.append(pmi_lexicon(words, own, seeds))
            else:
                uses = Occurrences(words, Reader.of(seeds).read(own))
                lexicons.append(cluster_adjectives(uses, seeds, seed))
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
