//! Draws one of many weights without a prefix sum over them.

use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::lanes::{LANES, load};

/// Weights laid end to end: all of lane 0, then all of lane 1, and so on.
pub(super) struct Line<'a, S: Simd> {
    simd: S,
    /// The running sums down the lanes, of which `n_vectors` are filled.
    sums: &'a mut [[f32; LANES]],
    n_vectors: usize,
    totals: f32x8<S>,
}

impl<'a, S: Simd> Line<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, sums: &'a mut [[f32; LANES]]) -> Self {
        Self {
            simd,
            sums,
            n_vectors: 0,
            totals: f32x8::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, weights: f32x8<S>) {
        self.totals += weights;
        self.sums[self.n_vectors] = self.totals.to_array();
        self.n_vectors += 1;
    }

    /// The position, in the order of pushing, of the weight that lies `uniform` of the way along.
    #[inline(always)]
    pub fn draw(&self, uniform: f32) -> usize {
        let ends = self.lane_ends();
        let target = ends[LANES - 1] * uniform;
        let lane = (ends.simd_le(target).to_bitmask().count_ones() as usize).min(LANES - 1);
        let targets = self.totals - ends + target;
        let mut passed = i32x8::splat(self.simd, 0);
        for sums in &self.sums[..self.n_vectors - 1] {
            passed -= load(self.simd, sums).simd_le(targets).to_vector();
        }
        passed[lane] as usize * LANES + lane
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
