import re
import sys

import pandas as pd
import pytest

import doxa
from doxa.cli.demo import MADE_UP
from doxa.report.notes import translate
from doxa.report.pages import read_wording
from doxa.tables import read_reviews

TEXT = "The handle came off in my hand"
FILES = {
    "titled.csv": "Export\n\nreview,stars,date,product\n"
    + "".join(f"{TEXT} {n},{n % 5 + 1},0{n % 9 + 1}/02/2025,{'AB'[n % 2]}\n" for n in range(40))
    + f"{TEXT},soon,01/02/2025,A\n",
    "level.tsv": f"review\trating\n{TEXT}\t5\n{TEXT} too\t5\n",
    "bare.csv": f"{TEXT};1\n{TEXT} too;5\n{TEXT} again;4\n",
    "broken.csv": f"review,stars\n{TEXT},1\n{TEXT}, sadly,2\n{TEXT} too,5\n{TEXT} again,4\nx\n",
    "lines.txt": f"{TEXT}\n{TEXT} too\n",
    "nested.json": f'{{"data": [{{"review": "{TEXT}"}}]}}',
}


def english_in(note):
    """Words other than the user's own, options, commands and the names of encodings."""
    verbatim = r"'.*?'|`.*?`|--[a-z-]+( [a-z]{3,4}\b)?|utf|ascii|txt|doxa"
    return re.findall("[a-z]{2,}", re.sub(verbatim, "", note, flags=re.ASCII))


@pytest.mark.parametrize("language", ["zh", "ko"])
def test_notes_on_files_of_every_shape_are_translated(language, tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    with pd.ExcelWriter(tmp_path / "sheets.xlsx") as book:
        for size in (1, 3):
            pd.DataFrame({"review": [TEXT] * size}).to_excel(book, sheet_name=f"s{size}")
    notes = {note for path in [*tmp_path.iterdir(), tmp_path] for note in read_reviews(path).notes}
    notes.update(read_reviews(tmp_path / "titled.csv", text="review").notes)
    assert len(notes) > 15
    assert [note for note in notes if english_in(translate(note, language))] == []


@pytest.mark.parametrize("language", ["zh", "ko"])
def test_a_translation_keeps_every_blank(language):
    for sentence in read_wording("notes")["sentences"]:
        ours, theirs = (set(re.findall(r"\{\w+\}", sentence[key])) for key in ("en", language))
        assert ours == theirs


def test_a_columns_name_is_kept_as_it_is():
    note = "Took '{role} text' as the text, as asked."
    assert translate(note, "zh") == "按要求以 '{role} text' 为正文列。"
    assert translate(note, "en") == note


def test_a_chinese_report_has_its_warnings_and_notes_in_chinese(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    (edits := tmp_path / "themes.toml").write_text('[[praise]]\nname = "Gone"\npin = true\n')
    result = doxa.analyze(["电池很差", "배송이 빨라요"], themes=edits)
    result.warnings.append(MADE_UP)
    page = result.write(tmp_path).read_text("utf-8")
    assert len(result.warnings) == 3
    for note in [*result.warnings, *result.notes]:
        assert not english_in(translate(note, "zh"))
    for opening in ("有 1 行未分析", "这是演示", "以唯一的一列"):
        assert opening in page
    assert "这是演示" in result._repr_html_()
