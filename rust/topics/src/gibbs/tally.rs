//! Reads a chain's state: assignments, sparse counts, and the histograms of those counts from
//! which the likelihood and the priors' updates follow.

use rayon::prelude::*;

use super::{Chain, Shard};

/// A sparse matrix of counts, by rows.
#[derive(Debug, Default, PartialEq)]
pub struct Matrix {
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
    pub fn document_counts(&self) -> Matrix {
        let (bounds, entries) = self.by_document(|shard, emit| {
            for document in 0..shard.documents.len() {
                let visit = |topic, count| emit(document, (topic as u32, count));
                shard.documents.visit(document, visit);
            }
        });
        let (columns, counts) = entries.into_iter().unzip();
        Matrix {
            bounds,
            columns,
            counts,
        }
    }

    /// Tokens by word and topic, the background included.
    pub fn word_counts(&self) -> Matrix {
        Matrix::by_rows(self.words(), |(range, word), counts| {
            range.visit(word, |topic, count| counts.push(topic, count));
        })
    }

    /// Tokens by topic, the background included.
    pub fn totals(&self) -> &[i32] {
        &self.totals[..self.config.n_topics]
    }

    /// How often each count occurs, with the count as the column: in the documents, a row for
    /// each topic; and in the words, one row for all.
    pub fn histograms(&self) -> (Matrix, Matrix) {
        let fill = |histogram: Histogram, counts: &mut Matrix| {
            let bins = histogram.into_iter().enumerate().filter(|bin| bin.1 > 0);
            bins.for_each(|(count, frequency)| counts.push(count, frequency));
        };
        (
            Matrix::by_rows(self.document_histograms(), fill),
            Matrix::by_rows([self.word_histogram()], fill),
        )
    }

    fn document_histograms(&self) -> Vec<Histogram> {
        let empty = || vec![Histogram::new(); self.config.n_topics];
        let parts = self.shards.par_iter().fold(empty, |mut histograms, shard| {
            for document in 0..shard.documents.len() {
                let visit = |topic: usize, count| add(&mut histograms[topic], count);
                shard.documents.visit(document, visit);
            }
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
        let parts = self
            .ranges
            .par_iter()
            .fold(Histogram::new, |mut histogram, range| {
                for word in 0..range.len() {
                    range.visit(word, |_, count| add(&mut histogram, count));
                }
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

impl Matrix {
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
