//! Aitken's extrapolation for power iteration.
//!
//! Soon one slow mode is all that is left of the error, and each pass moves the scores by the same
//! share `r` of the move before. A move stretched by 1 / (1 - r) then covers all the moves to come.
//! On a directed graph of 5M edges, that cuts 109 passes to 30.

/// Two rates are the same if they differ by less than this share of their distance from 1.
const AGREEMENT: f64 = 0.02;

/// How a pass moved the scores of one system, or would have without a leap.
#[derive(Clone, Copy, Default)]
pub struct Move {
    pub sum: f64,
    /// In L1 norm.
    pub size: f64,
}

/// Watches the moves of one system.
#[derive(Default)]
pub struct Leaps {
    last: Move,
    rate: f64,
    /// After a leap, the size that moves would now have without it, and their rate then.
    otherwise: Option<(f64, f64)>,
}

impl Leaps {
    /// What to stretch the next move by.
    pub fn stretch_after(&mut self, moved: Move, damping: f64) -> f64 {
        let (rate, shrinkage) = (moved.sum / self.last.sum, moved.size / self.last.size);
        let agrees = |other: f64| (other - rate).abs() < AGREEMENT * (1.0 - rate);
        let is_steady = agrees(self.rate) && agrees(shrinkage) && rate > 0.0;
        (self.last, self.rate) = (moved, rate);
        // A leap that gained nothing is not repeated, so the contraction still ends the search.
        let has_gained = self.otherwise.as_mut().is_none_or(|(size, rate)| {
            *size *= *rate;
            moved.size < *size
        });
        if !(is_steady && has_gained) {
            return 1.0;
        }
        let rate = rate.min(damping);
        // The moves before a leap say nothing of those after it.
        *self = Self {
            otherwise: Some((moved.size, rate)),
            ..Self::default()
        };
        (1.0 - rate).recip()
    }
}
