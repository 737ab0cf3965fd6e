"""Topic models against tomotopy, topica, scikit-learn and gensim.

A peer trains for a set number of passes, and doxa for as many as it needs to do as well. Loading
a peer's corpus is off the clock; doxa's time is all of ``fit``.
"""

import multiprocessing
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import tomotopy
import topica
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy.sparse import csr_array
from scipy.special import digamma
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from threadpoolctl import threadpool_limits

import doxa
from benches.corpora import column
from benches.peers import _topic_models as models
from benches.peers._topic_models import ALPHA, CORPORA, ETA, Corpus, Fit, load
from benches.race import Entrant, Settings, race
from doxa._base.arrays import to_csr
from doxa._base.run import Run, count_threads
from doxa.topics.gibbs import Plan, Sampler

# The peers' sweeps, by the number of topics.
SWEEPS = {20: 100, 100: 100, 1000: 50}
SAMPLERS = {"tomotopy": models.fit_tomotopy, "topica": models.fit_topica}
# doxa gives up at this multiple of the peer's passes.
PATIENCE = 10


def gibbs_newsgroups(settings: Settings) -> None:
    _gibbs("en-newsgroups", settings)


def gibbs_imdb(settings: Settings) -> None:
    _gibbs("en-imdb", settings)


def gibbs_shopping(settings: Settings) -> None:
    _gibbs("zh-shopping", settings)


def gibbs_peers(settings: Settings) -> None:
    """Which peer is the faster, on a tenth of each corpus."""
    _header("The peers' samplers", settings, "Corpus", "K", *SAMPLERS)
    for name, (n_topics, sweeps) in product(CORPORA, SWEEPS.items()):
        task = load(name, 0.1), n_topics, sweeps, settings.threads
        fits = _in_turn([partial(fit, *task) for fit in SAMPLERS.values()], settings)
        _row(name, n_topics, *(f"{fit.seconds:.2f} s, {fit.log_likelihood:.3f}" for fit in fits))


def schemes(settings: Settings) -> None:
    corpus = load("en-newsgroups")
    _header(f"Parallel schemes on {corpus}", settings, "K", "Scheme", "Seconds", "Quality")
    names = ["blocks", "merge", "shared"] + ["none"] * (settings.threads == 1)
    fit = partial(models.fit_doxa, corpus, 100, SWEEPS[100], settings.threads)
    fits = _in_turn([partial(fit, parallel=name) for name in names], settings)
    for name, found in zip(names, fits, strict=True):
        quality = f"{found.log_likelihood:.3f}, perplexity {corpus.perplexity(found.topics):.0f}"
        _row(100, name, f"{found.seconds:.2f}", quality)


def memory(settings: Settings) -> None:
    """Each fit has a fresh process, whose peak only Linux can reset."""
    _header("Peak MB above the loaded matrix", settings, "Corpus", "K", "doxa", "tomotopy")
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for name, n_topics in product(CORPORA, SWEEPS):
            task = load(name).counts, n_topics, settings.threads
            peaks = [pool.submit(_peak_growth, ours, *task).result() for ours in (True, False)]
            _row(name, n_topics, *peaks)


def variational(settings: Settings) -> None:
    peers = {
        "scikit-learn, batch": partial(models.fit_scikit_learn, method="batch"),
        "scikit-learn, online": partial(models.fit_scikit_learn, method="online"),
        "gensim": models.fit_gensim,
    }
    passes = 5
    columns = "Peer", "Seconds", "Perplexity", "doxa's rounds", "Seconds", "Perplexity", "Ratio"
    for corpus in (load(name, 0.25) for name in CORPORA):
        _header(f"Variational EM on {corpus}, K = 20", settings, *columns)
        ours = partial(models.fit_doxa, corpus, 20, threads=settings.threads, method="variational")
        after = cache(lambda rounds: corpus.perplexity(ours(rounds).topics))  # noqa: B023
        fits = _in_turn(
            [partial(fit, corpus, 20, passes, settings.threads) for fit in peers.values()], settings
        )
        for name, theirs in zip(peers, fits, strict=True):
            target = corpus.perplexity(theirs.topics)
            tried = range(1, PATIENCE * passes + 1)
            rounds = next((rounds for rounds in tried if after(rounds) <= target), tried[-1])
            [fit] = _in_turn([partial(ours, rounds)], settings)
            _row(
                name,
                *(f"{theirs.seconds:.3g}", f"{target:.0f}", rounds),
                *(f"{fit.seconds:.3g}", f"{after(rounds):.0f}"),
                f"{theirs.seconds / fit.seconds:.1f}",
            )


def inference(settings: Settings) -> None:
    for name, n_topics in product(CORPORA, (20, 100)):
        _inference(load(name, 0.2, held_out_share=0.5), n_topics, settings)


def coherence(settings: Settings) -> None:
    for name in CORPORA:
        texts = list(map(doxa.Tokenizer(), column(name, sample=CORPORA[name] // 4)))
        vectorizer = doxa.Vectorizer(min_df=5, stop_words="auto")
        model = doxa.LDA(20, n_iter=100).fit(vectorizer.fit_transform(texts))
        topics = model.top_words(vectorizer.get_feature_names_out())
        _coherence(name, topics, texts, settings)


def labeled(settings: Settings) -> None:
    texts, labels, splits = (column("en-reuters", field) for field in ("text", "labels", "split"))
    vectorizer, is_train = doxa.Vectorizer(min_df=5, stop_words="auto"), np.equal(splits, "train")
    counts = vectorizer.fit(np.array(texts, dtype=object)[is_train]).transform(texts)
    has_words = np.diff(counts.indptr) > 0
    train, test = (np.flatnonzero(rows & has_words) for rows in (is_train, ~is_train))
    known, new = (list(models.word_lists(counts[rows])) for rows in (train, test))
    given, threads, sweeps = [labels[row] for row in train], settings.threads, 200

    def tomotopy_shares(model: tomotopy.PLDAModel) -> tuple[list[str], np.ndarray]:
        shares, _ = model.infer([model.make_doc(words) for words in new], workers=threads)
        return list(model.topic_label_dict), np.array(shares)

    def fit_tomotopy() -> tomotopy.PLDAModel:
        model = tomotopy.PLDAModel(alpha=ALPHA, eta=ETA, seed=1)
        model.optim_interval = 0
        for words, tags in zip(known, given, strict=True):
            model.add_doc(words, tags)
        model.train(sweeps, workers=threads)
        return model

    def fit_topica() -> topica.LabeledLDA:
        model = topica.LabeledLDA(alpha=ALPHA, beta=ETA, num_threads=threads)
        model.fit(known, given, iters=sweeps, **models.TOPICA_LAST_STATE)
        return model

    def f1(names: list[str], shares: np.ndarray) -> str:
        truth = MultiLabelBinarizer(classes=names).fit_transform(labels[row] for row in test)
        is_first = shares == shares.max(axis=1, keepdims=True)
        cuts = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
        scores = [f1_score(truth, is_first | (shares >= cut), average="micro") for cut in cuts]
        return f"micro-F1 {scores[cuts.index(0.25)]:.3f}; {max(scores):.3f} at its best threshold"

    ours = doxa.LabeledLDA(alpha=ALPHA, eta=ETA, n_iter=sweeps, n_jobs=threads)
    entrants = {
        "doxa": Entrant(
            lambda: ours.fit(counts[train], given),
            lambda model: f1(model.classes_, model.transform(counts[test])),
        ),
        "tomotopy": Entrant(fit_tomotopy, lambda model: f1(*tomotopy_shares(model))),
        "topica": Entrant(fit_topica, lambda model: f1(model.labels, model.transform(new))),
    }
    race(f"Labeled LDA on en-reuters, {sweeps} sweeps", entrants, settings)


def _gibbs(name: str, settings: Settings) -> None:
    corpus = load(name)
    columns = "Peer", "Seconds", "ln p(w,z)", "doxa's sweeps", "Seconds", "ln p(w,z)", "Ratio"
    _header(f"Gibbs on {corpus}, {tomotopy.isa}", settings, "K", *columns, "Perplexities")
    for n_topics, sweeps in SWEEPS.items():
        peer = "topica" if n_topics == 1000 else "tomotopy"  # As gibbs_peers shows.
        fit_peer = partial(SAMPLERS[peer], corpus, n_topics, sweeps, settings.threads)
        [theirs] = _in_turn([fit_peer], settings)
        needed = _sweeps_to(theirs.log_likelihood, corpus, n_topics, PATIENCE * sweeps)
        fit_ours = partial(models.fit_doxa, corpus, n_topics, needed, settings.threads)
        [ours] = _in_turn([fit_ours], settings)
        _row(
            *(n_topics, peer, f"{theirs.seconds:.3g}", f"{theirs.log_likelihood:.3f}"),
            *(needed, f"{ours.seconds:.3g}", f"{ours.log_likelihood:.3f}"),
            f"{theirs.seconds / ours.seconds:.1f}",
            " / ".join(f"{corpus.perplexity(fit.topics):.0f}" for fit in (theirs, ours)),
        )


def _sweeps_to(target: float, corpus: Corpus, n_topics: int, limit: int) -> int:
    """A seed gives one chain on any number of threads, so this pilot may use them all."""
    counts, alpha = to_csr(corpus.counts, np.uint32), np.full(n_topics, ALPHA)
    sampler = Sampler(counts, Plan(n_topics), alpha, ETA, Run(count_threads(-1)))
    while sampler.sweeps < limit and sampler.assess() < target:
        sampler.sweep(2)
    return sampler.sweeps


def _peak_growth(ours: bool, counts: csr_array, n_topics: int, threads: int) -> int:
    def megabytes(field: str) -> int:
        return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) >> 10

    model = doxa.LDA(n_topics, n_iter=2, n_jobs=threads)
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    if ours:
        model.fit(counts)
    else:
        models.new_tomotopy(n_topics, models.word_lists(counts)).train(2, workers=threads)
    return megabytes("VmHWM") - before


def _inference(corpus: Corpus, n_topics: int, settings: Settings) -> None:
    """Shares come from each document's even tokens, and are scored on its odd ones."""
    threads = settings.threads
    words = [[str(word) for word in document[::2]] for document in corpus.held_out]
    observed, scored = (_count(corpus, start) for start in (0, 1))
    ours, tomo, topi = (
        fit(corpus, n_topics, 50, 1) for fit in (models.fit_doxa, *SAMPLERS.values())
    )
    ours.model.set_params(n_jobs=threads)
    # scikit-learn is lent doxa's topics.
    few = Corpus(corpus.name, corpus.counts[:10], [])
    learn = models.fit_scikit_learn(few, n_topics, 1, threads, "batch").model
    learn.components_ = masses = ours.model.word_counts_.T.toarray() + ETA
    learn.exp_dirichlet_component_ = np.exp(digamma(masses) - digamma(masses.sum(axis=1))[:, None])
    documents = [tomo.model.make_doc(document) for document in words]

    def quality(topics: np.ndarray, shares: np.ndarray) -> str:
        rows, columns = scored.tocoo().coords
        chances = (np.asarray(shares)[rows] * topics.T[columns]).sum(axis=1)
        found = np.exp(-np.average(np.log(chances), weights=scored.data))
        return f"perplexity {found:.0f}, {found / corpus.perplexity(topics):.3f} of its fold-in's"

    runs = {
        "doxa": (lambda: ours.model.transform(observed), ours),
        "tomotopy": (lambda: tomo.model.infer(documents, workers=threads)[0], tomo),
        "topica": (lambda: topi.model.transform(words), topi),
        "scikit-learn": (lambda: learn.transform(observed), ours),
    }
    entrants = {
        name: Entrant(run, partial(quality, fit.topics)) for name, (run, fit) in runs.items()
    }
    race(f"Inference on {len(words):,} of {corpus.name}, K = {n_topics}", entrants, settings)


def _count(corpus: Corpus, start: int) -> csr_array:
    """Counts of every other token of the held-out documents."""
    cells = [(row, word) for row, words in enumerate(corpus.held_out) for word in words[start::2]]
    shape = len(corpus.held_out), corpus.counts.shape[1]
    return csr_array((np.ones(len(cells)), np.array(cells, dtype=np.int32).T), shape)


def _coherence(
    name: str, topics: list[list[str]], texts: list[list[str]], settings: Settings
) -> None:
    options = {"topics": topics, "texts": texts, "dictionary": Dictionary(texts)}
    for measure, theirs in {"umass": "u_mass", "npmi": "c_npmi", "c_v": "c_v"}.items():
        scorer = partial(CoherenceModel, **options, coherence=theirs, processes=settings.threads)
        runs = {
            "doxa": partial(
                doxa.metrics.coherence,
                *(topics, texts, measure),
                like_gensim=True,
                n_jobs=settings.threads,
            ),
            "gensim": lambda scorer=scorer: scorer().get_coherence(),
        }
        entrants = {library: Entrant(run, "{:.9f}".format) for library, run in runs.items()}
        race(f"{measure} of 20 topics on {len(texts):,} of {name}", entrants, settings)


def _in_turn(runs: list[Callable[[], Fit]], settings: Settings) -> list[Fit]:
    """Each run's first fit, with the median of its times."""
    with threadpool_limits(settings.threads):
        fits = [run() for run in runs]
        others = [[run().seconds for run in runs] for _ in range(settings.repeats - 1)]
    for at, fit in enumerate(fits):
        fit.seconds = median([fit.seconds, *(seconds[at] for seconds in others)])
    return fits


def _header(title: str, settings: Settings, *columns: str) -> None:
    print(f"\n{title}; {settings.threads} thread(s), median of {settings.repeats}\n")
    _row(*columns)
    _row(*["---"] * len(columns))


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
