"""pyarrow reads and spells most rows. Each test holds it to what Python alone would give."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doxa import InputError
from doxa._base.formulas import defuse
from doxa.tables import as_table, json_lines, lines, mend, write_table
from doxa.tables.cells import column_text, is_blank, to_arrow
from tests.tables.forms import to_csv

BITS = ["fine", "好", "5", '""', "\r\n", *' ,\t"\n\r\\=-\x1f\x85\u3000\ufeff']
TEXTS = st.lists(st.sampled_from(BITS), max_size=5).map("".join)
NUMBERS = st.integers() | st.floats() | st.sampled_from([1e-5, 1e10, 2**53 + 1, -0.0])
KINDS = [
    TEXTS | st.sampled_from(["2024-01-02T00:00:00", "\udc00"]),
    NUMBERS,
    st.booleans(),
    st.lists(TEXTS, max_size=2),
    st.dictionaries(st.sampled_from("ab"), st.integers(0, 3)),
    st.lists(st.dictionaries(st.sampled_from("ab"), st.just(1)), max_size=1),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fast")


def read(path):
    try:
        table = as_table(path, encoding="utf-8")
    except InputError as error:
        return str(error)
    cells = {name: table.strings(name) for name in table.frame}
    return list(cells.items()), table.damaged.tolist(), table.notes


def refuse(*arguments):
    raise ValueError("left to Python")


def assert_python_agrees(path, text, block_bytes):
    path.write_bytes(text.encode(errors="backslashreplace"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", block_bytes)
        patch.setattr(lines, "FIRST_TURN_ROWS", 1)
        with_pyarrow = read(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mend, "parse_sound_rows", lambda *arguments: None)
        patch.setattr(json_lines, "_parse_alike", refuse)
        assert with_pyarrow == read(path)


@given(st.data(), st.sampled_from([1, 2, 3]), st.sampled_from([30, 1000]))
def test_delimited_rows_with_any_quoting(folder, data, width, block_bytes):
    row = st.lists(TEXTS, min_size=width, max_size=width)
    line = row.map(lambda cells: to_csv([cells])) | row.map(lambda cells: ",".join(cells) + "\r\n")
    body = "".join(data.draw(st.lists(line, max_size=12)))
    header = to_csv([["review", "stars", "id"][:width]])
    assert_python_agrees(folder / "a.csv", header + body, block_bytes)


@given(st.data(), st.sampled_from(KINDS), st.sampled_from([30, 1000]))
def test_json_lines_of_any_values(folder, data, kind, block_bytes):
    record = st.fixed_dictionaries({"x": kind | st.none()}, optional={"x.a": TEXTS})
    records = data.draw(st.lists(record.map(json.dumps), min_size=2, max_size=8))
    records[-1] += data.draw(st.sampled_from(["", "", ",", "{}", "\r{}", '\n{"x":\n null}']))
    assert_python_agrees(folder / "a.jsonl", "\n".join(records), block_bytes)


@pytest.mark.parametrize("fault", ['7,"a 6" screen",1', "7,good, cheap,1"])
def test_python_reads_only_the_rows_about_a_fault(saved, monkeypatch, fault):
    rows = [f'{n},"a ""fine"" pan,\nand a lid",5' for n in range(5000)]
    path = saved("\n".join(["id,review,stars", *rows, fault, *rows]))
    packed, pack = [], mend.pack
    monkeypatch.setattr(mend, "pack", lambda names, rows: packed.extend(rows) or pack(names, rows))
    table = as_table(path)
    assert (len(table.frame), table.damaged.any()) == (10_001, False)
    assert "Mended 1 row" in table.notes[-1]
    assert len(packed) < 100


def test_python_reads_only_the_first_of_json_lines_that_are_alike(saved, monkeypatch):
    record = {"text": "fine", "stars": 4.5, "tags": ["a", "b"], "user": {"id": 7, "new": True}}
    parsed, parse = [], json_lines._parse_line
    monkeypatch.setattr(json_lines, "_parse_line", lambda line: parsed.append(line) or parse(line))
    frame = as_table(saved(f"{json.dumps(record)}\n" * 5000, "a.jsonl")).frame
    assert frame.iloc[-1].tolist() == ["fine", 4.5, "a; b", 7, "True"]
    assert len(parsed) < 100


def test_arrow_and_python_agree_on_spaces():
    characters = list(map(chr, range(0x3100)))
    assert is_blank(to_arrow(characters)).to_pylist() == list(map(str.isspace, characters))


@given(st.lists(st.tuples(TEXTS | st.none(), st.floats(), st.lists(TEXTS, max_size=2)), min_size=1))
def test_tables_are_spelled_as_the_csv_and_json_modules_do(folder, rows):
    frame = pd.DataFrame(rows, columns=["text", "score", "themes"])
    frame["kind"] = frame["text"].astype("category")
    for columns in (["text"], list(frame)):
        cells = {name: column_text(frame[name]) for name in columns}
        safe = [c if name == "score" else map(defuse, c) for name, c in cells.items()]
        csv.writer(expected := io.StringIO()).writerows([columns, *zip(*safe, strict=True)])
        write_table(frame[columns], folder / "out.csv")
        assert (folder / "out.csv").read_bytes().decode("utf-8-sig") == expected.getvalue()
    write_table(frame, folder / "out.json")
    assert json.loads((folder / "out.json").read_bytes()) == [
        {
            "text": text,
            "score": score if np.isfinite(score) else None,
            "themes": themes,
            "kind": text,
        }
        for text, score, themes in rows
    ]
