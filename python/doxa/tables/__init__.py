"""Users' files in, tables out."""

from doxa.tables.read import as_table, read_batches, read_table
from doxa.tables.reviews import Choice, Reviews, read_reviews
from doxa.tables.table import Table
from doxa.tables.write import check_output, with_results, write_table, write_workbook

__all__ = [
    "Choice",
    "Reviews",
    "Table",
    "as_table",
    "check_output",
    "read_batches",
    "read_reviews",
    "read_table",
    "with_results",
    "write_table",
    "write_workbook",
]
