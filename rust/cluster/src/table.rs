//! Several dense vectors stored feature by feature, so that each entry of a point meets all of
//! them in one contiguous run. This is the hot loop of the crate.

use doxa_base::memory;
use fearless_simd::{f32x8, f32x16, prelude::*};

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
    n_columns: usize,
}

impl Table {
    /// At least `vectors` zero vectors.
    pub fn zeros(vectors: usize, n_columns: usize) -> Result<Self, Error> {
        // Bisection's two vectors stay in the L2 cache if they are not padded.
        let width = vectors.next_multiple_of(if vectors <= 2 { 2 } else { LANES });
        let spare_rows = CACHE_LINE.div_ceil(width * size_of::<f32>());
        let cells = memory::table("the cluster centres", n_columns + spare_rows, width, 0.0)?;
        let start = cells.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f32>();
        Ok(Self {
            cells,
            start,
            width,
            n_columns,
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
        self.block::<_, 1, 4>([0.0], point, vector, &mut dot);
        dot[0]
    }

    /// The point's dot product with every vector.
    #[inline(always)]
    pub fn dots(&self, simd: impl Simd, point: &Point, dots: &mut [f64]) {
        let (zero, wide_zero) = (f32x8::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for (block, dots) in dots.chunks_mut(4 * LANES).enumerate() {
            let first = block * 4 * LANES;
            match dots.len() / LANES {
                0 => self.block::<_, 1, 4>([0.0; 2], point, first, dots),
                1 => self.block::<_, 1, 4>(zero, point, first, dots),
                2 => self.block::<_, 1, 2>(wide_zero, point, first, dots),
                3 => self.block::<_, 3, 2>(zero, point, first, dots),
                _ => self.block::<_, 2, 2>(wide_zero, point, first, dots),
            }
        }
    }

    /// Dot products with the neighbouring vectors that fit in `N` registers. `CHAINS` running sums
    /// take the entries in turn, so that no addition waits for the last.
    #[inline(always)]
    fn block<R: Register, const N: usize, const CHAINS: usize>(
        &self,
        zero: R,
        point: &Point,
        first: usize,
        dots: &mut [f64],
    ) {
        let (cells, width) = (&self.cells[self.start..], self.width);
        let mut chains = [[zero; N]; CHAINS];
        let (columns, last_columns) = point.columns.as_chunks::<CHAINS>();
        let (values, last_values) = point.values.as_chunks::<CHAINS>();
        if point.values.len() == self.n_columns {
            // A full row needs no look-ups, so its checks can be made once for the whole loop.
            for (rows, values) in cells.chunks_exact(CHAINS * width).zip(values) {
                for chain in 0..CHAINS {
                    accumulate(
                        &mut chains[chain],
                        rows,
                        chain * width + first,
                        values[chain],
                    );
                }
            }
        } else {
            for (columns, values) in columns.iter().zip(values) {
                for chain in 0..CHAINS {
                    let at = columns[chain] as usize * width + first;
                    accumulate(&mut chains[chain], cells, at, values[chain]);
                }
            }
        }
        for (&column, &value) in last_columns.iter().zip(last_values) {
            accumulate(
                &mut chains[0],
                cells,
                column as usize * width + first,
                value,
            );
        }
        for (register, dots) in dots[..N * R::LEN].chunks_exact_mut(R::LEN).enumerate() {
            let mut total = zero;
            for chain in &chains {
                total = total.plus(chain[register].lanes(), 1.0);
            }
            for (dot, &sum) in dots.iter_mut().zip(total.lanes()) {
                *dot = point.scale * f64::from(sum);
            }
        }
    }
}

#[inline(always)]
fn accumulate<R: Register, const N: usize>(
    sums: &mut [R; N],
    cells: &[f32],
    at: usize,
    scale: f32,
) {
    let cells = &cells[at..at + N * R::LEN];
    for (register, sum) in sums.iter_mut().enumerate() {
        *sum = sum.plus(&cells[register * R::LEN..][..R::LEN], scale);
    }
}

/// Running sums side by side: a SIMD vector, or an array too short to fill one.
trait Register: Copy {
    const LEN: usize;
    /// `self + scale * cells`, never fused, so that every processor rounds it alike.
    fn plus(self, cells: &[f32], scale: f32) -> Self;
    fn lanes(&self) -> &[f32];
}

macro_rules! simd_register {
    ($vector:ident, $len:expr) => {
        impl<S: Simd> Register for $vector<S> {
            const LEN: usize = $len;

            #[inline(always)]
            fn plus(self, cells: &[f32], scale: f32) -> Self {
                self + Self::from_slice(self.simd, cells) * scale
            }

            #[inline(always)]
            fn lanes(&self) -> &[f32] {
                self.as_slice()
            }
        }
    };
}

simd_register!(f32x8, LANES);
simd_register!(f32x16, 2 * LANES);

impl<const LEN: usize> Register for [f32; LEN] {
    const LEN: usize = LEN;

    #[inline(always)]
    fn plus(mut self, cells: &[f32], scale: f32) -> Self {
        for (sum, cell) in self.iter_mut().zip(cells) {
            *sum += cell * scale;
        }
        self
    }

    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        self
    }
}
