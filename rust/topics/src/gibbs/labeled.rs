//! Labeled LDA (Ramage et al. 2009): a token may only take a topic among its document's labels.
//!
//! A document with one label has nothing to draw and is never visited. One with no labels may
//! take any topic, and goes to the dense sampler.

use rand::RngExt;

use super::{Cell, Model, Token, dense};
use crate::Error;

/// The topics open to each document of a shard.
pub(super) struct Labels(Vec<Box<[u32]>>);

impl Labels {
    /// Sorts each cell's documents into those with no label, with one, and with several.
    pub fn new(cells: &mut [Vec<Token>], labels: Vec<Box<[u32]>>) -> Self {
        for cell in cells {
            cell.sort_by_key(|token| labels[token.document as usize].len().min(2));
        }
        Self(labels)
    }

    pub fn redraw(
        &self,
        documents: &mut [i32],
        words: &mut [i32],
        mut cell: Cell<'_>,
        model: &Model<'_>,
    ) -> Result<(), Error> {
        let labels_of = |token: &Token| &self.0[token.document as usize];
        let with_fewer = |n| {
            cell.tokens
                .partition_point(|token| labels_of(token).len() < n)
        };
        let (n_free, n_others) = (with_fewer(1), with_fewer(2));
        let width = cell.totals.len();
        let mut sums = Vec::new();
        for token in &mut cell.tokens[n_others..] {
            model.control.check()?;
            let labels = labels_of(token);
            let document = &mut documents[token.document as usize * width..][..width];
            let word = &mut words[token.word as usize * width..][..width];
            for counts in [&mut *document, word, cell.totals] {
                counts[token.topic as usize] -= 1;
            }
            let mut sum = 0.0;
            sums.clear();
            sums.extend(labels.iter().map(|&label| {
                let topic = label as usize;
                let in_topic = (word[topic] as f32 + model.eta) * model.scale(cell.totals[topic]);
                sum += (document[topic] as f32 + model.alpha[topic]) * in_topic;
                sum
            }));
            let target = sum * cell.stream.random::<f32>();
            let passed = sums[..sums.len() - 1].iter().filter(|&&sum| sum <= target);
            token.topic = labels[passed.count()] as u16;
            for counts in [document, word, cell.totals] {
                counts[token.topic as usize] += 1;
            }
        }
        cell.tokens = &mut cell.tokens[..n_free];
        dense::redraw(documents, words, cell, model)
    }
}
