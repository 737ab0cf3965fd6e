"""The arguments that commands share, and reading the input that they describe."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from doxa._base.messages import counted
from doxa.cli._output import print_note

if TYPE_CHECKING:
    from doxa.tables import Reviews, Table

File = Annotated[
    Path,
    Parameter(
        help="A table (CSV, XLSX, JSON, Parquet...), a text file, a folder of text files, "
        "or - for standard input."
    ),
]
Out = Annotated[
    Path | None, Parameter(help="Write the table to this .csv, .tsv, .xlsx, .json or .jsonl file.")
]
Language = Annotated[
    Literal["auto", "en", "zh", "ko"],
    Parameter(help="The language of the texts; auto detects it for each."),
]
Jobs = Annotated[int, Parameter(help="Threads to use; -1 is every core.")]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read the input.

    Parameters
    ----------
    text
        The column that holds the texts. Picked by default.
    encoding
        The file's encoding, such as utf-8 or gb18030. Detected by default.
    delimiter
        The character between columns, or tab, or none. Detected by default.
    sheet
        A workbook's sheet, by name or number. By default, the one with the most text.
    header
        The row of column names, from 1, or 0 if there is none. Found by default.
    """

    text: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header: int | None = None

    def table(self, file: Path) -> Table:
        """Read the file, and say nothing."""
        from doxa.tables import as_table  # pandas is slow to import, and --help needs none.

        return as_table(file, **self._options())

    def texts(self, file: Path) -> Reviews:
        """Read the file and its text column, and say on standard error what was taken."""
        table = self.table(file)
        reviews = _text_only(table, self.text)
        print_note(f"Read {counted(len(reviews.texts), 'row')} from {table.name}.")
        for note in reviews.notes:
            print_note(note)
        return reviews

    def batches(self, file: Path, rows: int = 20_000) -> Iterator[Reviews]:
        """The same as :meth:`texts` for a file of any size. The first batch settles the column."""
        from doxa.tables import read_batches

        tables = read_batches(file, rows, **self._options())
        table = next(tables)
        reviews = _text_only(table, self.text)
        column, height, told = reviews.choices["text"].column, len(table.frame), len(table.notes)
        for note in reviews.notes:
            print_note(note)
        yield reviews
        for table in tables:
            if column not in table.frame:  # It has no name, and here no value either.
                table.frame[column] = ""
            height += len(table.frame)
            yield _text_only(table, column)
        for note in (f"Read {counted(height, 'row')} from {table.name}.", *table.notes[told:]):
            print_note(note)

    def _options(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "text"}


def _text_only(table: Table, text: Hashable) -> Reviews:
    from doxa.tables import read_reviews

    return read_reviews(table, text=text, title=False, rating=False, date=False, group=False)


AUTOMATIC = Reading()
