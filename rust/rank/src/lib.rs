//! PolarityRank.
