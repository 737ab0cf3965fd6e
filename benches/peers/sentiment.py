"""Sentiment against VADER and SnowNLP: speed from raw text, and accuracy without labels."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from unittest.mock import patch

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import doxa
from benches.corpora import column
from benches.polarity import balanced_accuracy, lexicon_auc, seeds_of, skewed
from benches.race import Entrant, Settings, race
from doxa.sentiment import PhrasePMI, adaptation
from doxa.sentiment.induction.shards import DEFAULT_GRAPHS
from doxa.sentiment.ngrams import NgramLearner
from doxa.text.tokens import Tokens

CORPORA = ("en-movies", "en-imdb", "en-sentences", "zh-hotel", "zh-shopping", "ko-movies")
#: Where many models are fitted, the large corpora are sampled.
SAMPLES = {"en-imdb": 10_000, "zh-shopping": 15_000, "ko-movies": 20_000}


def scorer(settings: Settings) -> None:
    """Whole corpora, from raw text."""
    vader = SentimentIntensityAnalyzer()
    for corpus, size in (("en-imdb", 3000), ("en-sentences", None), ("en-tweets", None)):
        peer = {"VADER": lambda text: vader.polarity_scores(text)["compound"]}
        _race_scorer(corpus, size, peer, settings)
    from snownlp import SnowNLP  # Loads its models on import.

    peer = {"SnowNLP": lambda text: SnowNLP(text or " ").sentiments - 0.5}
    _race_scorer("zh-hotel", 500, peer, settings)


def one_at_a_time(settings: Settings) -> None:
    """A call for each text. Every repeat gets new texts, so remembered words flatter nobody."""
    ours, vader = doxa.LexiconScorer(), SentimentIntensityAnalyzer()
    ours.predict(["warm"])
    for corpus in ("en-sentences", "en-tweets", "en-restaurants"):
        texts = column(corpus, sample=1000 * settings.repeats)
        calls = {"doxa": lambda text: ours.predict([text]), "VADER": vader.polarity_scores}
        entrants = {name: _by_turns(call, texts, settings.repeats) for name, call in calls.items()}
        race(f"1,000 texts of {corpus}, one a call", entrants, settings)


def analyzer(settings: Settings) -> None:
    """Fitting and labelling, from raw text."""
    vader = SentimentIntensityAnalyzer()
    for corpus, size in (("en-imdb", 300), ("en-imdb", 3000), ("en-tweets", None)):
        texts, labels = column(corpus, sample=size), np.array(column(corpus, "label", size))

        def ours(texts: list[str] = texts) -> np.ndarray:
            tokens = doxa.Tokenizer().tokenize(texts, n_jobs=settings.threads)
            model = doxa.SentimentAnalyzer(n_jobs=settings.threads).fit(tokens)
            return model.decision_function(tokens)

        def peer(texts: list[str] = texts) -> np.ndarray:
            return np.array([vader.polarity_scores(text)["compound"] for text in texts])

        quality = _accuracy_on(labels)
        entrants = {"doxa": Entrant(ours, quality), "VADER": Entrant(peer, quality)}
        race(f"SentimentAnalyzer on {len(texts):,} texts of {corpus}", entrants, settings)


def accuracy(settings: Settings) -> None:
    """Balanced accuracy on whole corpora."""

    def without_labels(corpus: str) -> float:
        tokens, labels = _corpus(corpus, whole=True)
        return balanced_accuracy(_adapted(tokens), labels)

    _table("Whole corpora", {"SentimentAnalyzer": without_labels}, (*CORPORA, "en-tweets"))


def ablation(settings: Settings) -> None:
    """What each step adds to balanced accuracy."""

    def step(score: Callable[[Tokens, str], np.ndarray]) -> Callable[[str], float]:
        return lambda name: balanced_accuracy(score(_corpus(name)[0], name), _corpus(name)[1])

    def scored(tokens: Tokens, lexicon: Mapping[str, float] | None) -> np.ndarray:
        return doxa.LexiconScorer(lexicon).decision_function(tokens)

    def without(owner: object, name: str, stand_in: Callable[..., object]) -> Callable[..., float]:
        return patch.object(owner, name, stand_in)(step(lambda tokens, _: _adapted(tokens)))

    rows = {
        "20 seeds and the rules": step(lambda X, name: scored(X, _seed_lexicon(name))),
        "20 seeds, Turney's phrases": step(
            lambda X, name: PhrasePMI(*seeds_of(name)).fit(X).decision_function(X)
        ),
        "20 seeds, PolarityRank and the rules": step(lambda X, name: scored(X, _induced(name))),
        "Built-in lexicon and the rules": step(lambda X, _: scored(X, None)),
        "Built-in lexicon, PolarityRank and the rules": step(
            lambda X, _: scored(X, doxa.Lexicon.builtin() | doxa.induce_lexicon(X))
        ),
        "SentimentAnalyzer": step(lambda X, _: _adapted(X)),
        "... without PolarityRank": without(adaptation, "_signed_salience", lambda _: {}),
        "... without second guesses": without(adaptation, "_revised", lambda _, y, __: y),
        "... without the projection": without(NgramLearner, "smoothed", lambda *_: 0),
        "... with labels, 5-fold": _cross_validated,
    }
    _table("Ablation", rows, (*CORPORA, "en-tweets"))


def shares(settings: Settings) -> None:
    """The negative share, on samples of known make-up."""
    print("\nError of the negative share in points / % called neu / % of the rest right\n")
    print("| Corpus | 90% positive | 50% | 10% |\n| --- | --- | --- | --- |")
    for corpus in (*CORPORA, "en-tweets"):
        (tokens, labels), cells = _corpus(corpus), []
        for positive in (0.9, 0.5, 0.1):
            rows = skewed(labels, positive)
            found = doxa.SentimentAnalyzer().fit_predict(tokens.take(rows).compact())
            called, truth = found[found != "neu"], labels[rows][found != "neu"]
            error, neutral = np.mean(called == "neg") - (1 - positive), np.mean(found == "neu")
            right = np.mean(called == truth)
            cells.append(f"{100 * error:+.1f} / {100 * neutral:.1f} / {100 * right:.1f}")
        print(f"| {corpus} | {' | '.join(cells)} |", flush=True)


def neutrals(settings: Settings) -> None:
    """Three classes on en-tweets, which is nearly half neutral."""
    (tokens, labels), vader = _corpus("en-tweets"), SentimentIntensityAnalyzer()
    compound = np.array([vader.polarity_scores(text)["compound"] for text in tokens.texts])
    found = {
        "SentimentAnalyzer": doxa.SentimentAnalyzer().fit_predict(tokens),
        "LexiconScorer": doxa.LexiconScorer().predict(tokens),
        "VADER": np.select([compound >= 0.05, compound <= -0.05], ["pos", "neg"], "neu"),
    }
    print("\n| Recall | neg | neu | pos | Mean |\n| --- | ---: | ---: | ---: | ---: |")
    for name, guessed in found.items():
        recalls = [100 * np.mean(guessed[labels == kind] == kind) for kind in ("neg", "neu", "pos")]
        print(f"| {name} | {' | '.join(f'{x:.1f}' for x in [*recalls, np.mean(recalls)])} |")


def lexicons(settings: Settings) -> None:
    """AUC against gold lexicons, from ten seeds a pole."""

    def auc(**options: object) -> Callable[[str], float]:
        return lambda name: lexicon_auc(_induced(name, **options), _corpus(name)[0], name)

    rows = {"PolarityRank": auc()}
    for graph in DEFAULT_GRAPHS:
        rows[f"... without {graph}"] = auc(graph={*DEFAULT_GRAPHS} - {graph})
    rows |= {"PMI": auc(method="pmi"), "Conjunctions": auc(method="conjunctions")}
    _table("Lexicon AUC", rows, CORPORA)


def trees(settings: Settings) -> None:
    """Whether spaCy's dependency trees help."""
    import spacy

    parser, corpus = spacy.load("en_core_web_sm", exclude=["ner"]), "en-sentences"
    tokens, labels = _corpus(corpus)
    documents = list(parser.pipe(tokens.texts))

    def auc(**options: object) -> Callable[[str], float]:
        return lambda name: lexicon_auc(_induced(name, **options), tokens, name)

    def scored(X: object) -> Callable[[str], float]:
        return lambda _: balanced_accuracy(doxa.LexiconScorer().decision_function(X), labels)

    rows = {
        "AUC, co-occurrence alone": auc(graph="cooccurrence"),
        "AUC, dependency graph alone": auc(graph="dependency", parses=documents),
        "AUC, default graphs": auc(),
        "AUC, default graphs and dependency": auc(parses=documents),
        "Accuracy, scopes from word order": scored(tokens),
        "Accuracy, scopes from trees": scored(documents),
    }
    _table("Trees", rows, [corpus])


@cache
def _corpus(name: str, whole: bool = False) -> tuple[Tokens, np.ndarray]:
    size = None if whole else SAMPLES.get(name)
    tokens = doxa.Tokenizer().tokenize(column(name, sample=size))
    return tokens, np.array(column(name, "label", size))


def _adapted(tokens: Tokens) -> np.ndarray:
    return doxa.SentimentAnalyzer().fit(tokens).decision_function(tokens)


def _seed_lexicon(corpus: str) -> dict[str, float]:
    positive, negative = seeds_of(corpus)
    return dict.fromkeys(positive, 4) | dict.fromkeys(negative, -4)


def _induced(corpus: str, **options: object) -> doxa.Lexicon:
    with warnings.catch_warnings(action="ignore"):
        return doxa.induce_lexicon(_corpus(corpus)[0], *seeds_of(corpus), **options)


def _cross_validated(corpus: str) -> float:
    tokens, labels = _corpus(corpus)
    folds, scores = np.random.default_rng(0).integers(5, size=len(labels)), np.zeros(len(labels))
    for fold in range(5):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        model = doxa.SentimentAnalyzer().fit(tokens.take(train), labels[train])
        scores[test] = model.decision_function(tokens.take(test))
    return balanced_accuracy(scores, labels)


def _table(title: str, rows: Mapping[str, Callable[[str], float]], corpora: Iterable[str]) -> None:
    corpora = list(corpora)
    print(f"\n| {title} | {' | '.join(corpora)} | Mean |\n| --- |{' ---: |' * (len(corpora) + 1)}")
    for name, measure in rows.items():
        figures = [measure(corpus) for corpus in corpora]
        cells = " | ".join(f"{figure:.1f}" for figure in [*figures, np.mean(figures)])
        print(f"| {name} | {cells} |", flush=True)


def _accuracy_on(labels: np.ndarray) -> Callable[[np.ndarray], str]:
    return lambda scores: f"balanced accuracy {balanced_accuracy(scores, labels):.1f}"


def _by_turns(call: Callable[[str], object], texts: list[str], repeats: int) -> Entrant:
    parts = iter([texts[first::repeats] for first in range(repeats)])
    return Entrant(lambda: [call(text) for text in next(parts)], lambda _: "")


def _race_scorer(
    corpus: str, size: int | None, peers: Mapping[str, Callable[[str], float]], settings: Settings
) -> None:
    texts, quality = (
        column(corpus, sample=size),
        _accuracy_on(np.array(column(corpus, "label", size))),
    )
    ours = doxa.LexiconScorer(n_jobs=settings.threads)
    entrants = {"doxa": Entrant(lambda: ours.decision_function(texts), quality)}
    for name, score in peers.items():
        entrants[name] = Entrant(lambda score=score: np.array([*map(score, texts)]), quality)
    race(f"LexiconScorer on {len(texts):,} texts of {corpus}", entrants, settings)
