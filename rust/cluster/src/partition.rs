//! Clusters held as their composite vectors, and what moving a point between them gains.
//!
//! With D the sum of a cluster's n points, the cluster is worth |D| under cosine, which is the sum
//! of its points' cosines with their centre. Under Euclidean distance it is worth |D|² / n, which
//! is a constant less its squared error. Either way, one dot product prices a move.

use fearless_simd::Simd;

use crate::points::{Metric, Point};
use crate::table::{LANES, Table};
use crate::{Error, UNASSIGNED};

/// A gain below this share of a point's squared length may be `f32` rounding.
const ROUNDING: f64 = 1e-6;

/// The best move open to a point.
#[derive(Clone, Copy, Default)]
pub struct Move {
    pub to: u32,
    /// Negative when the point is better off where it is.
    pub gain: f64,
    /// Whether it gains and, where only strays may move, another centre is nearer than its own.
    pub is_tempting: bool,
}

pub struct Partition {
    metric: Metric,
    composites: Table,
    squared_lengths: Vec<f64>,
    sizes: Vec<f64>,
    worths: Vec<f64>,
}

impl Partition {
    pub fn empty(metric: Metric, clusters: usize, n_columns: usize) -> Result<Self, Error> {
        Ok(Self {
            metric,
            composites: Table::zeros(clusters, n_columns)?,
            squared_lengths: vec![0.0; clusters],
            sizes: vec![0.0; clusters],
            worths: vec![0.0; clusters],
        })
    }

    /// What each cluster is worth. The criterion, which no move lowers, is their sum.
    pub fn worths(&self) -> &[f64] {
        &self.worths
    }

    /// Room for [`Self::best_move`] to work in.
    pub fn scratch(&self) -> Vec<f64> {
        vec![0.0; self.composites.width()]
    }

    /// Puts points straight into their clusters.
    pub fn fill<'a>(&mut self, members: impl Iterator<Item = (Point<'a>, u32)>) {
        for (point, cluster) in members {
            self.composites.add(cluster as usize, &point, 1.0);
            self.sizes[cluster as usize] += 1.0;
        }
        self.remeasure();
    }

    /// Measures the composites afresh, which sheds the rounding that moves have gathered.
    pub fn remeasure(&mut self) {
        self.composites.squared_lengths(&mut self.squared_lengths);
        for (cluster, slot) in self.worths.iter_mut().enumerate() {
            *slot = worth(
                self.metric,
                self.squared_lengths[cluster],
                self.sizes[cluster],
            );
        }
    }

    #[inline(always)]
    pub fn best_move(
        &self,
        simd: impl Simd,
        point: &Point,
        from: u32,
        only_strays: bool,
        scratch: &mut [f64],
    ) -> Move {
        self.composites.dots(simd, point, scratch);
        let gains = &mut scratch[..self.sizes.len()];
        let own_dot = gains.get(from as usize);
        let leaving = own_dot.map_or(0.0, |&dot| self.change(from as usize, point, dot, -1.0));
        let may_move = own_dot.filter(|_| only_strays).is_none_or(|&dot| {
            let own = self.nearness(from as usize, dot);
            let others = gains.iter().enumerate();
            others.fold(false, |stray, (cluster, &dot)| {
                stray | (self.nearness(cluster, dot) > own)
            })
        });
        let clusters = self
            .squared_lengths
            .iter()
            .zip(&self.sizes)
            .zip(&self.worths);
        for (gain, ((squared_length, size), before)) in gains.iter_mut().zip(clusters) {
            let joined = squared_length + 2.0 * *gain + point.squared_length;
            *gain = worth(self.metric, joined, size + 1.0) - before;
        }
        if let Some(staying) = gains.get_mut(from as usize) {
            *staying = f64::NEG_INFINITY;
        }
        let (to, joining) = first_largest(gains);
        let gain = joining + leaving;
        Move {
            to,
            gain,
            is_tempting: may_move && gain > 0.0,
        }
    }

    /// Makes the move if it still gains, and says whether it did. No cluster is ever emptied.
    pub fn try_move(&mut self, point: &Point, from: u32, to: u32) -> bool {
        let (leaves, from, to) = (from != UNASSIGNED, from as usize, to as usize);
        let to_dot = self.composites.dot(to, point);
        if leaves {
            let from_dot = self.composites.dot(from, point);
            let gain =
                self.change(from, point, from_dot, -1.0) + self.change(to, point, to_dot, 1.0);
            if self.sizes[from] == 1.0 || gain <= ROUNDING * point.squared_length {
                return false;
            }
            self.apply(from, point, from_dot, -1.0);
        }
        self.apply(to, point, to_dot, 1.0);
        true
    }

    /// Ranks the clusters as the distances from a point to their centres do, the nearest highest.
    #[inline(always)]
    fn nearness(&self, cluster: usize, dot: f64) -> f64 {
        match self.metric {
            Metric::Cosine => dot / self.worths[cluster].max(f64::MIN_POSITIVE),
            Metric::Euclidean => (2.0 * dot - self.worths[cluster]) / self.sizes[cluster],
        }
    }

    /// A cluster's squared length and size once the point joins (`sign` 1) or leaves (-1).
    #[inline(always)]
    fn after(&self, cluster: usize, point: &Point, dot: f64, sign: f64) -> (f64, f64) {
        let squared_length = self.squared_lengths[cluster] + 2.0 * sign * dot;
        (
            squared_length + point.squared_length,
            self.sizes[cluster] + sign,
        )
    }

    #[inline(always)]
    fn change(&self, cluster: usize, point: &Point, dot: f64, sign: f64) -> f64 {
        let (squared_length, size) = self.after(cluster, point, dot, sign);
        worth(self.metric, squared_length, size) - self.worths[cluster]
    }

    fn apply(&mut self, cluster: usize, point: &Point, dot: f64, sign: f64) {
        let (squared_length, size) = self.after(cluster, point, dot, sign);
        self.composites.add(cluster, point, sign);
        self.squared_lengths[cluster] = squared_length;
        self.sizes[cluster] = size;
        self.worths[cluster] = worth(self.metric, squared_length, size);
    }
}

/// Its place and value. Running maxima side by side spare each comparison a wait for the last.
#[inline(always)]
fn first_largest(values: &[f64]) -> (u32, f64) {
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut maxima = [f64::NEG_INFINITY; LANES];
    for chunk in chunks {
        maxima = std::array::from_fn(|lane| larger(maxima[lane], chunk[lane]));
    }
    let largest = rest.iter().copied().chain(maxima).fold(values[0], larger);
    let place = values.iter().position(|&value| value == largest);
    (place.unwrap_or(0) as u32, largest)
}

#[inline(always)]
fn worth(metric: Metric, squared_length: f64, size: f64) -> f64 {
    match metric {
        Metric::Cosine => squared_length.max(0.0).sqrt(),
        Metric::Euclidean => squared_length / size.max(1.0),
    }
}
