import json
import zipfile

import pandas as pd
import polars as pl
import pytest
from scipy.stats import binomtest

import doxa
from doxa._base import run
from doxa.analysis import batches
from doxa.analysis.output import TABLES
from doxa.cli.demo import SAMPLE


@pytest.fixture(scope="module")
def frame():
    """The sample's English reviews, which need no extra."""
    sample = pd.read_csv(SAMPLE)
    return sample[sample["review"].map(str.isascii)].reset_index(drop=True)


@pytest.fixture(scope="module")
def result(frame):
    return doxa.analyze(frame)


def test_the_planted_complaints_are_found_with_their_products(result):
    top = result.complaints.head(6)
    places = dict(zip(top["name"].str.lower(), top["group"], strict=True))
    assert next(group for name, group in places.items() if "leak" in name) == "Larkwick Kettle"
    assert next(group for name, group in places.items() if "nois" in name) == "Larkwick Blender"


@pytest.mark.parametrize("kind", ["complaints", "praises"])
def test_every_figure_of_a_theme_follows_from_its_rows(result, kind):
    rows, themes = result.rows, getattr(result, kind)
    assert themes["count"].is_monotonic_decreasing
    assert len(themes) >= 5
    for theme in themes.to_dict("records"):
        raising = rows.index[rows[kind].map(lambda names, theme=theme: theme["name"] in names)]
        assert theme["rows"] == raising.tolist()
        assert theme["count"] == len(raising)
        interval = binomtest(len(raising), len(rows)).proportion_ci(method="wilson")
        assert (theme["low"], theme["high"]) == pytest.approx(interval)
        assert theme["rating"] == pytest.approx(rows["rating"][raising].mean())
        without = rows["rating"].drop(raising).mean()
        assert theme["rating_effect"] == pytest.approx(rows["rating"].mean() - without)
        assert any(theme["quote"] in review for review in rows["review"][raising])


def test_offsets_point_into_the_reviews(result, frame):
    for spans in (result.mentions, result.passages):
        assert len(spans) > 100
        for span in spans.itertuples():
            assert frame["review"][span.row][span.start : span.end] == span.text


@pytest.mark.parametrize("label", ["topic", "cluster"])
def test_a_number_means_the_same_in_every_table(result, label, tmp_path):
    table = getattr(result, f"{label}s")
    result.write(tmp_path)
    written, rows = (pd.read_csv(tmp_path / f"{name}.csv") for name in (f"{label}s", "rows"))
    assert table[label].tolist() == written[label].tolist() == list(range(len(table)))
    assert table["name"].tolist() == written["name"].tolist()
    for number, members in enumerate(table["rows"]):
        assert rows.index[rows[label] == number].tolist() == members


def test_groups_are_ranked_by_their_share_of_complaints(result):
    groups = result.groups.set_index("name")
    passages = result.passages
    complaining = passages["row"][passages["kind"] == "complaint"].unique()
    expected = result.rows["product"][complaining].value_counts()
    assert groups["complaints"].to_dict() == expected.to_dict()
    assert groups["share"].is_monotonic_decreasing


def test_threads_and_the_kind_of_frame_change_nothing(result, frame, tmp_path):
    result.write(tmp_path / "first")
    doxa.analyze(pl.from_pandas(frame), n_jobs=1).write(tmp_path / "second")
    for file in (tmp_path / "first").iterdir():
        assert file.read_bytes() == (tmp_path / "second" / file.name).read_bytes(), file.name


def test_a_saved_analysis_reads_later_reviews_as_it_read_the_first(result, frame, tmp_path):
    result.save(tmp_path / "kitchen.doxa")
    later = doxa.analyze(frame.tail(60), model=tmp_path / "kitchen.doxa")
    pd.testing.assert_frame_equal(later.rows, result.rows.tail(60).reset_index(drop=True))
    assert set(later.themes["name"]) == set(result.themes["name"])
    assert later.topics["name"].equals(result.topics["name"])
    assert (
        later.mentions["score"].tolist()
        == result.mentions["score"].tail(len(later.mentions)).tolist()
    )
    assert later.rows.equals(doxa.analyze(frame.tail(60), model=result.model).rows)


@pytest.mark.parametrize("texts", [["", "!!!"], ["Отличный чайник"], ["这个水壶漏水"]])
def test_a_saved_analysis_survives_reviews_unlike_its_own(texts, tmp_path):
    model = doxa.analyze(["The kettle leaks", "A fine kettle"]).model
    later = doxa.analyze(texts, model=model)
    assert later.rows["topic"].isna().all()
    assert bool(later.warnings) == (later.rows["status"][0] == "ok")
    assert later.write(tmp_path).exists()


def test_a_saved_analysis_runs_with_the_threads_and_silence_of_the_later_call(capsys, monkeypatch):
    model = doxa.analyze(["The kettle leaks", "A fine kettle"], n_jobs=12, progress=True).model
    capsys.readouterr()
    asked = []
    monkeypatch.setattr(run, "count_threads", lambda n_jobs: asked.append(n_jobs) or 1)
    doxa.analyze(["It leaks"], model=model, n_jobs=4)
    assert 2 <= max(asked) <= 4
    assert not capsys.readouterr().err


def test_a_saved_analysis_holds_no_review(result, frame, tmp_path):
    result.save(tmp_path / "kitchen.doxa")
    saved = zipfile.ZipFile(tmp_path / "kitchen.doxa").read("model.json").decode()
    assert not [review for review in frame["review"] if len(review) > 60 and review in saved]


def test_options_that_a_saved_analysis_would_ignore_are_refused(result):
    with pytest.raises(doxa.InputError, match="keeps its own n_topics"):
        doxa.analyze(["fine"], model=result.model, n_topics=3)


def test_a_large_file_is_learned_from_a_sample_and_labelled_whole(frame, monkeypatch):
    monkeypatch.setattr(batches, "LEARNED_ROWS", 200)
    monkeypatch.setattr(batches, "BATCH_ROWS", 70)
    sampled = doxa.analyze(frame)
    assert sampled.model.n_learned == 200
    monkeypatch.undo()
    at_once = doxa.analyze(frame, model=sampled)
    pd.testing.assert_frame_equal(sampled.rows, at_once.rows)
    pd.testing.assert_frame_equal(sampled.mentions, at_once.mentions)


def test_a_themes_file_renames_a_theme_and_a_stale_name_is_reported(result, frame, tmp_path):
    first = result.complaints.iloc[0]
    edits = tmp_path / "themes.toml"
    edits.write_text(f'[[complaint]]\nname = "Mine"\nreplaces = ["{first["name"]}", "Gone"]\n')
    renamed = doxa.analyze(frame, themes=edits)
    assert renamed.complaints.iloc[0][["name", "rows"]].tolist() == ["Mine", first["rows"]]
    assert "'Gone'" in renamed.warnings[0]


def test_tables_are_written_in_each_format(result, tmp_path):
    result.write(tmp_path, tables="json")
    result.write(tmp_path, tables="xlsx")
    sheets = pd.read_excel(tmp_path / "tables.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == list(TABLES)
    for name, sheet in sheets.items():
        assert len(json.loads((tmp_path / f"{name}.json").read_bytes())) == len(sheet) > 0


def test_long_tables_are_written_whole_in_batches(result, tmp_path, monkeypatch):
    monkeypatch.setattr("doxa.analysis.spans._BATCH_LINES", 70)
    result.write(tmp_path)
    for name in ("mentions", "passages"):
        written, table = pd.read_csv(tmp_path / f"{name}.csv"), getattr(result, name)
        assert len(table) > 200
        columns = ["row", "start", "end", "text"]
        assert written[columns].to_numpy().tolist() == table[columns].to_numpy().tolist()


def test_the_input_is_never_replaced(tmp_path):
    (source := tmp_path / "rows.csv").write_text("review\nGreat sound\nPoor bass\n")
    with pytest.raises(doxa.InputError, match="is an input"):
        doxa.analyze(source).write(tmp_path)
    assert list(tmp_path.iterdir()) == [source]


def test_a_failure_while_writing_leaves_nothing(tmp_path):
    result = doxa.analyze(["Great sound", "too long for a cell " * 2000])
    with pytest.raises(doxa.InputError, match="write CSV"):
        result.write(tmp_path / "out", tables="xlsx")
    assert not list(tmp_path.iterdir())


def test_a_notebook_shows_the_top_themes_as_text(frame):
    shown = doxa.analyze(frame.assign(review=frame["review"].str.replace("lid", "lid<script>")))
    html = shown._repr_html_()
    assert shown.praises["name"][0] in html
    assert "<script" not in html


def test_quotes_are_in_the_language_of_most_reviews():
    english = [f"Model {number} is a bit noisy when it runs at night" for number in range(9)]
    result = doxa.analyze([*english, "噪音太大了", "噪音太大"])
    [noise] = result.complaints.query("name == 'Noise'").to_dict("records")
    assert noise["count"] == 11
    assert noise["quote"].isascii()


def test_a_word_in_most_reviews_heads_no_topic(frame):
    result = doxa.analyze("Gadget. " + frame["review"], n_topics=12)
    assert not any("gadget" in terms for terms in result.topics["terms"])
    repetitive = doxa.analyze(["Loud fan", "Loud motor"] * 20, n_topics=12)
    assert {"loud", "fan", "motor"} == set(repetitive.topics["terms"][0])


def test_the_summary_rounds_a_tie_up_as_the_page_does():
    reviews = [f"Model {number} is too expensive" for number in range(4)]
    result = doxa.analyze(pd.DataFrame({"review": reviews, "rating": [1, 1, 1, 2]}), scale="1-5")
    assert "(rated 1.3)" in repr(result)
