"""Supervised classifiers, for matrices and for raw text."""

from doxa.classify.naive_bayes import NaiveBayes

__all__ = ["NaiveBayes"]
