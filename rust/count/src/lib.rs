//! Scans over texts and token arrays. The rules of a language arrive as tables built in Python.

pub mod chunks;
pub mod cooccurrence;
pub mod ngrams;
pub mod phrases;
