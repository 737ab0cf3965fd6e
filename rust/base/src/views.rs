//! Borrowed views of flat arrays. Each is checked once, when it is made, so kernels can trust it.

use std::ops::Range;

use crate::Error;

/// Rows of unequal length stored end to end, such as the tokens of documents.
#[derive(Clone, Copy, Debug)]
pub struct Ragged<'a, T> {
    bounds: &'a [usize],
    values: &'a [T],
}

impl<'a, T> Ragged<'a, T> {
    /// Row `i` is `values[bounds[i]..bounds[i + 1]]`.
    pub fn new(bounds: &'a [usize], values: &'a [T]) -> Result<Self, Error> {
        let entries = values.len();
        if bounds.first() != Some(&0) || bounds.last() != Some(&entries) || !bounds.is_sorted() {
            return Err(Error::Bounds { entries });
        }
        Ok(Self { bounds, values })
    }

    pub fn n_rows(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn bounds(&self) -> &'a [usize] {
        self.bounds
    }

    pub fn values(&self) -> &'a [T] {
        self.values
    }

    /// Where a row lies in [`Self::values`].
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.bounds[row]..self.bounds[row + 1]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &'a [T] {
        &self.values[self.span(row)]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &'a [T]> + use<'a, T> {
        let values = self.values;
        self.bounds.windows(2).map(|ends| &values[ends[0]..ends[1]])
    }
}

/// A sparse matrix by rows, whose column indices are in range, sorted and distinct.
#[derive(Clone, Copy, Debug)]
pub struct Csr<'a, T> {
    columns: Ragged<'a, u32>,
    values: &'a [T],
    n_columns: usize,
}

impl<'a, T> Csr<'a, T> {
    pub fn new(
        bounds: &'a [usize],
        columns: &'a [u32],
        values: &'a [T],
        n_columns: usize,
    ) -> Result<Self, Error> {
        check_length("the array of values", values.len(), columns.len())?;
        let columns = Ragged::new(bounds, columns)?;
        for (row, indices) in columns.rows().enumerate() {
            // Without an early exit, the compiler vectorizes the scan.
            let pairs = indices.iter().zip(indices.iter().skip(1));
            if !pairs.fold(true, |rising, (a, b)| rising & (a < b)) {
                return Err(Error::Unsorted { row });
            }
            check_indices(
                "column",
                &indices[indices.len().saturating_sub(1)..],
                n_columns,
            )?;
        }
        Ok(Self {
            columns,
            values,
            n_columns,
        })
    }

    pub fn n_rows(&self) -> usize {
        self.columns.n_rows()
    }

    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// The column indices of every row.
    pub fn columns(&self) -> Ragged<'a, u32> {
        self.columns
    }

    pub fn values(&self) -> &'a [T] {
        self.values
    }

    /// A row's column indices and values.
    #[inline]
    pub fn row(&self, row: usize) -> (&'a [u32], &'a [T]) {
        (self.columns.row(row), &self.values[self.columns.span(row)])
    }
}

/// Fails unless every index is below `limit`.
pub fn check_indices(name: &'static str, indices: &[u32], limit: usize) -> Result<(), Error> {
    match indices.iter().copied().max() {
        // Indices come from signed arrays: show a negative one as its owner wrote it.
        Some(index) if index as usize >= limit => Err(Error::Index {
            name,
            index: index.cast_signed(),
            limit,
        }),
        _ => Ok(()),
    }
}

/// Fails unless an array is as long as its companions require.
pub fn check_length(name: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found != expected {
        return Err(Error::Length {
            name,
            found,
            expected,
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_follow_the_bounds() {
        let matrix = Csr::new(&[0, 2, 2, 3], &[0, 4, 1], &[1, 2, 3], 5).unwrap();
        assert_eq!(matrix.row(0), (&[0, 4][..], &[1, 2][..]));
        assert_eq!(matrix.row(1), (&[][..], &[][..]));
    }

    #[test]
    fn malformed_matrices_are_refused() {
        let error = |bounds, columns| Csr::new(bounds, columns, &[1, 1], 3).unwrap_err();
        for bounds in [&[][..], &[1, 2], &[0, 1], &[0, 3, 2]] {
            assert_eq!(error(bounds, &[0, 1]), Error::Bounds { entries: 2 });
        }
        assert_eq!(error(&[0, 2], &[1, 1]), Error::Unsorted { row: 0 });
        assert!(matches!(
            error(&[0, 2], &[0, 3]),
            Error::Index { index: 3, .. }
        ));
        assert!(matches!(error(&[0, 1], &[0]), Error::Length { .. }));
    }
}
