//! One value of each of the two systems. The compiler keeps a pair in one 128-bit register.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

/// `[PR+ + PR-, PR+ - PR-]`: the first flows along |weight|, the second along the signed weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub struct Pair(pub [f64; 2]);

impl Pair {
    pub fn of_poles(positive: f64, negative: f64) -> Self {
        Self([positive + negative, positive - negative])
    }

    /// PR+ and PR-, which rounding may have left just below zero.
    pub fn poles(self) -> (f64, f64) {
        let [sum, difference] = self.0;
        let half = |twice: f64| (twice / 2.0).max(0.0);
        (half(sum + difference), half(sum - difference))
    }

    pub fn total(self) -> f64 {
        self.0[0]
    }

    pub fn abs(self) -> Self {
        Self(self.0.map(f64::abs))
    }

    /// |PR+| + |PR-|.
    pub fn norm(self) -> f64 {
        let [sum, difference] = self.abs().0;
        // Unlike `max`, this is one instruction, and it keeps a NaN sum.
        if difference > sum { difference } else { sum }
    }

    /// What an edge of this weight passes on.
    #[inline(always)]
    pub fn across(self, weight: f64) -> Self {
        // The same operation in both lanes vectorizes; `[weight.abs(), weight]` does not.
        let masks = [u64::MAX >> 1, u64::MAX];
        self * Self(masks.map(|mask| f64::from_bits(weight.to_bits() & mask)))
    }

    /// The quotient, or zero for a system that is already solved exactly.
    pub fn over(self, other: Self) -> Self {
        self.zip(other, |a, b| if b > 0.0 { a / b } else { 0.0 })
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self([join(self.0[0], other.0[0]), join(self.0[1], other.0[1])])
    }
}

impl Add for Pair {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Pair {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul for Pair {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f64::mul)
    }
}

impl Mul<f64> for Pair {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self * Self([factor; 2])
    }
}

impl Sum for Pair {
    fn sum<I: Iterator<Item = Self>>(pairs: I) -> Self {
        pairs.fold(Self::default(), Add::add)
    }
}
