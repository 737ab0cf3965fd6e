"""Supervised classifiers, for matrices and for raw text."""

import lazy_loader

# Most users of naive Bayes need neither pandas nor scikit-learn's SVM, which are slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
