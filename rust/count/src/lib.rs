//! Scans over texts and token arrays. The rules of a language arrive as tables built in Python.

pub mod clauses;
pub mod cooccurrence;
pub mod ngrams;
pub mod phrases;
pub mod scan;
mod table;
pub mod valence;

/// No term: an unknown or dropped one, or the padding after a short n-gram. Python sees -1.
pub const GAP: u32 = u32::MAX;
