//! Topic model kernels: collapsed Gibbs sampling, the steps of EM, and the scan behind coherence.

mod error;
pub mod gibbs;
mod lanes;
pub mod mixture;
pub mod windows;

pub use error::Error;
