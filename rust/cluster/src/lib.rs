//! Clustering kernels.
