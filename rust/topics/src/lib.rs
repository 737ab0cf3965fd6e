//! Topic model kernels.
