"""Aspect terms, classes and themes. The peers are what people assemble from general libraries."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from textblob.en import tag
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import doxa
from benches.corpora import column, data_folder
from benches.peers._restaurants import Mention, field, rows_of_category, score_classes, score_terms
from benches.race import Entrant, Settings, race
from doxa.aspects import ThemeMiner, read
from doxa.text.tokens import Tokens

#: Tablets, clothes and shampoo.
_CATEGORIES = ("平板", "衣服", "洗发水")


def terms(settings: Settings) -> None:
    texts = field("text", "test")

    def ours(corpus: list[str], **options: None) -> list[Mention]:
        mentions = doxa.AspectMiner(**options).fit(corpus).extract(texts)
        return list(mentions[["row", "start", "end", "polarity"]].itertuples(index=False))

    def quality(mentions: list[Mention]) -> str:
        return "term F1 {:.3f}, polarity {:.3f}".format(*score_terms(mentions, "test"))

    entrants = {
        "doxa": lambda: ours(texts),
        "doxa, fitted on the train split's texts too": lambda: ours(field("text", "train") + texts),
        "doxa, sentiment=None": lambda: ours(texts, sentiment=None),
        "TextBlob noun runs + VADER": lambda: list(_noun_runs(texts)),
    }
    title = "Aspect terms of the en-restaurants test split, without labels"
    race(title, {name: Entrant(run, quality) for name, run in entrants.items()}, settings)


def classes(settings: Settings) -> None:
    train, labels, test = field("text", "train"), field("labels", "train"), field("text", "test")

    def theirs() -> list[tuple[str, ...]]:
        binarizer = MultiLabelBinarizer()
        model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            OneVsRestClassifier(LogisticRegression(C=10, class_weight="balanced")),
        ).fit(train, binarizer.fit_transform(labels))
        return [names or ("other",) for names in binarizer.inverse_transform(model.predict(test))]

    def quality(predictions: list[list[str]]) -> str:
        return f"micro-F1 {score_classes(predictions, 'test'):.3f}"

    entrants = {
        "doxa": Entrant(
            lambda: doxa.AspectMiner(sentiment=None).fit(train, labels).predict(test), quality
        ),
        "scikit-learn TF-IDF + logistic regression": Entrant(theirs, quality),
    }
    race("Aspect classes of en-restaurants", entrants, settings)


def themes(settings: Settings) -> None:
    """Compares three themes of each kind with the categories that SemEval's annotators gave."""
    texts = field("text", "train") + field("text", "test")
    result = doxa.analyze(texts, n_jobs=settings.threads)
    first = len(field("text", "train"))
    print("\n| Theme | Sentences | Precision | Recall |\n| --- | ---: | ---: | ---: |")
    keys = {(theme.kind, theme.name): theme.key for theme in result.model.themes.themes_}
    for kind, table in (("complaint", result.complaints), ("praise", result.praises)):
        for name, rows in zip(table["name"], table["rows"], strict=True):
            if (key := keys[kind, name]) in ("food", "service", "price"):
                found = {row - first for row in rows if row >= first}
                gold = rows_of_category(key, "neg" if kind == "complaint" else "pos", "test")
                hits = len(found & gold)
                precision, recall = hits / len(found), hits / len(gold)
                print(f"| {name} | {len(found)} | {precision:.2f} | {recall:.2f} |")


def samples(settings: Settings) -> None:
    """Prints ten random clauses from each of the top themes, for someone to judge."""
    exports = data_folder() / "exports"
    shopping = list(zip(column("zh-shopping"), column("zh-shopping", "category"), strict=True))
    sources = {
        "amazon-alexa.tsv": exports / "amazon-alexa.tsv",
        "hotel-reviews-gbk.csv": exports / "hotel-reviews-gbk.csv",
        "en-restaurants": column("en-restaurants"),
        **{name: [text for text, kind in shopping if kind == name] for name in _CATEGORIES},
        "ko-movies": {name: column("ko-movies", name, 10_000) for name in ("text", "rating")},
    }
    for name, source in sources.items():
        table = pd.DataFrame(source) if isinstance(source, dict) else source
        result = doxa.analyze(table, n_jobs=settings.threads)
        passages = result.passages.drop_duplicates(["row", "kind", "theme"])
        complaints = passages[passages["kind"] == "complaint"]
        share = (
            complaints["row"][complaints["theme"].notna()].nunique() / complaints["row"].nunique()
        )
        print(f"\n## {name}: {share:.0%} of the reviews that complain raise a theme")
        for kind, top in (("complaint", result.complaints[:5]), ("praise", result.praises[:3])):
            for theme in top["name"]:
                own = passages["text"][(passages["kind"] == kind) & (passages["theme"] == theme)]
                quotes = own.sample(min(10, len(own)), random_state=23)
                print(f"{theme} ({len(own)}):", " | ".join(" ".join(q.split()) for q in quotes))


def scale(settings: Settings) -> None:
    """Times the steps that follow tokenizing and the lexicon's evidence, which are shared."""
    tokens = doxa.Tokenizer().tokenize(column("en-imdb", sample=50_000))
    ratings = (np.array(column("en-imdb", "rating", 50_000)) - 5.5) / 4.5
    for n_reviews in (3_000, 50_000):
        _race_steps(
            "en-imdb", tokens.take(range(n_reviews)).compact(), ratings[:n_reviews], settings
        )
    tokens = doxa.Tokenizer().tokenize(column("en-restaurants"))
    for n_reviews in (100_000, 1_000_000):
        repeated = tokens.take(np.arange(n_reviews) % len(tokens))
        _race_steps("en-restaurants, repeated", repeated, None, settings)


def _race_steps(name: str, tokens: Tokens, ratings: ArrayLike | None, settings: Settings) -> None:
    evidence = doxa.LexiconScorer().evidence(tokens)
    reading = read(tokens, evidence)
    steps = {
        "read": Entrant(lambda: read(tokens, evidence), lambda r: f"{len(r.targets):,} opinions"),
        "themes: fit, extract": Entrant(
            lambda: ThemeMiner().fit(reading, ratings).extract(reading, ratings),
            lambda lines: f"{len(lines):,} clauses",
        ),
        "aspects: fit, extract": Entrant(
            lambda: doxa.AspectMiner(sentiment=None).fit(reading).extract(reading, rare=False),
            lambda lines: f"{len(lines):,} mentions",
        ),
    }
    race(f"{len(tokens):,} reviews of {name}, {len(tokens.ids):,} tokens", steps, settings)


def _noun_runs(texts: list[str]) -> Iterator[Mention]:
    """Every run of nouns, with the polarity of its sentence."""
    vader = SentimentIntensityAnalyzer()
    for row, text in enumerate(texts):
        score = vader.polarity_scores(text)["compound"]
        polarity = "pos" if score > 0 else "neg" if score < 0 else "neu"
        words = list(re.finditer(r"\w+(?:['-]\w+)*|\S", text))
        tags = tag(" ".join(word[0] for word in words), tokenize=False)
        pairs = zip(words, tags, strict=True)
        for is_noun, group in groupby(pairs, key=lambda pair: pair[1][1].startswith("NN")):
            if is_noun:
                run = [word for word, _ in group]
                yield row, run[0].start(), run[-1].end(), polarity
