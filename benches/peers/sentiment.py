"""How often sentiment is right without labels, and how good induced lexicons are."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from unittest.mock import patch

import numpy as np

import doxa
from benches.corpora import column, data_folder
from benches.pages import Row
from benches.peers._sentiment_peers import vader
from benches.polarity import balanced_accuracy, lexicon_auc, seeds_of, skewed
from doxa.sentiment import PhrasePMI, adaptation
from doxa.sentiment.induction.shards import DEFAULT_GRAPHS
from doxa.sentiment.labels import labels_of
from doxa.sentiment.ngrams import NgramLearner
from doxa.text.tokens import Tokens

_REVIEWS = ("en-movies", "en-imdb", "en-sentences", "zh-hotel", "zh-shopping", "ko-movies")
_CORPORA = (*_REVIEWS, "en-tweets")
_KINDS = ("neg", "neu", "pos")
#: Where many models are fitted, the large corpora are sampled.
_SAMPLES = {"en-imdb": 10_000, "zh-shopping": 15_000, "ko-movies": 20_000}


def accuracy() -> Iterator[Row]:
    """Balanced accuracy on whole corpora."""

    def without_labels(corpus: str) -> float:
        tokens, labels = _corpus(corpus, whole=True)
        return balanced_accuracy(_adapted(tokens), labels)

    return _table("Whole corpora", {"SentimentAnalyzer": without_labels}, _CORPORA)


def ablation() -> Iterator[Row]:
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
    return _table("Step", rows, _CORPORA)


def shares() -> Iterator[Row]:
    """The negative share, on samples of known make-up."""
    for corpus in _CORPORA:
        tokens, labels = _corpus(corpus)
        row: Row = {"Corpus": corpus}
        for positive in (0.9, 0.5, 0.1):
            rows = skewed(labels, positive)
            found = doxa.SentimentAnalyzer().fit_predict(tokens.take(rows).compact())
            called, truth = found[found != "neu"], labels[rows][found != "neu"]
            error, neutral = np.mean(called == "neg") - (1 - positive), np.mean(found == "neu")
            right = np.mean(called == truth)
            cell = f"{100 * error:+.1f} / {100 * neutral:.1f} / {100 * right:.1f}"
            row[f"{positive:.0%} positive"] = cell
        yield row


def neutrals() -> Iterator[Row]:
    """Recall of three classes on en-tweets, which is nearly half neutral."""
    tokens, labels = _corpus("en-tweets")
    for name, found in _labellings(list(tokens.texts)).items():
        recalls = {kind: 100 * np.mean(found[labels == kind] == kind) for kind in _KINDS}
        yield {"Recall": name} | _with_mean(recalls)


def complaints() -> Iterator[Row]:
    """What the reviews of a happy product are called, by their stars."""
    table = doxa.read_table(data_folder() / "exports" / "amazon-alexa.tsv")
    table = table[table["verified_reviews"].fillna("").str.strip() != ""]
    stars = table["rating"].to_numpy(int)
    for name, found in _labellings(table["verified_reviews"].tolist()).items():
        row: Row = {"neg / neu / pos": name}
        for rating, title in ((1, "1 star"), (3, "3 stars"), (5, "5 stars")):
            called = found[stars == rating]
            row[title] = " / ".join(f"{100 * np.mean(called == kind):.0f}" for kind in _KINDS)
        yield row | {"Negative share": f"{np.mean(found[found != 'neu'] == 'neg'):.1%}"}
    yield {
        "neg / neu / pos": "The stars",
        "Negative share": f"{np.mean(stars[stars != 3] < 3):.1%}",
    }


def lexicons() -> Iterator[Row]:
    """AUC against gold lexicons, from ten seeds a pole."""

    def auc(**options: object) -> Callable[[str], float]:
        return lambda name: lexicon_auc(_induced(name, **options), _corpus(name)[0], name)

    rows = {"PolarityRank": auc()}
    for graph in DEFAULT_GRAPHS:
        rows[f"... without {graph}"] = auc(graph={*DEFAULT_GRAPHS} - {graph})
    rows |= {"PMI": auc(method="pmi"), "Conjunctions": auc(method="conjunctions")}
    return _table("Method", rows, _REVIEWS)


def trees() -> Iterator[Row]:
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
    return ({"Measure": name, corpus: f"{measure(corpus):.1f}"} for name, measure in rows.items())


@cache
def _corpus(name: str, whole: bool = False) -> tuple[Tokens, np.ndarray]:
    size = None if whole else _SAMPLES.get(name)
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


def _labellings(texts: list[str]) -> dict[str, np.ndarray]:
    compound = vader(texts)
    labels, scores, _ = doxa.SentimentAnalyzer().fit(texts).judge(texts)
    return {
        "SentimentAnalyzer": labels,
        "... by the sign of its score": labels_of(scores),
        "LexiconScorer": doxa.LexiconScorer().predict(texts),
        "VADER": np.select([compound >= 0.05, compound <= -0.05], ["pos", "neg"], "neu"),
    }


def _table(
    title: str, rows: Mapping[str, Callable[[str], float]], corpora: Iterable[str]
) -> Iterator[Row]:
    for name, measure in rows.items():
        yield {title: name} | _with_mean({corpus: measure(corpus) for corpus in corpora})


def _with_mean(figures: dict[str, float]) -> Row:
    figures = figures | {"Mean": float(np.mean(list(figures.values())))}
    return {name: f"{figure:.1f}" for name, figure in figures.items()}
