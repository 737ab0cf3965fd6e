//! Reads a chain's state: assignments, sparse counts, and the histograms of those counts from
//! which the likelihood and the priors' updates follow.

use rayon::prelude::*;

use super::{Chain, Shard};
use crate::lanes::{LANES, vectors};

/// A sparse matrix of counts, by rows.
#[derive(Debug, Default, PartialEq)]
pub struct Counts {
    pub bounds: Vec<usize>,
    pub columns: Vec<u32>,
    pub counts: Vec<u32>,
}

/// Entry `n` is how many of the counts equal `n`. Zeros are not tallied.
type Histogram = Vec<u32>;

impl Chain {
    /// The topic of each token: by document, then by word.
    pub fn assignments(&self) -> Vec<u16> {
        let (_, topics) = self.by_document(|shard, emit| {
            for token in shard.cells.iter().flatten() {
                emit(token.document as usize, token.topic);
            }
        });
        topics
    }

    /// Tokens by document and topic. A row's topics come in no fixed order.
    pub fn document_counts(&self) -> Counts {
        let (bounds, entries) = self.by_document(|shard, emit| {
            let visit = |document, topic, count| emit(document, (topic as u32, count));
            shard.sampler.counts(visit);
        });
        let (columns, counts) = entries.into_iter().unzip();
        Counts {
            bounds,
            columns,
            counts,
        }
    }

    /// Tokens by word and topic, the background included.
    pub fn word_counts(&self) -> Counts {
        Counts::by_rows(self.words.chunks_exact(self.width()), |row, counts| {
            nonzero(row, |topic, count| counts.push(topic, count));
        })
    }

    /// Tokens by topic, the background included.
    pub fn totals(&self) -> &[i32] {
        &self.totals[..self.config.n_topics]
    }

    /// How often each count occurs, with the count as the column: in the documents, a row for
    /// each topic; and in the words, one row for all.
    pub fn histograms(&self) -> (Counts, Counts) {
        let fill = |histogram: Histogram, counts: &mut Counts| {
            let bins = histogram.into_iter().enumerate().filter(|bin| bin.1 > 0);
            bins.for_each(|(count, frequency)| counts.push(count, frequency));
        };
        (
            Counts::by_rows(self.document_histograms(), fill),
            Counts::by_rows([self.word_histogram()], fill),
        )
    }

    fn document_histograms(&self) -> Vec<Histogram> {
        let empty = || vec![Histogram::new(); self.config.n_topics];
        let parts = self.shards.par_iter().fold(empty, |mut histograms, shard| {
            shard
                .sampler
                .counts(|_, topic, count| add(&mut histograms[topic], count));
            histograms
        });
        parts.reduce(empty, |left, right| {
            left.into_iter()
                .zip(right)
                .map(|(a, b)| sum(a, b))
                .collect()
        })
    }

    fn word_histogram(&self) -> Histogram {
        let rows = self.words.par_chunks_exact(self.width());
        let parts = rows.fold(Histogram::new, |mut histogram, row| {
            nonzero(row, |_, count| add(&mut histogram, count));
            histogram
        });
        parts.reduce(Histogram::new, sum)
    }

    /// Sorts what the shards emit about their documents into the corpus's rows, keeping its order.
    fn by_document<T: Copy + Default>(
        &self,
        list: impl Fn(&Shard, &mut dyn FnMut(usize, T)),
    ) -> (Vec<usize>, Vec<T>) {
        let n_rows: usize = self.shards.iter().map(|shard| shard.rows.len()).sum();
        let mut bounds = vec![0; n_rows + 1];
        for shard in &self.shards {
            list(shard, &mut |document, _| {
                bounds[shard.rows[document] as usize + 1] += 1
            });
        }
        // Each row's end starts at the row's start, and moves on as the row fills.
        let mut total = 0;
        for end in &mut bounds {
            total += std::mem::replace(end, total);
        }
        let mut values = vec![T::default(); total];
        for shard in &self.shards {
            list(shard, &mut |document, value| {
                let end = &mut bounds[shard.rows[document] as usize + 1];
                values[*end] = value;
                *end += 1;
            });
        }
        (bounds, values)
    }
}

impl Counts {
    fn by_rows<R>(rows: impl IntoIterator<Item = R>, fill: impl Fn(R, &mut Self)) -> Self {
        let mut counts = Self::default();
        counts.bounds.push(0);
        for row in rows {
            fill(row, &mut counts);
            counts.bounds.push(counts.columns.len());
        }
        counts
    }

    fn push(&mut self, column: usize, count: u32) {
        self.columns.push(column as u32);
        self.counts.push(count);
    }
}

/// Visits the topics that have a count in a padded row, without a branch for each of the rest.
pub(super) fn nonzero(row: &[i32], mut visit: impl FnMut(usize, u32)) {
    for (part, counts) in row.chunks(u64::BITS as usize).enumerate() {
        let mut present = 0;
        for vector in vectors(counts).iter().rev() {
            let bits = (0..LANES).fold(0, |bits, lane| bits | u8::from(vector[lane] != 0) << lane);
            present = present << LANES | u64::from(bits);
        }
        while present != 0 {
            let at = present.trailing_zeros() as usize;
            visit(part * u64::BITS as usize + at, counts[at].cast_unsigned());
            present &= present - 1;
        }
    }
}

fn add(histogram: &mut Histogram, count: u32) {
    let count = count as usize;
    if count >= histogram.len() {
        histogram.resize(count + 1, 0);
    }
    histogram[count] += 1;
}

fn sum(mut left: Histogram, right: Histogram) -> Histogram {
    left.resize(left.len().max(right.len()), 0);
    for (left, right) in left.iter_mut().zip(right) {
        *left += right;
    }
    left
}
