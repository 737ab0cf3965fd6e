//! The rows to cluster. They are scaled as they are read, so the caller's matrix is never copied.

use doxa_base::simd::prefetch;
use doxa_base::{Csr, check_length, memory};
use rayon::prelude::*;

use crate::{Error, UNASSIGNED};

const VALUES_PER_LINE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    Cosine,
    Euclidean,
}

#[derive(Clone, Copy, Debug)]
pub enum Matrix<'a> {
    Sparse(Csr<'a, f32>),
    /// Row-major values.
    Dense {
        values: &'a [f32],
        n_rows: usize,
        n_columns: usize,
    },
}

/// One point: `scale` times `values`, at `columns`.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub columns: &'a [u32],
    pub values: &'a [f32],
    pub scale: f64,
    pub squared_length: f64,
}

impl Point<'_> {
    /// The columns with their unscaled values.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (usize, f32)> {
        let entries = self.columns.iter().zip(self.values);
        entries.map(|(&column, &value)| (column as usize, value))
    }

    /// The squared distance, by a merge in `f64` that keeps tiny differences.
    pub fn exact_distance(&self, other: &Point) -> f64 {
        let mut theirs = other.entries().peekable();
        let mut total = 0.0;
        let scaled = |(_, value): (usize, f32)| f64::from(value) * other.scale;
        for (column, value) in self.entries() {
            while let Some(entry) = theirs.next_if(|entry| entry.0 < column) {
                total += scaled(entry).powi(2);
            }
            let shared = theirs.next_if(|entry| entry.0 == column);
            total += (f64::from(value) * self.scale - shared.map_or(0.0, scaled)).powi(2);
        }
        total + theirs.map(|entry| scaled(entry).powi(2)).sum::<f64>()
    }
}

/// Under cosine every point has length 1. Otherwise the longest has, so that no square overflows.
pub struct Points<'a> {
    pub metric: Metric,
    pub n_columns: usize,
    matrix: Matrix<'a>,
    /// The columns of any dense row, which lets one loop serve both kinds of matrix.
    every_column: Vec<u32>,
    /// The scale and the scaled squared length of each row.
    measures: Vec<(f64, f64)>,
}

impl<'a> Points<'a> {
    pub fn new(matrix: Matrix<'a>, metric: Metric) -> Result<Self, Error> {
        let (n_rows, n_columns, every_column) = match matrix {
            Matrix::Sparse(rows) => (rows.n_rows(), rows.n_columns(), Vec::new()),
            Matrix::Dense {
                values,
                n_rows,
                n_columns,
            } => {
                check_length("the matrix", values.len(), n_rows.saturating_mul(n_columns))?;
                let columns = (0..).take(n_columns.min(values.len())).collect();
                (n_rows, n_columns, columns)
            }
        };
        if i32::try_from(n_rows).is_err() {
            return Err(Error::TooManyRows(n_rows));
        }
        let mut points = Self {
            metric,
            n_columns,
            matrix,
            every_column,
            measures: Vec::new(),
        };
        let rows = (0..n_rows).into_par_iter();
        let squares: Vec<_> = rows.map(|row| sum_of_squares(points.row(row).1)).collect();
        if let Some(row) = squares.iter().position(|square| !square.is_finite()) {
            return Err(Error::NotFinite(row));
        }
        let longest = squares.iter().copied().fold(0.0, f64::max);
        let measure = |&square: &f64| match metric {
            _ if square == 0.0 => (0.0, 0.0),
            Metric::Cosine => (square.sqrt().recip(), 1.0),
            Metric::Euclidean => (longest.sqrt().recip(), square / longest),
        };
        points.measures = squares.iter().map(measure).collect();
        Ok(points)
    }

    #[inline(always)]
    fn row(&self, row: usize) -> (&[u32], &[f32]) {
        match self.matrix {
            Matrix::Sparse(rows) => rows.row(row),
            Matrix::Dense { values, .. } => (
                &self.every_column,
                &values[row * self.n_columns..][..self.n_columns],
            ),
        }
    }

    #[inline(always)]
    pub fn get(&self, row: u32) -> Point<'_> {
        let (columns, values) = self.row(row as usize);
        let (scale, squared_length) = self.measures[row as usize];
        Point {
            columns,
            values,
            scale,
            squared_length,
        }
    }

    /// Asks for a row that will be read soon, so that scattered rows arrive from memory together.
    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        let point = self.get(row);
        for at in (0..point.values.len()).step_by(VALUES_PER_LINE) {
            prefetch(point.columns, at);
            prefetch(point.values, at);
        }
    }

    /// The rows that can be clustered. A zero vector has no direction, so cosine leaves it out.
    pub fn usable(&self) -> Vec<u32> {
        let rows = 0..self.measures.len() as u32;
        rows.filter(|&row| self.metric == Metric::Euclidean || self.get(row).scale > 0.0)
            .collect()
    }

    /// A label for every row, from the labels of some.
    pub fn label_rows(&self, rows: &[u32], labels: &[u32]) -> Vec<u32> {
        let mut all = vec![UNASSIGNED; self.measures.len()];
        for (&row, &label) in rows.iter().zip(labels) {
            all[row as usize] = label;
        }
        all
    }

    /// The sum of each cluster, one to a row: of unit vectors under cosine, else of the raw rows.
    pub fn sums(&self, labels: &[u32], clusters: usize) -> Result<Vec<f64>, Error> {
        let mut sums = memory::table("the cluster centres", clusters, self.n_columns, 0.0)?;
        for (row, &label) in (0..).zip(labels).filter(|(_, label)| **label != UNASSIGNED) {
            let point = self.get(row);
            let scale = match self.metric {
                Metric::Cosine => point.scale,
                Metric::Euclidean => 1.0,
            };
            let sum = &mut sums[label as usize * self.n_columns..][..self.n_columns];
            for (column, value) in point.entries() {
                sum[column] += scale * f64::from(value);
            }
        }
        Ok(sums)
    }
}

fn sum_of_squares(values: &[f32]) -> f64 {
    // Four running sums, so that no addition waits for the last.
    let mut sums = [0.0; 4];
    let (quads, rest) = values.as_chunks::<4>();
    for quad in quads {
        for (sum, &value) in sums.iter_mut().zip(quad) {
            *sum += f64::from(value).powi(2);
        }
    }
    let rest = rest.iter().map(|&value| f64::from(value).powi(2));
    rest.chain(sums).sum()
}
