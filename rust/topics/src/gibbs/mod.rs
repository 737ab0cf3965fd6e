//! Collapsed Gibbs sampling for LDA (Griffiths & Steyvers 2004).
//!
//! Documents are dealt into shards and words are cut into ranges, which makes a grid of tokens.
//! A sampler redraws one cell; a [`Schedule`] says which cells are redrawn at the same time.
//! The grid and the random streams depend on the data and the seed, never on the threads.

mod counts;
mod dense;
mod exchange;
mod grid;
mod labeled;
mod line;
mod lists;
mod schedule;
mod sparse;
mod spread;
mod tally;

use doxa_base::{Control, Csr, Ragged, check_length, random::Stream};

use crate::Error;
use crate::lanes::{Table, padded};
use counts::Counts;
use grid::Shard;
pub use schedule::Schedule;
pub use tally::Matrix;

const MAX_SHARDS: usize = 1024;
/// Below this many tokens, approximations would save little and could be felt.
const ALWAYS_EXACT: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub n_topics: usize,
    pub schedule: Schedule,
    /// One shard makes the chain exact. `None` suits the number to the corpus.
    pub n_shards: Option<usize>,
    pub seed: u64,
}

/// Where a chain starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start<'a> {
    /// Topics of the first tokens, in the order of [`Chain::assignments`]. The rest are random.
    pub assignments: &'a [u16],
    /// Sweeps that led to those topics. The random streams go on from there.
    pub sweeps: u64,
    /// Words-by-topics counts that belong to no token here: seeds, or another machine's tokens.
    pub background: Option<Csr<'a, u32>>,
    /// The topics open to each document. All are open to one with none.
    pub labels: Option<Ragged<'a, u32>>,
}

/// The topic of every token, and the counts that follow from them.
pub struct Chain {
    config: Config,
    exact: bool,
    sweeps: u64,
    shards: Vec<Shard>,
    /// Tokens by word and topic, for each word range.
    ranges: Vec<Counts>,
    /// Tokens by topic, padded.
    totals: Vec<i32>,
}

/// One token. Its document counts from the start of its shard, its word from that of its range.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
struct Token {
    document: u32,
    word: u32,
    topic: u16,
}

/// What stays the same throughout a sweep.
struct Model<'a> {
    n_topics: usize,
    /// Padded with zeros, so that no token is drawn into the padding.
    alpha: &'a [f32],
    eta: f32,
    /// `eta` summed over the vocabulary.
    eta_sum: f32,
    exact: bool,
    control: &'a Control,
}

impl Model<'_> {
    /// One over the smoothed total of a topic.
    #[inline(always)]
    fn scale(&self, total: i32) -> f32 {
        1.0 / (total as f32 + self.eta_sum)
    }
}

/// What a sampler has to itself while it redraws a cell.
struct Cell<'a> {
    tokens: &'a mut [Token],
    totals: &'a mut [i32],
    stream: Stream,
}

impl Chain {
    pub fn new(
        counts: Csr<'_, u32>,
        start: Start<'_>,
        config: Config,
        control: &Control,
    ) -> Result<Self, Error> {
        if !(1..=u16::MAX.into()).contains(&config.n_topics) {
            return Err(Error::Topics(config.n_topics));
        }
        if let Some(n_shards) = config.n_shards.filter(|n| !(1..=MAX_SHARDS).contains(n)) {
            return Err(Error::Shards(n_shards));
        }
        let sum = |counts: Csr<'_, u32>| counts.values().iter().map(|&n| u64::from(n)).sum();
        let n_tokens: u64 = sum(counts);
        let with_background = n_tokens + start.background.map_or(0, sum);
        if with_background > i32::MAX as u64 {
            return Err(Error::Tokens(with_background));
        }

        let (shards, ranges) = grid::lay_out(counts, start, config, control)?;
        let mut totals = vec![0; padded(config.n_topics)];
        for words in &ranges {
            for word in 0..words.len() {
                words.visit(word, |topic, count| totals[topic] += count.cast_signed());
            }
        }
        Ok(Self {
            config,
            exact: config.n_shards == Some(1) || (n_tokens as usize) < ALWAYS_EXACT,
            sweeps: start.sweeps,
            shards,
            ranges,
            totals,
        })
    }

    /// Redraws every token `sweeps` times. After an error the chain is of no further use.
    pub fn sweep(
        &mut self,
        sweeps: usize,
        alpha: &[f32],
        eta: f32,
        control: &Control,
    ) -> Result<(), Error> {
        check_length("alpha", alpha.len(), self.config.n_topics)?;
        let is_valid = |prior: &&f32| prior.is_finite() && **prior > 0.0;
        if let Some(&prior) = alpha.iter().chain([&eta]).find(|prior| !is_valid(prior)) {
            return Err(Error::Prior(prior));
        }
        let model = Model {
            n_topics: self.config.n_topics,
            alpha: &Table::row(alpha, self.totals.len())?,
            eta,
            eta_sum: eta * self.n_words() as f32,
            exact: self.exact,
            control,
        };
        control.plan(sweeps);
        for _ in 0..sweeps {
            self.sweep_once(&model)?;
            self.sweeps = self.sweeps.wrapping_add(1);
            control.advance(1)?;
        }
        Ok(())
    }

    fn n_words(&self) -> usize {
        self.ranges.iter().map(Counts::len).sum()
    }

    /// Each word's range, and its number there.
    fn words(&self) -> impl Iterator<Item = (&Counts, usize)> {
        let ranges = self.ranges.iter();
        ranges.flat_map(|range| (0..range.len()).map(move |word| (range, word)))
    }
}
