"""The main job: a file of reviews in, what they complain about and praise out."""

from doxa.analysis.job import analyze
from doxa.analysis.result import Analysis

__all__ = ["Analysis", "analyze"]
