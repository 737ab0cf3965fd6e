import re

import numpy as np
import pandas as pd
import pytest

import doxa
from doxa.cli.demo import SAMPLE
from doxa.report import texts

# Opens buttons in turn, and gives the label, the count in the panel and the rows listed for each.
OPEN_ALL = """buttons => buttons.map((button, at) => {
    // Laying the page out after each click would take minutes.
    document.body.hidden = true;
    button.click();
    const panel = document.getElementById("panel");
    while (!panel.querySelector(".more").hidden) panel.querySelector(".more").click();
    const rows = [...panel.querySelectorAll(".review")].map((item) => +item.dataset.row);
    const total = panel.querySelector(".total").textContent;
    panel.close();
    document.body.hidden = at < buttons.length - 1;
    return [button.textContent, +total.replace(/\\D/g, ""), rows.sort((a, b) => a - b)];
})"""


@pytest.fixture(scope="module")
def result():
    return doxa.analyze(SAMPLE)


def opened(page, selector):
    return page.locator(selector).evaluate_all(OPEN_ALL)


def sections(page):
    return page.locator("section").evaluate_all("all => all.map((section) => section.id)")


def monthly(shares, sizes):
    """Reviews of two products over eight months, with set shares that complain of the price."""
    rows = [
        (f"2025-{month + 1:02}-15", product, f"{text} Order {month}{product}{number}.")
        for month in range(8)
        for product in "AB"
        for size in [sizes(product, month)]
        for number in range(size)
        for text in ["Too expensive." if number < shares(product, month) * size else "Nice colour."]
    ]
    return doxa.analyze(pd.DataFrame(rows, columns=["date", "product", "review"]))


def test_sections_come_in_order_and_those_without_data_are_left_out(visit, result):
    assert sections(visit(result)) == [
        *("overview", "top", "themes", "aspects", "groups", "trends"),
        *("topics", "clusters", "lexicon", "explorer", "trust"),
    ]
    assert not {"groups", "trends"} & set(sections(visit(doxa.analyze(result.rows["review"]))))
    assert sections(visit(doxa.analyze(["", " "]))) == ["overview"]


def test_every_number_opens_as_many_reviews_as_it_counts(visit, result):
    buttons = opened(visit(result), "main button[data-count]:enabled")
    assert len(buttons) > 400
    for label, total, rows in buttons:
        assert total == len(rows) == len(set(rows))
        if count := re.fullmatch(r"(\d+)( reviews?)?", label):
            assert int(count[1]) == total


def test_the_page_and_the_tables_agree(visit, result):
    page = visit(result)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    lines = page.locator("#themes .complaint tbody tr")
    assert lines.count() == len(result.complaints)
    for line, theme in zip(lines.all(), result.complaints.to_dict("records"), strict=True):
        name, _, share, _, rating, effect, place = line.locator("th, td").all_text_contents()
        assert name == theme["name"]
        assert line.locator("button").evaluate_all(OPEN_ALL)[0][2] == theme["rows"]
        shown = [float(number) / 100 for number in re.findall(r"[\d.]+", share)]
        assert shown == pytest.approx([theme["share"], theme["low"], theme["high"]], abs=0.0051)
        assert float(rating[:-1]) == pytest.approx(theme["rating"], abs=0.051)
        assert float(effect[:-1].replace("−", "-")) == pytest.approx(
            theme["rating_effect"], abs=0.0051
        )
        assert place.split(" (")[0] == ("–" if pd.isna(theme["group"]) else theme["group"])
    assert page.locator("#groups tbody th").all_text_contents() == result.groups["name"].tolist()


def test_topics_keep_their_numbers_when_shown_by_size(visit, result):
    page = visit(result)
    numbers = list(map(int, page.locator("#topics .number").all_text_contents()))
    assert (
        numbers == result.topics.sort_values("count", ascending=False, kind="stable").index.tolist()
    )
    assert page.locator("#topics h4").all_text_contents() == result.topics["name"][numbers].tolist()
    for label, _, rows in opened(page, ".bubble"):
        assert rows == result.topics["rows"][int(label.split()[0])]


def test_filters_apply_to_every_figure(visit, result):
    page, rows = visit(result), result.rows
    page.select_option("[name=group]", label="Larkwick Kettle")
    page.fill("[name=first]", "2025-03-01")
    page.select_option("[name=highest]", "3")
    wanted = rows.query("product == 'Larkwick Kettle' and date >= '2025-03-01' and rating <= 3")
    buttons = opened(page, "main button[data-count]:enabled")
    assert buttons[0][2] == wanted.index.tolist()
    assert {row for _, _, listed in buttons for row in listed} == set(wanted.index)
    leading = wanted["complaints"].explode().value_counts()
    assert page.locator(".card .facts .figure").first.text_content() == f"{leading.iloc[0]} reviews"
    page.click("#filtered button")
    assert page.locator(".tile .figure").first.text_content() == str(len(rows))


def test_long_group_names_are_shortened_and_stay_apart(visit):
    names = [
        f"Apple iPhone 11 (A2223) 128GB 移动联通电信4G手机 {colour} 双卡双待" for colour in "黑白"
    ]
    page = visit(doxa.analyze(pd.DataFrame({"text": ["很好", "很差"] * 3, "product": names * 3})))
    labels = page.locator("#groups tbody th bdi")
    assert sorted(labels.all_text_contents()) == [f"Apple iPhone 11… {c} 双卡双待" for c in "白黑"]
    assert {label.get_attribute("title") for label in labels.all()} == set(names)


def test_a_pinned_theme_is_listed_first_but_not_called_the_biggest(visit, tmp_path):
    edits = tmp_path / "themes.toml"
    edits.write_text('[[complaint]]\nname = "Fires"\nwords = ["inferno"]\npin = true\n')
    page = visit(doxa.analyze(SAMPLE, themes=edits))
    assert page.locator("#themes tbody :is(th, td)").all_text_contents()[:2] == ["Firespinned", "0"]
    assert page.locator("#groups .centred").first.text_content() == "Fires"
    assert page.locator("#trends h4").nth(1).text_content() == "Fires"
    assert "Fires" not in "".join(page.locator("#overview, #top").all_text_contents())


def test_search_finds_and_marks_the_words(visit, result):
    page = visit(result)
    page.fill("#explorer input", "LEAK")
    expected = result.rows["review"].str.contains("leak", case=False).sum()
    assert page.locator("#explorer .found").text_content() == f"{expected} matches"
    assert {hit.lower() for hit in page.locator("mark.hit").all_text_contents()} == {"leak"}


def test_markup_in_any_cell_stays_text(visit, tmp_path):
    nasty = "</script><b>x<!-- <img src=x onerror=alert(1)> {{ 7 * 7 }} {count} $&"
    frame = pd.DataFrame({nasty: [f"{nasty} is awful", "Great sound"], "<i>": [nasty, "<u>"]})
    frame.to_csv(source := tmp_path / "<b>.csv", index=False)
    page = visit(doxa.analyze(source, text=nasty, group="<i>", header=1))
    assert page.locator("#explorer .text").first.text_content() == f"{nasty} is awful"
    assert page.locator("option").nth(1).text_content() == nasty
    assert page.title() == "<b>.csv"
    assert page.locator("img, u, .text b, .masthead b").count() == 0


def test_highlights_cover_the_words_whatever_comes_before(visit):
    page = visit(
        doxa.analyze(["𠀀𠀀 &#34;ＵＳＢ&#34;<br />is terrible", "𠀀 這個軟件的質量很糟糕"])
    )
    assert page.locator(".text").first.text_content() == '𠀀𠀀 "ＵＳＢ"\nis terrible'
    marked = page.locator(".text mark.neg").all_text_contents()
    assert "terrible" in marked
    assert any(word.endswith("糟糕") for word in marked)


def test_a_report_that_lists_a_sample_still_counts_exactly(visit, result, monkeypatch):
    monkeypatch.setattr(texts, "BUDGET", 8000)
    page = visit(result)
    [(label, total, rows)] = opened(page, ".complaint .card:first-child .facts > .figure")
    leading = result.complaints.iloc[0]
    assert (label, total) == (f"{leading['count']} reviews", leading["count"])
    assert set() < set(rows) < set(leading["rows"])
    assert f"sample: {len(rows)} of the {total}" in page.locator("#panel .notice").text_content()
    assert page.locator(".card q").first.text_content() == leading["quote"]


@pytest.mark.parametrize(
    ("verdict", "shares", "sizes"),
    [
        ("steady", lambda product, month: 0.2, lambda product, month: 30),
        ("rising", lambda product, month: 0.5 if month >= 6 else 0.1, lambda product, month: 30),
        ("falling", lambda product, month: 0.1 if month >= 3 else 0.5, lambda product, month: 30),
        (
            "mix",
            lambda product, month: 0.6 if product == "B" else 0.1,
            lambda product, month: 50 if (product == "B") == (month >= 4) else 10,
        ),
    ],
)
def test_a_trend_is_told_from_a_shift_in_the_mix(visit, verdict, shares, sizes):
    page = visit(monthly(shares, sizes))
    assert (
        page.locator(".chart", has_text="High price").get_attribute("class") == f"chart {verdict}"
    )
    headline = page.locator(".findings").text_content()
    assert re.findall("are (rising|falling)", headline) == re.findall("rising|falling", verdict)
    assert ("before Jul 2025" in headline) == (verdict == "rising")


def test_a_small_group_is_greyed_and_never_called_the_worst(visit):
    tiny = monthly(
        lambda product, _: 1 if product == "B" else 0.1, lambda p, _: 2 if p == "B" else 20
    )
    page = visit(tiny)
    assert page.locator("#groups tbody th").all_text_contents() == ["A", "B"]
    assert page.locator("#groups tr.small th").all_text_contents() == ["B"]
    assert "stands out" not in page.locator("#overview, #top").all_text_contents()[0]
    assert tiny.complaints["group"].isna().all()


def test_agreement_is_that_of_the_rows(visit, result):
    rows = result.rows.query("rating != 3")
    agreeing = rows.index[rows["sentiment"] == np.where(rows["rating"] > 3, "pos", "neg")]
    share, checked, *others = opened(visit(result), "#trust > p:first-of-type button")
    assert (share[2], checked[2]) == (agreeing.tolist(), rows.index.tolist())
    assert sorted(share[2] + others[0][2] + others[1][2]) == checked[2]


@pytest.mark.parametrize(
    ("language", "heading"), [("zh", "概要"), ("ko", "요약"), ("en", "In brief")]
)
def test_each_language_fits_a_phone(visit, result, language, heading):
    page = visit(result, language, viewport={"width": 360, "height": 740})
    assert page.locator("h2").first.text_content() == heading
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not re.search(r"undefined|NaN|\[object|[{}]", page.locator("main").text_content())


def test_chinese_and_korean_words_are_text_in_their_own_fonts(visit):
    page = visit(doxa.analyze(["电池很差", "螢幕很好，电池不行", "배터리가 별로예요"]))
    assert page.locator("html").get_attribute("lang") == "zh"
    for word, language, font in [("电池", "zh", "CJK SC"), ("배터리", "ko", "CJK KR")]:
        term = page.locator(".terms bdi", has_text=word).first
        assert term.get_attribute("lang") == language
        fonts = term.evaluate("node => getComputedStyle(node).fontFamily")
        assert re.search(r"CJK \w\w", fonts)[0] == font
    assert "螢幕" in page.locator(".text[lang=zh]").nth(1).text_content()


def test_the_summary_shows_without_scripts(visit, result):
    page = visit(result, java_script_enabled=False)
    assert result.complaints["quote"][0] in page.locator("main").inner_text()


def test_no_table_is_cut_off_on_paper(visit, result):
    page = visit(result, viewport={"width": 688, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    assert not page.locator(".filters").is_visible()
