"""Saved models: one versioned file of data, which never runs code when it is loaded."""

from doxa.store.models import load, load_parts, save, save_parts

__all__ = ["load", "load_parts", "save", "save_parts"]
