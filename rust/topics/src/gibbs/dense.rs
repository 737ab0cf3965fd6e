//! The sampler for few topics: it weighs every topic for every token, eight at a time.
//!
//! A draw takes no prefix sum over the topics. Sums run down the eight lanes, the lanes' totals
//! are scanned once, and the number of running sums below the target names the topic.
//!
//! One draw is a long chain of dependent instructions, so tokens from eight distant parts of the
//! cell are drawn side by side. An exact chain runs the same code on one token at a time.

use fearless_simd::{dispatch, f32x8, i32x8, prelude::*};
use rand::RngExt;

use super::{Cell, Model, Token};
use crate::Error;
use crate::lanes::{LANES, Table, load, load_counts, padded, prefix_sums, vectors, vectors_mut};

/// Tokens drawn side by side.
const BATCH: usize = 8;
/// Batches between two divisions by the topics' totals, which change slowly.
const REFRESH: usize = 16;

pub(super) struct Dense {
    /// Tokens by document and topic.
    documents: Table<i32>,
    width: usize,
}

impl Dense {
    pub fn new(cells: &[Vec<Token>], n_documents: usize, n_topics: usize) -> Result<Self, Error> {
        let width = padded(n_topics);
        let mut documents = Table::new("the documents' topic counts", n_documents, width)?;
        for token in cells.iter().flatten() {
            documents[token.document as usize * width + token.topic as usize] += 1;
        }
        Ok(Self { documents, width })
    }

    pub fn counts(&self, document: usize, visit: impl FnMut(usize, u32)) {
        super::tally::nonzero(
            &self.documents[document * self.width..][..self.width],
            visit,
        );
    }

    pub fn redraw(&mut self, cell: Cell<'_>, model: &Model<'_>) -> Result<(), Error> {
        let width = self.width;
        let n_batched = if model.exact {
            0
        } else {
            cell.tokens.len() / BATCH * BATCH
        };
        let (batched, single) = cell.tokens.split_at_mut(n_batched);
        let mut draws = Draws {
            documents: &mut self.documents,
            words: cell.words,
            totals: cell.totals,
            stream: cell.stream,
            scales: &mut Table::new("the sampler", 1, width)?,
            sums: &mut Table::new("the sampler", BATCH, width)?,
            topic_at: &topics_by_lane(model.n_topics),
            model,
        };
        dispatch!(model.control.simd(), simd => {
            // A constant width unrolls the loops over topics.
            match width {
                8 => draws.run::<_, BATCH>(simd, batched, 8),
                16 => draws.run::<_, BATCH>(simd, batched, 16),
                24 => draws.run::<_, BATCH>(simd, batched, 24),
                _ => draws.run::<_, BATCH>(simd, batched, width),
            }?;
            draws.run::<_, 1>(simd, single, width)
        })
    }
}

/// The topics in the order in which their weights are summed: lane by lane.
fn topics_by_lane(n_topics: usize) -> Vec<u16> {
    let width = padded(n_topics);
    let topics = (0..LANES).flat_map(|lane| (lane..width).step_by(LANES));
    // Only rounding can land in the padding, or past the end.
    let topics = topics.chain([width]).map(|topic| topic.min(n_topics - 1));
    topics.map(|topic| topic as u16).collect()
}

struct Draws<'a> {
    documents: &'a mut [i32],
    words: &'a mut [i32],
    totals: &'a mut [i32],
    stream: doxa_base::random::Stream,
    /// One over each topic's smoothed total.
    scales: &'a mut [f32],
    /// The running sums of each token of a batch.
    sums: &'a mut [f32],
    topic_at: &'a [u16],
    model: &'a Model<'a>,
}

impl Draws<'_> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        tokens: &mut [Token],
        width: usize,
    ) -> Result<(), Error> {
        let steps = tokens.len() / N;
        for step in 0..steps {
            for slot in 0..N {
                self.count(tokens[slot * steps + step], width, -1);
            }
            if N == 1 || step % REFRESH == 0 {
                self.model.control.check()?;
                self.rescale(simd);
            }
            let mut lane_totals = [f32x8::splat(simd, 0.0); N];
            for slot in 0..N {
                lane_totals[slot] = self.weigh(simd, tokens[slot * steps + step], slot, width);
            }
            let mut targets = lane_totals;
            for slot in 0..N {
                let ends = prefix_sums(simd, lane_totals[slot]);
                let target = ends[LANES - 1] * self.stream.random::<f32>();
                targets[slot] = lane_totals[slot] - ends + target;
            }
            for slot in 0..N {
                tokens[slot * steps + step].topic = self.find(simd, targets[slot], slot, width);
            }
            for slot in 0..N {
                self.count(tokens[slot * steps + step], width, 1);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn count(&mut self, token: Token, width: usize, change: i32) {
        let topic = token.topic as usize;
        self.documents[token.document as usize * width + topic] += change;
        self.words[token.word as usize * width + topic] += change;
        self.totals[topic] += change;
    }

    #[inline(always)]
    fn rescale<S: Simd>(&mut self, simd: S) {
        for (scale, total) in vectors_mut(self.scales)
            .iter_mut()
            .zip(vectors(self.totals))
        {
            *scale = (1.0 / (load_counts(simd, total) + self.model.eta_sum)).to_array();
        }
    }

    /// Stores the running sums of a token's weights, and returns the last of them.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, token: Token, slot: usize, width: usize) -> f32x8<S> {
        let document = vectors(&self.documents[token.document as usize * width..][..width]);
        let word = vectors(&self.words[token.word as usize * width..][..width]);
        let alpha = vectors(&self.model.alpha[..width]);
        let scales = vectors(&self.scales[..width]);
        let sums = vectors_mut(&mut self.sums[slot * width..][..width]);
        let eta = self.model.eta;
        let mut sum = f32x8::splat(simd, 0.0);
        for at in 0..width / LANES {
            let in_document = load_counts(simd, &document[at]) + load(simd, &alpha[at]);
            let in_topic = (load_counts(simd, &word[at]) + eta) * load(simd, &scales[at]);
            sum = in_document.mul_add(in_topic, sum);
            sums[at] = sum.to_array();
        }
        sum
    }

    /// The topic whose weight spans the target, which is given from the start of each lane.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, target: f32x8<S>, slot: usize, width: usize) -> u16 {
        let mut passed = i32x8::splat(simd, 0);
        for sum in vectors(&self.sums[slot * width..][..width]) {
            passed -= load(simd, sum).simd_le(target).to_vector();
        }
        self.topic_at[passed.reduce_sum() as usize]
    }
}
