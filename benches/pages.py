"""Writes a benchmark's rows into the manual, as the table between its two markers."""

import re
from collections.abc import Sequence
from pathlib import Path

Row = dict[str, object]

_DOCS = Path(__file__).parent.parent / "docs"
_REGION = re.compile(r"<!-- benches (\S+) -->\n.*?<!-- end -->", re.DOTALL)
_FIGURE = re.compile(r"[*+-]*\d[\d.,]*\**( ?(%|[µm]?s|[kMG]B))?|")


def pages() -> list[Path]:
    return [_DOCS / "benchmarks.md", *sorted((_DOCS / "benchmarks").glob("*.md"))]


def marked(page: Path) -> list[str]:
    """The names of the benchmarks whose tables a page holds."""
    return _REGION.findall(page.read_text("utf-8"))


def write(page: Path, name: str, rows: Sequence[Row]) -> None:
    def refill(region: re.Match[str]) -> str:
        if region[1] != name:
            return region[0]
        return f"<!-- benches {name} -->\n\n{table(rows)}\n\n<!-- end -->"

    page.write_text(_REGION.sub(refill, page.read_text("utf-8")), "utf-8")


def table(rows: Sequence[Row]) -> str:
    """Markdown, with a column for each key of any row. Columns of figures are set right."""
    names: list[str] = []
    for row in rows:
        place = 0
        for name in row:
            if name not in names:
                names.insert(place, name)
            place = names.index(name) + 1
    cells = [[str(row.get(name, "")) for name in names] for row in rows]
    rules = [
        "---:" if all(map(_FIGURE.fullmatch, column)) else "---"
        for column in zip(*cells, strict=True)
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in [names, rules, *cells])


def duration(seconds: float) -> str:
    """Three figures, in the unit that suits them."""
    seconds = float(f"{seconds:.3g}")
    if seconds >= 1:
        return f"{seconds:g} s"
    return f"{seconds * 1e3:g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:g} µs"
