//! ngrams.
