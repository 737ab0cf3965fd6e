import pytest

import doxa


def test_the_hotel_export_gives_its_known_complaints(data):
    result = doxa.analyze(data / "exports/hotel-reviews-gbk.csv")
    names = " ".join(result.complaints["name"][:8])
    known = ["旧", "早餐", "价", "味", "小", "噪"]
    assert sum(word in names for word in known) >= 5
    assert "H38" in result.groups["name"][:3].tolist()


def test_the_alexa_export_is_accounted_for(data):
    rows = doxa.analyze(data / "exports/amazon-alexa.tsv").rows
    statuses = rows["status"].value_counts()
    assert (len(rows), statuses["blank"]) == (3150, 79)
    assert 650 < statuses["duplicate"] <= 715
    by_rating = rows[rows["status"] == "ok"].groupby("rating")["sentiment_score"].mean()
    assert by_rating.is_monotonic_increasing


def test_the_damaged_export_is_analyzed_once_its_encoding_is_named(data):
    source = data / "exports/jd-phones-damaged.csv"
    with pytest.raises(ValueError, match="--encoding"):
        doxa.analyze(source)
    result = doxa.analyze(source, encoding="utf-8")
    damaged = result.rows.index[result.rows["status"] == "damaged"]
    assert len(result.rows) == 1885
    assert 19 <= len(damaged) <= 57
    assert f"{len(damaged)} damaged" in repr(result)
    assert not damaged.isin(result.praises["rows"].explode()).any()
