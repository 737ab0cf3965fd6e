#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Base(#[from] doxa_base::Error),
    #[error("n_topics must be from 1 to 65,535, got {0}")]
    Topics(usize),
    #[error("n_shards must be from 1 to 1,024, got {0}")]
    Shards(usize),
    #[error("the sampler takes fewer than 2**31 tokens, got {0}")]
    Tokens(u64),
    #[error("a topic must hold fewer than 2**31 tokens, got {0}; use more topics")]
    TopicTokens(i64),
    #[error("a prior must be positive and finite, got {0}")]
    Prior(f32),
}
