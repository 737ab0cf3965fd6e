//! Scans over texts and token arrays. The rules of a language arrive as tables built in Python.

pub mod chunks;
pub mod cooccurrence;
mod interner;
pub mod ngrams;
pub mod phrases;
pub mod valence;
