//! Rows of one value a topic, laid out for vectors of eight.
//!
//! The width is the same on every processor, so that all of them add in the same order.

use std::ops::{Deref, DerefMut};

use doxa_base::{Error, memory};
use fearless_simd::{f32x8, i32x8, prelude::*};

pub const LANES: usize = 8;
const CACHE_LINE: usize = 64;
/// Counts in a cache line.
pub const PER_LINE: usize = CACHE_LINE / size_of::<i32>();

/// The length of a row that holds `n_topics` values and fills whole vectors.
pub fn padded(n_topics: usize) -> usize {
    n_topics.next_multiple_of(LANES)
}

/// Zeroed rows that start on a cache line, so that no vector straddles two.
pub struct Table<T> {
    cells: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Table<T> {
    pub fn new(name: &'static str, rows: usize, width: usize) -> Result<Self, Error> {
        let spare_rows = CACHE_LINE.div_ceil(size_of::<T>() * width);
        let mut cells = memory::table(name, rows + spare_rows, width, T::default())?;
        let start = cells.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        cells.truncate(start + rows * width);
        Ok(Self { cells, start })
    }

    /// One row, which starts with `values`.
    pub fn row(values: &[T], width: usize) -> Result<Self, Error> {
        let mut row = Self::new("a row of topics", 1, width)?;
        row[..values.len()].copy_from_slice(values);
        Ok(row)
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.cells[self.start..]
    }
}

impl<T> DerefMut for Table<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.cells[self.start..]
    }
}

#[inline(always)]
pub fn vectors<T>(row: &[T]) -> &[[T; LANES]] {
    row.as_chunks().0
}

#[inline(always)]
pub fn vectors_mut<T>(row: &mut [T]) -> &mut [[T; LANES]] {
    row.as_chunks_mut().0
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}

#[inline(always)]
pub fn load_counts<S: Simd>(simd: S, counts: &[i32; LANES]) -> f32x8<S> {
    i32x8::load_array_ref(simd, counts).to_float()
}

/// Lane `j` of vector `i` becomes lane `i` of vector `j`.
#[inline(always)]
pub fn transpose<S: Simd>(mut rows: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    for _ in 0..LANES.ilog2() {
        let before = rows;
        for row in 0..LANES / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LANES / 2]);
        }
    }
    rows
}
