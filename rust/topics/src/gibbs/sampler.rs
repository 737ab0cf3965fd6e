//! Picks the sampler that suits a shard. All of them draw from the same distribution.

use super::dense::Dense;
use super::labeled::Labeled;
use super::sparse::Sparse;
use super::weights::GROUP;
use super::{Cell, Model, Token};
use crate::Error;
use crate::lanes::LANES;

/// About where the sparse sampler overtakes the dense one, for short documents and long.
const MAX_DENSE: usize = 384;

/// The length of a row of counts: whole vectors, or whole groups for the sparse sampler.
pub(super) fn width(n_topics: usize) -> usize {
    n_topics.next_multiple_of(if n_topics > MAX_DENSE { GROUP } else { LANES })
}

/// The topic counts of a shard's documents, in the form that its sampler needs.
pub(super) enum Sampler {
    Dense(Dense),
    Sparse(Sparse),
    Labeled(Labeled),
}

impl Sampler {
    /// May reorder the documents within a cell, but never the tokens of one document.
    pub fn new(
        cells: &mut [Vec<Token>],
        lengths: &[usize],
        labels: Option<Vec<Box<[u32]>>>,
        n_topics: usize,
    ) -> Result<Self, Error> {
        Ok(match labels {
            Some(labels) => Self::Labeled(Labeled::new(cells, labels, n_topics)?),
            None if n_topics > MAX_DENSE => Self::Sparse(Sparse::new(cells, lengths, n_topics)?),
            None => Self::Dense(Dense::new(cells, lengths.len(), n_topics)?),
        })
    }

    pub fn redraw(&mut self, range: usize, cell: Cell<'_>, model: &Model<'_>) -> Result<(), Error> {
        match self {
            Self::Dense(dense) => dense.redraw(cell, model),
            Self::Sparse(sparse) => sparse.redraw(range, cell, model),
            Self::Labeled(labeled) => labeled.redraw(cell, model),
        }
    }

    /// Visits a document, a topic and its count there, for every count above zero.
    pub fn counts(&self, visit: impl FnMut(usize, usize, u32)) {
        match self {
            Self::Dense(dense) | Self::Labeled(Labeled { dense, .. }) => dense.counts(visit),
            Self::Sparse(sparse) => sparse.counts(visit),
        }
    }
}
