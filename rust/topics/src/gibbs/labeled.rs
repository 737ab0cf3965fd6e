//! Labeled LDA (Ramage et al. 2009): a token may only take a topic among its document's labels.
//!
//! A document with one label has nothing to draw and is never visited. One with no labels may
//! take any topic, and goes to the dense sampler.

use rand::RngExt;

use super::dense::Dense;
use super::{Cell, Model, Token};
use crate::Error;

pub(super) struct Labeled {
    pub dense: Dense,
    labels: Vec<Box<[u32]>>,
}

impl Labeled {
    /// Sorts each cell's documents into those with no label, with one, and with several.
    pub fn new(
        cells: &mut [Vec<Token>],
        labels: Vec<Box<[u32]>>,
        n_topics: usize,
    ) -> Result<Self, Error> {
        for cell in cells.iter_mut() {
            cell.sort_by_key(|token| labels[token.document as usize].len().min(2));
        }
        Ok(Self {
            dense: Dense::new(cells, labels.len(), n_topics)?,
            labels,
        })
    }

    pub fn redraw(&mut self, mut cell: Cell<'_>, model: &Model<'_>) -> Result<(), Error> {
        let labels_of = |token: &Token| &self.labels[token.document as usize];
        let n_free = cell
            .tokens
            .partition_point(|token| labels_of(token).is_empty());
        let n_others = cell
            .tokens
            .partition_point(|token| labels_of(token).len() < 2);
        let width = cell.totals.len();
        let mut sums = Vec::new();
        for token in &mut cell.tokens[n_others..] {
            model.control.check()?;
            let labels = labels_of(token);
            let document = self.dense.row_mut(token.document as usize);
            let word = &mut cell.words[token.word as usize * width..][..width];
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
            let passed = sums[..sums.len() - 1]
                .iter()
                .filter(|&&sum| sum <= target)
                .count();
            token.topic = labels[passed] as u16;
            for counts in [document, word, cell.totals] {
                counts[token.topic as usize] += 1;
            }
        }
        cell.tokens = &mut cell.tokens[..n_free];
        self.dense.redraw(cell, model)
    }
}
