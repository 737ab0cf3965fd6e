//! Random streams named by the work they serve, never by the thread that runs it.
//! That is why a seed gives one result at any thread count.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub type Stream = Xoshiro256PlusPlus;

/// The stream of one piece of work, such as `[sweep, block]`.
pub fn stream(seed: u64, path: &[u64]) -> Stream {
    let mix = |state: u64, step: &u64| SplitMix64::seed_from_u64(state).next_u64() ^ step;
    Stream::seed_from_u64(path.iter().fold(seed, mix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_depends_on_its_seed_and_whole_path() {
        let first = |seed, path: &[u64]| stream(seed, path).next_u64();
        assert_eq!(first(1, &[2, 3]), first(1, &[2, 3]));
        for other in [
            first(0, &[2, 3]),
            first(1, &[3, 2]),
            first(1, &[2]),
            first(1, &[2, 3, 0]),
        ] {
            assert_ne!(first(1, &[2, 3]), other);
        }
    }
}
