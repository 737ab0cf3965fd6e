/// Failures that any kernel can meet. A kernel's own error type wraps this one.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("row bounds must rise from 0 to the number of entries, {entries}")]
    Bounds { entries: usize },
    #[error("{name} has {found} entries where {expected} are needed")]
    Length {
        name: &'static str,
        found: usize,
        expected: usize,
    },
    #[error("{name} {index} is out of range: it must be at least 0 and below {limit}")]
    Index {
        name: &'static str,
        index: i32,
        limit: usize,
    },
    #[error("the column indices of row {row} must be sorted and distinct")]
    Unsorted { row: usize },
    #[error("{name} would need {gigabytes:.1} GB of memory, which is not available")]
    Memory { name: &'static str, gigabytes: f64 },
    #[error("could not start {threads} threads: {cause}")]
    Threads { threads: usize, cause: String },
    #[error("DOXA_SIMD must be none, sse4.2, avx2, avx512 or neon, got {0:?}")]
    SimdLevel(String),
}
