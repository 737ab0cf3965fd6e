"""The benchmarks' harness, and the tie between each benchmark and its table in the manual."""

import ast
from pathlib import Path

import pytest

from benches import pages, peers, race
from benches.samples import Sample
from benches.sweep import ratio, versus


def test_each_benchmark_has_one_table_in_the_manual():
    # Read, not imported, since the tests do not install the peers.
    benchmarks = [
        f"{path.stem}.{node.name}"
        for path in Path(peers.__path__[0]).glob("[a-z]*.py")
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
    ]
    marked = [name for page in pages.pages() for name in pages.marked(page)]
    assert sorted(marked) == sorted(benchmarks)


def test_writing_a_table_replaces_only_its_own(tmp_path):
    page = tmp_path / "page.md"
    other = "<!-- benches a.other -->\nkept\n<!-- end -->\n"
    page.write_text(f"Prose.\n<!-- benches a.own -->\nold\n<!-- end -->\n{other}")
    rows = [{"Input": "a", "Time": "", "Floor": "", "Runs": 1}, {"Input": "b", "Time": "2 ms"}]
    pages.write(page, "a.own", rows)
    assert page.read_text() == (
        "Prose.\n<!-- benches a.own -->\n\n"
        "| Input | Time | Runs |\n| --- | ---: | ---: |\n| a |  | 1 |\n| b | 2 ms |  |\n"
        f"\n<!-- end -->\n{other}"
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "cell"),
    [(0.1, 0.15, "1.50"), (0.1, 0.09, "**0.90**"), (2, 3, "**1.50**"), (2, 5, "2.5")],
)
def test_a_miss_is_bold(ours, theirs, cell):
    assert ratio(ours, theirs) == cell


def test_doxa_is_compared_with_the_fastest_peer(monkeypatch):
    spent = []
    monkeypatch.setattr(race, "perf_counter", lambda: sum(spent))
    rivals = {"slow": lambda: spent.append(0.9), "quick": lambda: spent.append(0.6)}
    row = versus("input", lambda: spent.append(0.2), rivals)
    assert (row["Fastest peer"], row["Ratio"], row["Runs"]) == ("quick", "3.0", 2)


def test_each_round_of_a_sample_has_other_rows(data):
    batches = [*Sample("en-tweets", 300).batches(), *Sample("en-tweets", 1).batches()]
    rows = [id(row) for batch in batches for row in batch.rows]
    assert len(set(rows)) == len(rows) == 5 * 300 + 201
