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
    """Markdown, with a column for each key that some row fills. Figures are set right."""
    keys = dict.fromkeys(key for row in rows for key in row)
    names = [key for key in keys if any(row.get(key, "") != "" for row in rows)]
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
