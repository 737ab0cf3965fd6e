"""The small pages that commands write beside their tables."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from doxa._base.errors import InputError
from doxa.cli._output import print_note

Page = Annotated[Path | None, Parameter(help="Also draw the result, in this .html file.")]


def check_page(page: Path | None, *inputs: Path | None) -> None:
    """Refuse a page's path before the work starts, if it would be refused after."""
    from doxa.tables import check_output

    if page is not None:
        check_output(page, inputs)
        if page.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"a page's name must end in .html, got {str(page)!r}")


def write_page(page: Path, template: str, **context: object) -> None:
    """Fill a template, and write it whole or not at all."""
    from doxa.report.pages import render
    from doxa.tables.write import writing

    with writing(page) as scratch:
        scratch.write_text(render(template, language="en", **context), encoding="utf-8")
    print_note(f"Wrote {page}.")


def excerpt(text: str, length: int = 200) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 3] + "..."
