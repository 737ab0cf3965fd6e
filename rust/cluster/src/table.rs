//! Several dense vectors stored feature by feature, so that each entry of a point meets all of
//! them in one contiguous run. This is the hot loop of the crate.
//!
//! The loops are over fixed-size arrays, which the compiler turns into the SIMD instructions of
//! whichever `dispatch!` they are inlined into. Each lane sums in the same order at every level.

use doxa_base::memory;

use crate::Error;
use crate::points::Point;

/// The vectors of a table come in multiples of this many, which fill a 256-bit register.
pub const LANES: usize = 8;
const CACHE_LINE: usize = 64;

pub struct Table {
    cells: Vec<f32>,
    /// The first cell that begins a cache line.
    start: usize,
    width: usize,
}

impl Table {
    /// At least `vectors` zero vectors.
    pub fn zeros(vectors: usize, n_columns: usize) -> Result<Self, Error> {
        // Bisection's two vectors stay in the L2 cache if they are not padded.
        let width = vectors.next_multiple_of(if vectors <= 2 { 2 } else { LANES });
        let spare_rows = LANES;
        let cells = memory::table("the cluster centres", n_columns + spare_rows, width, 0.0)?;
        let start = cells.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f32>();
        Ok(Self {
            cells,
            start,
            width,
        })
    }

    /// The number of vectors, with the padding.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Adds `sign` times the point to one vector.
    #[inline]
    pub fn add(&mut self, vector: usize, point: &Point, sign: f64) {
        let (cells, scale) = (&mut self.cells[self.start + vector..], sign * point.scale);
        for (column, value) in point.entries() {
            cells[column * self.width] += (scale * f64::from(value)) as f32;
        }
    }

    /// Zeroes a vector that holds only this point.
    pub fn erase(&mut self, vector: usize, point: &Point) {
        for (column, _) in point.entries() {
            self.cells[self.start + column * self.width + vector] = 0.0;
        }
    }

    pub fn squared_lengths(&self, lengths: &mut [f64]) {
        lengths.fill(0.0);
        for row in self.cells[self.start..].chunks_exact(self.width) {
            for (length, &cell) in lengths.iter_mut().zip(row) {
                *length += f64::from(cell).powi(2);
            }
        }
    }

    /// The point's dot product with one vector.
    #[inline]
    pub fn dot(&self, vector: usize, point: &Point) -> f64 {
        let mut dot = [0.0];
        self.block::<1, 4>(point, vector, &mut dot);
        dot[0]
    }

    /// The point's dot product with every vector.
    #[inline(always)]
    pub fn dots(&self, point: &Point, dots: &mut [f64]) {
        for (block, dots) in dots.chunks_mut(4 * LANES).enumerate() {
            let first = block * 4 * LANES;
            match dots.len() {
                2 => self.block::<2, 4>(point, first, dots),
                8 => self.block::<8, 4>(point, first, dots),
                16 => self.block::<16, 2>(point, first, dots),
                24 => self.block::<24, 2>(point, first, dots),
                _ => self.block::<32, 2>(point, first, dots),
            }
        }
    }

    /// Dot products with `N` neighbouring vectors, held in registers. `CHAINS` running sums take
    /// the entries in turn, so that no addition waits for the last.
    #[inline(always)]
    fn block<const N: usize, const CHAINS: usize>(
        &self,
        point: &Point,
        first: usize,
        dots: &mut [f64],
    ) {
        let cells = &self.cells[self.start + first..];
        let last = cells.len().checked_sub(N).expect("a table has spare rows");
        let add = |sums: &mut [f32; N], column: u32, value: f32| {
            // Columns are in range. Saying so with `min` costs less than a check that can panic.
            let at = (column as usize * self.width).min(last);
            for (sum, cell) in sums.iter_mut().zip(&cells[at..at + N]) {
                *sum += value * cell;
            }
        };
        let mut chains = [[0.0; N]; CHAINS];
        let (columns, last_columns) = point.columns.as_chunks::<CHAINS>();
        let (values, last_values) = point.values.as_chunks::<CHAINS>();
        for (columns, values) in columns.iter().zip(values) {
            for chain in 0..CHAINS {
                add(&mut chains[chain], columns[chain], values[chain]);
            }
        }
        for (&column, &value) in last_columns.iter().zip(last_values) {
            add(&mut chains[0], column, value);
        }
        for (lane, dot) in dots[..N].iter_mut().enumerate() {
            let sum = chains.iter().fold(0.0, |sum, chain| sum + chain[lane]);
            *dot = point.scale * f64::from(sum);
        }
    }
}
