"""Any bytes give a table or a sentence. ``--hypothesis-profile`` can make these run for longer."""

import csv
import json
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doxa import InputError
from doxa.tables import as_table, read_batches, read_reviews
from tests.mutations import mutations
from tests.tables.forms import to_csv
from tests.tables.test_delimited import FORMS
from tests.tables.test_formats import FILES

PIECES = [
    *',;\t"\n\r \\{}[]:/.-05a好\x00\ufeff★',
    "review",
    "rating",
    "date",
    "2024-01-02",
    "1/2/3",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
SEEDS = {f"{name}.csv": text for name, text in FORMS.items()} | FILES
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | SOUP,
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["text", "0", "data", "columns", ""]), inner)
    ),
    max_leaves=12,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def read_or_refuse(path, data, **options):
    path.write_bytes(data)
    with suppress(InputError):
        reviews = read_reviews(as_table(path, **options))
        assert len(reviews.texts) == len(reviews.table.frame) == len(reviews.table.damaged)


@given(SOUP, st.sampled_from(["a.csv", "a.txt", "a.jsonl"]), st.sampled_from([None, 0, 1, 2]))
def test_delimiters_and_quotes_in_any_order(folder, text, name, header):
    read_or_refuse(folder / name, text.encode(), encoding="utf-8", header=header)


@given(st.data(), st.sampled_from(sorted(SEEDS)), st.sampled_from([None, "utf-8", "utf-16"]))
def test_sound_files_with_bytes_changed(folder, data, name, encoding):
    seed = SEEDS[name].encode() if isinstance(SEEDS[name], str) else SEEDS[name]
    read_or_refuse(folder / name, data.draw(mutations(seed)), encoding=encoding)


@given(JSON)
def test_json_of_any_shape(folder, document):
    read_or_refuse(folder / "a.json", json.dumps(document).encode())


@given(st.lists(JSON | st.dates() | st.text(), min_size=1, max_size=6))
def test_cells_of_any_kind_in_any_role(cells):
    frame = pd.DataFrame(
        dict.fromkeys(["text", "rating", "date", "product"], pd.Series(cells, dtype=object))
    )
    for options in ({}, {"text": "text", "rating": "rating"}, {"text": "text", "date": "date"}):
        with suppress(InputError):
            reviews = read_reviews(frame, **options)
            assert reviews.stars is None or not ((reviews.stars < 1) | (reviews.stars > 5)).any()


@given(
    st.lists(SOUP, min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_properly_quoted_text_comes_back_exactly(folder, texts, delimiter, quoting):
    rows = [["id", "review", "stars"], *([at, f"x{text}", 5] for at, text in enumerate(texts))]
    text = to_csv(rows, delimiter=delimiter, quoting=quoting, lineterminator="\r\n")
    (folder / "a.csv").write_bytes(text.encode())
    table = as_table(folder / "a.csv", encoding="utf-8")
    assert table.strings("review") == [row[1] for row in rows[1:]]
    assert not table.damaged.any()


@given(st.data(), st.sampled_from(["clean.csv", "title.csv", "lines.jsonl"]), st.integers(1, 5))
def test_batches_of_a_damaged_file_add_up_to_it(folder, data, name, rows):
    (path := folder / name).write_bytes(data.draw(mutations(SEEDS[name].encode())))
    with suppress(InputError):
        whole, batches = as_table(path), list(read_batches(path, rows))
        assert [flag for batch in batches for flag in batch.damaged] == whole.damaged.tolist()
        assert batches[-1].notes == whole.notes
