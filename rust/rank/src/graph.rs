//! The graph as the solvers read it: the edges that enter each node, and each node's total weight.

use doxa_base::{Control, Csr};
use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::Error;
use crate::pair::Pair;
use crate::tiles::Tiles;

/// Rows in one piece of parallel work.
const BLOCK: usize = 256;
/// The scores of so many nodes fit in the cache, where they can be read in any order.
const CACHED_NODES: usize = 1 << 16;

pub struct Graph<'a> {
    pub outgoing: Csr<'a, f64>,
    /// The sum of |weight| over the edges that leave each node, or 1 where there are none.
    pub totals: Vec<f64>,
    pub symmetric: bool,
    /// None for a small symmetric graph, whose rows also list the edges that enter a node.
    tiles: Option<Tiles>,
}

impl<'a> Graph<'a> {
    pub fn new(outgoing: Csr<'a, f64>, control: &Control) -> Result<Self, Error> {
        let (rows, columns) = (outgoing.n_rows(), outgoing.n_columns());
        if rows != columns {
            return Err(Error::NotSquare { rows, columns });
        }
        let mut totals = vec![0.0; rows];
        let blocks = totals.par_chunks_mut(BLOCK).enumerate();
        let asymmetry = blocks
            .map(|(block, totals)| {
                control.check()?;
                Ok(dispatch!(control.simd(), _simd => survey(outgoing, block * BLOCK, totals)))
            })
            .try_reduce(|| 0, |a, b| Ok::<_, Error>(u64::wrapping_add(a, b)))?;
        for (node, total) in totals.iter_mut().enumerate() {
            if *total == 0.0 {
                *total = 1.0;
            } else if !(1e-250..=1e250).contains(total) {
                let total = *total;
                return Err(Error::Weights { node, total });
            }
        }
        let symmetric = asymmetry == 0;
        let needs_tiles = !symmetric || rows > CACHED_NODES;
        let tiles = needs_tiles.then(|| Tiles::new(outgoing, control));
        Ok(Self {
            outgoing,
            totals,
            symmetric,
            tiles: tiles.transpose()?,
        })
    }

    /// The nodes that one call of `gather` serves.
    pub fn block(&self) -> usize {
        self.tiles.as_ref().map_or(BLOCK, |tiles| tiles.size)
    }

    /// Fills `inflows` with what enters each node of the block that starts at `first`, given each
    /// source's score per unit of weight.
    pub fn gather(&self, shares: &[Pair], first: usize, inflows: &mut [Pair]) {
        if let Some(tiles) = &self.tiles {
            return tiles.gather(shares, first, inflows);
        }
        for (inflow, node) in inflows.iter_mut().zip(first..) {
            *inflow = sum_flows(self.outgoing.row(node), shares);
        }
    }
}

/// Sums in four chains, so that no addition waits for the one before it.
fn sum_flows((sources, weights): (&[u32], &[f64]), shares: &[Pair]) -> Pair {
    let flow = |source: u32, weight: f64| shares[source as usize].across(weight);
    let (sources, last_sources) = sources.as_chunks::<4>();
    let (weights, last_weights) = weights.as_chunks::<4>();
    let mut sums = [Pair::default(); 4];
    for (sources, weights) in sources.iter().zip(weights) {
        for lane in 0..4 {
            sums[lane] = sums[lane] + flow(sources[lane], weights[lane]);
        }
    }
    let rest = last_sources.iter().zip(last_weights);
    let rest = rest.map(|(&source, &weight)| flow(source, weight));
    sums.into_iter().chain(rest).sum()
}

/// Fills in the totals of the nodes from `first` on. Returns a checksum in which an edge cancels
/// its mirror image: that tells a symmetric graph at a fraction of the cost of transposing it.
#[inline(always)]
fn survey(outgoing: Csr<'_, f64>, first: usize, totals: &mut [f64]) -> u64 {
    let mut checksum = 0u64;
    for (total, node) in totals.iter_mut().zip(first..) {
        let (targets, weights) = outgoing.row(node);
        let source = node as u32;
        for (&target, weight) in targets.iter().zip(weights) {
            let ends = u64::from(source.min(target)) << 32 | u64::from(source.max(target));
            let hash = mix(mix(ends) ^ weight.to_bits());
            let forward = if source < target { hash } else { 0 };
            let backward = if source > target { hash } else { 0 };
            checksum = checksum.wrapping_add(forward).wrapping_sub(backward);
        }
        let (chunks, rest) = weights.as_chunks::<8>();
        let mut sums = [0.0; 8];
        for chunk in chunks {
            for lane in 0..8 {
                sums[lane] += chunk[lane].abs();
            }
        }
        *total = sums.iter().chain(rest).map(|weight| weight.abs()).sum();
    }
    checksum
}

/// The finalizer of SplitMix64: every input bit reaches every output bit.
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
