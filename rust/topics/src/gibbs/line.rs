//! Draws one of many weights without a prefix sum over them.

use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::lanes::{LANES, load};

/// Weights laid end to end: all of lane 0, then all of lane 1, and so on.
#[derive(Clone, Copy)]
pub(super) struct Line<S: Simd> {
    simd: S,
    n_vectors: usize,
    totals: f32x8<S>,
}

impl<S: Simd> Line<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            n_vectors: 0,
            totals: f32x8::splat(simd, 0.0),
        }
    }

    /// Appends products as weights. Returns the lanes' running sums, to be kept for the draw.
    #[inline(always)]
    pub fn push(&mut self, left: f32x8<S>, right: f32x8<S>) -> [f32; LANES] {
        self.totals += left * right;
        self.n_vectors += 1;
        self.totals.to_array()
    }

    /// The position, in the order of pushing, of the weight that lies `uniform` of the way along.
    /// The line goes on for `rest` beyond the weights, and a point there has no position.
    #[inline(always)]
    pub fn draw(&self, sums: &[[f32; LANES]], uniform: f32, rest: f32) -> Option<usize> {
        let ends = self.lane_ends();
        let target = (ends[LANES - 1] + rest) * uniform;
        let lane = ends.simd_le(target).to_bitmask().count_ones() as usize;
        if lane >= LANES {
            return None;
        }
        let targets = self.totals - ends + target;
        let mut passed = i32x8::splat(self.simd, 0);
        for sums in &sums[..self.n_vectors - 1] {
            passed -= load(self.simd, sums).simd_le(targets).to_vector();
        }
        Some(passed[lane] as usize * LANES + lane)
    }

    #[inline(always)]
    fn lane_ends(&self) -> f32x8<S> {
        // Shifts within a 128-bit half are much cheaper than those across the two.
        let zero = f32x8::splat(self.simd, 0.0);
        let pairs = self.totals + zero.slide_within_blocks::<3>(self.totals);
        let halves = pairs + zero.slide_within_blocks::<2>(pairs);
        let carry = halves[3];
        halves + f32x8::load_array(self.simd, [0.0, 0.0, 0.0, 0.0, carry, carry, carry, carry])
    }
}
