//! What every kernel shares: checked views of arrays, run control, random streams, the SIMD level.

mod control;
mod error;
pub mod memory;
pub mod random;
pub mod simd;
mod views;

pub use control::{Control, supervise};
pub use error::Error;
pub use views::{Csr, Ragged, check_indices, check_length};
