"""Aspect terms, classes and themes. The peers are what people assemble from general libraries."""

import re
from collections.abc import Iterator
from itertools import groupby

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from textblob.en import tag
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import doxa
from benches.corpora import column, data_folder
from benches.peers._restaurants import Mention, field, score_classes, score_terms
from benches.race import Entrant, Settings, race
from doxa.aspects import ThemeMiner, read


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


def samples(settings: Settings) -> None:
    """Prints ten random clauses from each of the top themes, for someone to judge."""
    alexa = doxa.read_table(data_folder() / "exports/amazon-alexa.tsv").drop_duplicates()
    stars = alexa.iloc[:, 0].astype(float)
    corpora = {
        "amazon-alexa.tsv": (alexa["verified_reviews"].fillna("").tolist(), (stars - 3) / 2),
        "en-restaurants": (column("en-restaurants"), None),
    }
    shopping = list(zip(column("zh-shopping"), column("zh-shopping", "category"), strict=True))
    for category in ("平板", "衣服", "洗发水"):
        corpora[category] = [text for text, kind in shopping if kind == category], None
    for name, (texts, ratings) in corpora.items():
        tokens = doxa.Tokenizer().tokenize(texts, n_jobs=settings.threads)
        scores = doxa.SentimentAnalyzer().fit(tokens).decision_function(tokens)
        reading = read(tokens)
        miner = ThemeMiner().fit(reading, ratings, scores)
        lines = miner.extract(reading, ratings, scores).drop_duplicates(["row", "theme"])
        for kind, most in (("complaint", 5), ("praise", 3)):
            for number in [n for n, theme in enumerate(miner.themes_) if theme.kind == kind][:most]:
                own = lines[lines["theme"] == number]
                print(f"\n{name}, {kind}: {miner.themes_[number].name} ({len(own)} reviews)")
                for line in own.sample(min(10, len(own)), random_state=7).itertuples():
                    print("-", " ".join(texts[line.row][line.start : line.end].split()))


def scale(settings: Settings) -> None:
    """Times the steps that follow tokenizing and the lexicon's evidence, which are shared."""
    for n_reviews in (12_500, 50_000):
        _race_steps(n_reviews, settings)


def _race_steps(n_reviews: int, settings: Settings) -> None:
    tokens = doxa.Tokenizer().tokenize(column("en-imdb", sample=n_reviews))
    ratings = [(stars - 5.5) / 4.5 for stars in column("en-imdb", "rating", n_reviews)]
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
    race(f"{n_reviews:,} reviews of en-imdb, {len(tokens.ids):,} tokens", steps, settings)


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
