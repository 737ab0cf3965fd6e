"""The main job: a file of reviews in, what they complain about and praise out.

job        ``analyze``, which checks its ``settings`` and runs the rest in this order
corpus     the texts, with their groups, dates and ratings, and which are ``duplicates``
batches    tokenizes a sample to learn from, and then the other rows
model      learns and labels; ``subjects`` (topics and clusters) run in the ``background``
gather     joins the batches' labels into the contents of the report
result     ``Analysis``: its ``summaries`` and ``spans``, its ``brief`` and its ``output``
"""

from doxa.analysis.job import analyze
from doxa.analysis.result import Analysis

__all__ = ["Analysis", "analyze"]
