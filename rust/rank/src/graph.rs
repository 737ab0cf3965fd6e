//! The graph as the solvers read it: the edges that enter each node, and each node's total weight.

use std::borrow::Cow;
use std::ops::Range;

use doxa_base::{Control, Csr};
use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::Error;
use crate::pages::zeros;
use crate::pair::Pair;

/// Nodes in one piece of parallel work.
pub const BLOCK: usize = 256;
/// Edges whose flows are fetched before any is summed.
const BATCH: usize = 1024;
/// Rows at least this long are summed as they are fetched.
const LONG_ROW: usize = 48;

pub struct Graph<'a> {
    pub outgoing: Csr<'a, f64>,
    /// The sum of |weight| over the edges that leave each node, or 1 where there are none.
    pub totals: Vec<f64>,
    pub symmetric: bool,
    bounds: Cow<'a, [usize]>,
    sources: Cow<'a, [u32]>,
    weights: Cow<'a, [f64]>,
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
        let mut graph = Self {
            outgoing,
            totals,
            symmetric: asymmetry == 0,
            bounds: outgoing.columns().bounds().into(),
            sources: outgoing.columns().values().into(),
            weights: outgoing.values().into(),
        };
        if !graph.symmetric {
            graph.transpose(control)?;
        }
        Ok(graph)
    }

    fn transpose(&mut self, control: &Control) -> Result<(), Error> {
        let mut bounds = vec![0; self.bounds.len()];
        for &target in self.sources.iter() {
            bounds[target as usize + 1] += 1;
        }
        for node in 1..bounds.len() {
            bounds[node] += bounds[node - 1];
        }
        let mut next = bounds.clone();
        let mut sources = zeros(self.sources.len());
        let mut weights = zeros(self.sources.len());
        for source in 0..self.totals.len() {
            control.check()?;
            let (targets, row) = self.outgoing.row(source);
            for (&target, &weight) in targets.iter().zip(row) {
                let slot = &mut next[target as usize];
                (sources[*slot], weights[*slot]) = (source as u32, weight);
                *slot += 1;
            }
        }
        (self.bounds, self.sources, self.weights) = (bounds.into(), sources.into(), weights.into());
        Ok(())
    }

    /// The sources and weights of the edges that enter a node.
    pub fn incoming(&self, node: usize) -> (&[u32], &[f64]) {
        self.edges(self.bounds[node]..self.bounds[node + 1])
    }

    fn edges(&self, span: Range<usize>) -> (&[u32], &[f64]) {
        (&self.sources[span.clone()], &self.weights[span])
    }

    /// Fills `inflows` with what enters each node from `first` on, given each source's score per
    /// unit of weight.
    pub fn gather(&self, shares: &[Pair], first: usize, inflows: &mut [Pair]) {
        // In a sparse graph the end of each row is a mispredicted branch, which would discard the
        // cache misses in flight. So short rows are fetched in one flat loop, and summed after.
        let bounds = &self.bounds[first..=first + inflows.len()];
        let mut flows = [Pair::default(); BATCH];
        let mut fetched = 0..0;
        for (inflow, ends) in inflows.iter_mut().zip(bounds.windows(2)) {
            let (start, end) = (ends[0], ends[1]);
            if end > fetched.end || start < fetched.start {
                if end - start >= LONG_ROW {
                    *inflow = sum_flows(self.edges(start..end), shares);
                    continue;
                }
                fetched = start..(start + BATCH).min(bounds[bounds.len() - 1]);
                let (sources, weights) = self.edges(fetched.clone());
                for ((flow, &source), &weight) in flows.iter_mut().zip(sources).zip(weights) {
                    *flow = shares[source as usize].across(weight);
                }
            }
            let row = &flows[start - fetched.start..end - fetched.start];
            *inflow = row.iter().copied().sum();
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
