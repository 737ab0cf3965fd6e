//! Edges grouped by the tile of nodes that they enter, and within a tile by their source.
//!
//! Row by row, a pass over a large sparse graph misses the cache at nearly every edge. Here one
//! tile's sums stay in the cache while the sources' scores are read in order.

use doxa_base::{Control, Csr, Error};

use crate::pages::zeros;
use crate::pair::Pair;

/// The sums of the largest tile take 512 kB, which is half of a usual L2 cache.
const MOST_NODES: usize = 1 << 15;
const FEWEST_NODES: usize = 1 << 8;
/// A smaller graph is still cut into about this many, to share among threads.
const TILES: usize = 16;

pub struct Tiles {
    /// Nodes in a tile, a power of two.
    pub size: usize,
    bounds: Vec<usize>,
    sources: Vec<u32>,
    /// Counted from the first node of the tile.
    targets: Vec<u16>,
    weights: Vec<f64>,
}

impl Tiles {
    pub fn new(outgoing: Csr<'_, f64>, control: &Control) -> Result<Self, Error> {
        let (n_nodes, n_edges) = (outgoing.n_rows(), outgoing.values().len());
        let size = (n_nodes / TILES).next_power_of_two();
        let size = size.clamp(FEWEST_NODES, MOST_NODES);
        let tile_of = |target: u32| target as usize >> size.ilog2();
        let mut bounds = vec![0; n_nodes.div_ceil(size) + 1];
        for &target in outgoing.columns().values() {
            bounds[tile_of(target) + 1] += 1;
        }
        for tile in 1..bounds.len() {
            bounds[tile] += bounds[tile - 1];
        }
        let mut next = bounds.clone();
        let (mut sources, mut targets) = (zeros(n_edges), zeros(n_edges));
        let mut weights = zeros(n_edges);
        for source in 0..n_nodes {
            control.check()?;
            let (row_targets, row_weights) = outgoing.row(source);
            for (&target, &weight) in row_targets.iter().zip(row_weights) {
                let slot = &mut next[tile_of(target)];
                sources[*slot] = source as u32;
                targets[*slot] = (target as usize & (size - 1)) as u16;
                weights[*slot] = weight;
                *slot += 1;
            }
        }
        Ok(Self {
            size,
            bounds,
            sources,
            targets,
            weights,
        })
    }

    /// Fills `inflows` with what enters each node of the tile that starts at `first`.
    pub fn gather(&self, shares: &[Pair], first: usize, inflows: &mut [Pair]) {
        let tile = first / self.size;
        let span = self.bounds[tile]..self.bounds[tile + 1];
        let ends = self.sources[span.clone()]
            .iter()
            .zip(&self.targets[span.clone()]);
        inflows.fill(Pair::default());
        for ((&source, &target), &weight) in ends.zip(&self.weights[span]) {
            let inflow = &mut inflows[usize::from(target)];
            *inflow = *inflow + shares[source as usize].across(weight);
        }
    }
}
