//! Turns rows of column numbers into a sparse matrix of counts.
//!
//! Sorting each row by comparisons mispredicts a branch at every step. A radix sort of many rows
//! at once, by column and then by row, has no branch to miss.

use doxa_base::Ragged;

use crate::GAP;

const MOST_DIGIT_BITS: u32 = 11;

/// A sparse matrix of counts, with sorted columns.
#[derive(Debug, PartialEq)]
pub struct Counts {
    pub bounds: Vec<usize>,
    pub columns: Vec<u32>,
    pub values: Vec<u32>,
}

impl Counts {
    /// No rows, and room for so many entries. Room that stays unused is never paged in.
    pub(super) fn with_capacity(entries: usize) -> Self {
        Self {
            bounds: vec![0],
            columns: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        }
    }

    /// How often each row holds each column. Gaps are not counted.
    pub(super) fn tally(rows: Ragged<u32>) -> Self {
        let mut cells = vec![(0, 0); rows.values().len()];
        let (mut n_cells, mut all_bits) = (0, 1);
        for (row, columns) in (0u32..).zip(rows.rows()) {
            for &column in columns {
                cells[n_cells] = (row, column);
                n_cells += usize::from(column != GAP);
                all_bits |= column.wrapping_add(1);
            }
        }
        cells.truncate(n_cells);

        let bits = all_bits.ilog2() + 1;
        let digit_bits = bits.div_ceil(bits.div_ceil(MOST_DIGIT_BITS));
        let mut spare = vec![(0, 0); n_cells];
        for shift in (0..bits).step_by(digit_bits as usize) {
            let digit = |(_, column): Cell| column >> shift & ((1 << digit_bits) - 1);
            sort_by_digit(&mut cells, &mut spare, 1 << digit_bits, digit);
        }
        let stops = sort_by_digit(&mut cells, &mut spare, rows.n_rows(), |(row, _)| row);
        Self::of_sorted(&cells, &stops)
    }

    fn of_sorted(cells: &[Cell], stops: &[usize]) -> Self {
        let (mut columns, mut values) = (vec![0; cells.len()], vec![0; cells.len()]);
        let (mut bounds, mut first, mut n_entries) = (vec![0], 0, 0);
        for &stop in stops {
            let (mut previous, mut repeats) = (GAP, 0);
            for &(_, column) in &cells[first..stop] {
                n_entries += usize::from(column != previous);
                repeats = repeats * u32::from(column == previous) + 1;
                (columns[n_entries - 1], values[n_entries - 1]) = (column, repeats);
                previous = column;
            }
            bounds.push(n_entries);
            first = stop;
        }
        columns.truncate(n_entries);
        values.truncate(n_entries);
        Self {
            bounds,
            columns,
            values,
        }
    }

    /// Adds rows below these.
    pub(super) fn append(&mut self, below: Self) {
        let offset = self.columns.len();
        (self.bounds).extend(below.bounds[1..].iter().map(|stop| offset + stop));
        self.columns.extend(below.columns);
        self.values.extend(below.values);
    }
}

/// A row and a column.
type Cell = (u32, u32);

/// A stable counting sort. Returns where the cells of each digit stop.
fn sort_by_digit(
    cells: &mut Vec<Cell>,
    spare: &mut Vec<Cell>,
    n_digits: usize,
    digit: impl Fn(Cell) -> u32,
) -> Vec<usize> {
    let mut places = vec![0; n_digits];
    for &cell in cells.iter() {
        places[digit(cell) as usize] += 1;
    }
    let mut total = 0;
    for place in &mut places {
        (*place, total) = (total, total + *place);
    }
    let sorted = &mut spare[..];
    for &cell in cells.iter() {
        let place = &mut places[digit(cell) as usize];
        sorted[*place] = cell;
        *place += 1;
    }
    std::mem::swap(cells, spare);
    places
}
