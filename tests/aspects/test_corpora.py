"""Quality on public corpora. docs/benchmarks/aspects.md has the measured figures."""

import pandas as pd
import pytest

from benches.peers._restaurants import field, score_classes, score_terms
from doxa import AspectMiner
from doxa.aspects import ThemeMiner, read

pytestmark = pytest.mark.usefixtures("data")


def test_restaurant_aspects_and_their_polarity_need_no_labels():
    texts = field("text", "test")
    mentions = AspectMiner().fit(texts).extract(texts)[["row", "start", "end", "polarity"]]
    f1, polarity = score_terms(mentions.itertuples(index=False), "test")
    assert f1 >= 0.62
    assert polarity >= 0.82


def test_trained_restaurant_classes():
    miner = AspectMiner(sentiment=None).fit(field("text", "train"), field("labels", "train"))
    assert score_classes(miner.predict(field("text", "test")), "test") >= 0.85


def test_the_known_complaints_of_the_hotels_come_first(data):
    table = pd.read_csv(data / "exports/hotel-reviews-gbk.csv", encoding="gb18030")
    reading = read(table["评论内容"])
    miner = ThemeMiner().fit(reading)
    top = [theme.key for theme in miner.themes_[:8]]
    assert top[0] == "age"
    assert {"breakfast", "price", "smell", "room/size.less", "noise"} <= set(top)

    is_dated = table.index.isin(miner.extract(reading).query("theme == 0")["row"])
    rates = pd.Series(is_dated).groupby(table["酒店名称"]).mean()
    assert set(rates.nlargest(3).index) == {"H38", "H39", "H43"}
