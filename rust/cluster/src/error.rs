#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0} must be at least 1, got 0")]
    Zero(&'static str),
    #[error("row {0} holds NaN or an infinite value")]
    NotFinite(usize),
    #[error("at most 2,147,483,647 rows can be clustered, got {0}")]
    TooManyRows(usize),
    #[error("{clusters} clusters need as many distinct rows, but there are only {distinct}")]
    TooFewPoints { clusters: usize, distinct: usize },
    #[error(transparent)]
    Base(#[from] doxa_base::Error),
}
