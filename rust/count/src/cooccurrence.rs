//! cooccurrence.
