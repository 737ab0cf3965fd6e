"""Sentiment without labels: the rule-based scorer, lexicon induction and the analyzer."""

import lazy_loader

# Lazy, so that ranking a graph does not wait for scikit-learn to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
