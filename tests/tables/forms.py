"""One small table of reviews, and the means to save it as other programs would."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

from doxa.tables import as_table, read_reviews

HEADER = ["product", "rating", "date", "review"]
ROWS = [
    ["Kettle", "5", "2024-01-31", "Boils fast, looks smart; I love it"],
    ["Kettle", "1", "2024-02-01", 'The "stay cool" handle burnt my hand'],
    ["Toaster", "4.5", "2024-02-13", "It's even at the café setting"],
    ["Toaster", "2", "2024-03-02", "Burns one side.\nThe other stays pale"],
    ["Kettle", "3", "2024-03-15", "None"],
    ["Toaster", "4", "2024-12-25", "Wide slots take a bagel with ease"],
]


def to_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | options).writerows(rows)
    return text.getvalue()


def to_ods(rows_xml):
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        f'<office:spreadsheet><table:table table:name="Reviews">{rows_xml}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return data.getvalue()


def ods_row(cells, rows=1, columns=1):
    """A row, repeated ``rows`` times, whose cells are each repeated ``columns`` times."""
    xml = "".join(
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
        + "".join(f"<text:p>{escape(line)}</text:p>" for line in cell.split("\n"))
        + "</table:table-cell>"
        for cell in cells
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{xml}</table:table-row>'


def understood(path, **options):
    """What an analysis would get from a file, in the form of ``ROWS``."""
    reviews = read_reviews(as_table(path, **options))
    assert not reviews.table.damaged.any()
    ratings = [f"{rating:g}" for rating in reviews.ratings]
    parts = zip(reviews.groups, ratings, map(str, reviews.dates), reviews.texts, strict=True)
    return [list(row) for row in parts]
