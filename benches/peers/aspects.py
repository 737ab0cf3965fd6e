"""Aspect terms, classes and themes. The peers are what people assemble from general libraries."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import doxa
from benches.corpora import column
from benches.pages import Row, duration
from benches.peers._assembled import noun_runs
from benches.peers._restaurants import field, rows_of_category, score_classes, score_terms
from benches.peers._theme_samples import analyses
from benches.race import race
from benches.samples import SINGLE, SMALL, WHOLE, Sample
from benches.segmenters import segmenter_floor
from benches.sweep import ratio, versus
from doxa.aspects import ThemeMiner, read

_PEERS = {"en": "TextBlob + VADER", "zh": "rjieba + NTUSD", "ko": "Kiwi + KNU"}
_AspectMiner = partial(doxa.AspectMiner, n_jobs=1)


def terms() -> Iterator[Row]:
    texts, train = field("text", "test"), field("text", "train")
    _warm_up("en")
    entrants = {
        "`AspectMiner().fit_extract`": lambda: _AspectMiner().fit_extract(texts),
        "The same with `sentiment=None`": lambda: _AspectMiner(sentiment=None).fit_extract(texts),
        "Fitted on the train split's texts too": lambda: (
            _AspectMiner().fit(train + texts).extract(texts)
        ),
        "TextBlob noun runs + VADER": lambda: noun_runs(texts, "en"),
    }
    for name, finish in race(entrants).items():
        mentions = finish.result
        if isinstance(mentions, pd.DataFrame):
            mentions = mentions[["row", "start", "end", "polarity"]].itertuples(index=False)
        f1, polarity = score_terms(mentions, "test")
        scores = {"Term F1": f"{f1:.3f}", "Polarity": f"{polarity:.3f}"}
        yield {"Method": name, **scores, "Time": duration(finish.seconds)}


def speed() -> Iterator[Row]:
    fitted = {language: _warm_up(language) for language in _PEERS}
    for sample in SINGLE + SMALL:
        yield _race_mining("`extract`", sample, fitted[sample.language].extract)
    for sample in SMALL + WHOLE:
        yield _race_mining("`fit_extract`", sample, _AspectMiner().fit_extract)
    for sample in [SMALL[0], SMALL[2], WHOLE[0], WHOLE[2]]:
        yield _race_mining("Themes", sample, _find_themes)


def classes() -> Iterator[Row]:
    train, labels, test = field("text", "train"), field("labels", "train"), field("text", "test")
    words = partial(TfidfVectorizer, ngram_range=(1, 2), sublinear_tf=True)
    characters = partial(TfidfVectorizer, analyzer="char", ngram_range=(2, 5), sublinear_tf=True)

    def theirs(vectorizer: object, classifier: object) -> list[tuple[str, ...]]:
        binarizer, model = MultiLabelBinarizer(), OneVsRestClassifier(classifier)
        model = make_pipeline(vectorizer, model).fit(train, binarizer.fit_transform(labels))
        return [names or ("other",) for names in binarizer.inverse_transform(model.predict(test))]

    _warm_up("en")
    entrants = {
        "`AspectMiner(sentiment=None)`": lambda: (
            _AspectMiner(sentiment=None).fit(train, labels).predict(test)
        ),
        "scikit-learn: words, logistic regression": lambda: theirs(
            words(), LogisticRegression(C=10, class_weight="balanced")
        ),
        "scikit-learn: words, SVM": lambda: theirs(words(), LinearSVC(class_weight="balanced")),
        "scikit-learn: words and characters, SVM": lambda: theirs(
            make_union(words(), characters()), LinearSVC(class_weight="balanced", tol=0.1)
        ),
    }
    finishes = race(entrants, patience=6)
    ours = next(iter(finishes.values()))
    for name, finish in finishes.items():
        yield {
            "Method": name,
            "Micro-F1": f"{score_classes(finish.result, 'test'):.3f}",
            "Time": duration(finish.seconds),
            "Ratio": "" if finish is ours else ratio(ours.seconds, finish.seconds),
        }


def themes() -> Iterator[Row]:
    """Compares three themes of each kind with the categories that SemEval's annotators gave."""
    train = field("text", "train")
    result = doxa.analyze(train + field("text", "test"))
    keys = {(theme.kind, theme.name): theme.key for theme in result.model.themes.themes_}
    for kind, name, rows in result.themes[["kind", "name", "rows"]].itertuples(index=False):
        if (key := keys[kind, name]) in ("food", "service", "price"):
            found = {row - len(train) for row in rows if row >= len(train)}
            gold = rows_of_category(key, "neg" if kind == "complaint" else "pos", "test")
            hits = len(found & gold)
            scores = {"Precision": f"{hits / len(found):.2f}", "Recall": f"{hits / len(gold):.2f}"}
            yield {"Theme": name, "Sentences": len(found), **scores}


def coverage() -> Iterator[Row]:
    for name, result in analyses():
        complaints = result.passages.query("kind == 'complaint'")
        n_reviews, n_themed = (own["row"].nunique() for own in (complaints, complaints.dropna()))
        counts = {"Reviews that complain": f"{n_reviews:,}"}
        yield {"Corpus": name, **counts, "With a theme": f"{n_themed / n_reviews:.0%}"}


def _warm_up(language: str) -> doxa.AspectMiner:
    """Load both sides' dictionaries, and fit a miner, on sentences of a treebank."""
    texts = column(f"{language}-treebank", sample=300)
    noun_runs(texts, language)
    _find_themes(texts)
    return _AspectMiner().fit(texts, ["a", "b", "c"] * 100)


def _find_themes(texts: list[str]) -> pd.DataFrame:
    reading = read(texts, n_jobs=1)
    return ThemeMiner(n_jobs=1).fit(reading).extract(reading)


def _race_mining(job: str, sample: Sample, mine: Callable[[list[str]], object]) -> Row:
    return {"Job": job} | versus(
        sample,
        lambda batch: mine(batch.texts),
        {_PEERS[sample.language]: lambda batch: noun_runs(batch.texts, sample.language)},
        floor=segmenter_floor(sample.language),
        patience=1,
    )
