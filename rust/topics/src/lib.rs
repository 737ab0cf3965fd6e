//! Topic model kernels: collapsed Gibbs sampling, and the steps of EM that inference also uses.

mod error;
pub mod gibbs;
mod lanes;
pub mod mixture;

pub use error::Error;
