"""``analyze`` on a cluster: learn from a sample, as one machine does, and label every row."""

from doxa.distributed.analysis.job import analyze
from doxa.distributed.analysis.totals import Summary

__all__ = ["Summary", "analyze"]
