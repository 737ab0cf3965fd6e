"""Plain tables in, one offline HTML file out.

Python packs each row's labels into the page, and the scripts do all the counting, so that the
reader's filters reach every figure.
"""

from doxa.report.contents import Contents
from doxa.report.document import render_notebook, render_report

__all__ = ["Contents", "render_notebook", "render_report"]
