//! Counts the n-grams of a fixed list, each in its column.

use std::ops::Range;

use doxa_base::{Control, Error, Ragged, check_length};
use rayon::prelude::*;

use super::{Counts, Tree, check_terms};
use crate::GAP;
use crate::table::Table;

/// The n-grams that one task counts, roughly: few enough to sort within the cache.
const BLOCK: usize = 16_384;
/// Tasks between two looks at Ctrl-C.
const WAVE: usize = 32;

/// Maps n-grams to the columns of a matrix.
pub struct Columns {
    tree: Tree,
    /// The column of each n-gram in the tree, or a gap for a mere prefix.
    columns: Vec<u32>,
    width: usize,
}

impl Columns {
    /// Column `i` is the `i`th run of `width` terms in `table`, as [`super::discover`] lists them.
    pub fn new(table: &[u32], width: usize, n_terms: usize) -> Result<Self, Error> {
        let width = width.max(1);
        let whole_rows = table.len().next_multiple_of(width);
        check_length("the table of n-grams", table.len(), whole_rows)?;
        check_terms(table, n_terms)?;
        let terms_at = |place| Vec::from_iter(table.chunks_exact(width).map(|row| row[place]));
        let longer = Table::with_capacity(if width > 1 { table.len() / width } else { 0 });
        let mut tree = Tree { n_terms, longer };
        let (mut ngrams, mut columns) = (terms_at(0), Vec::new());
        for length in 1..=width {
            if length > 1 {
                tree.grow(&mut ngrams, &terms_at(length - 1));
            }
            columns.resize(tree.len(), GAP);
            for (column, (&ngram, row)) in (0..).zip(ngrams.iter().zip(table.chunks(width))) {
                if ngram != GAP && row.get(length).is_none_or(|&next| next == GAP) {
                    columns[ngram as usize] = column;
                }
            }
        }
        Ok(Self {
            tree,
            columns,
            width,
        })
    }

    /// `known[term]` is the number that these columns know a term of `rows` by, or a gap.
    pub fn count(
        &self,
        rows: Ragged<u32>,
        known: &[u32],
        control: &Control,
    ) -> Result<Counts, Error> {
        self.check(rows, known)?;
        // Growing from nothing would leave half the matrix again in outgrown blocks.
        let mut counts = Counts::with_capacity(rows.values().len());
        let blocks = self.blocks(rows);
        control.plan(blocks.len());
        // Wave by wave, so that the matrix is never held twice.
        for wave in blocks.chunks(WAVE) {
            let count = |block: &Range<usize>| self.count_rows(rows, known, block.clone());
            let parts: Vec<Counts> = wave.par_iter().map(count).collect();
            parts.into_iter().for_each(|part| counts.append(part));
            control.advance(wave.len())?;
        }
        counts.columns.shrink_to_fit();
        counts.values.shrink_to_fit();
        Ok(counts)
    }

    /// The same on the calling thread, for so few tokens that starting another takes longer.
    pub fn count_few(&self, rows: Ragged<u32>, known: &[u32]) -> Result<Counts, Error> {
        self.check(rows, known)?;
        Ok(self.count_rows(rows, known, 0..rows.n_rows()))
    }

    /// For each length in turn, the column of the n-gram that starts at each token, or a gap.
    pub fn locate(&self, rows: Ragged<u32>, known: &[u32]) -> Result<Vec<u32>, Error> {
        self.check(rows, known)?;
        let n_tokens = rows.values().len();
        let (mut located, mut scratch) = (vec![GAP; self.width * n_tokens], Default::default());
        for (row, &first) in rows.rows().zip(rows.bounds()) {
            self.look_up(row, known, &mut scratch, |length, ngrams| {
                let places = located[(length - 1) * n_tokens + first..].iter_mut();
                places
                    .zip(ngrams)
                    .for_each(|(place, &ngram)| *place = or_gap(&self.columns, ngram));
            });
        }
        Ok(located)
    }

    fn check(&self, rows: Ragged<u32>, known: &[u32]) -> Result<(), Error> {
        check_terms(rows.values(), known.len())?;
        check_terms(known, self.tree.n_terms)
    }

    /// Consecutive rows, in runs of about [`BLOCK`] n-grams.
    fn blocks(&self, rows: Ragged<u32>) -> Vec<Range<usize>> {
        let (mut blocks, mut first, bounds) = (Vec::new(), 0, rows.bounds());
        for stop in 1..bounds.len() {
            if stop == rows.n_rows() || (bounds[stop] - bounds[first]) * self.width >= BLOCK {
                blocks.push(first..stop);
                first = stop;
            }
        }
        blocks
    }

    fn count_rows(&self, rows: Ragged<u32>, known: &[u32], chosen: Range<usize>) -> Counts {
        let (mut bounds, mut found, mut scratch) = (vec![0], Vec::new(), Default::default());
        for row in chosen {
            self.look_up(rows.row(row), known, &mut scratch, |_, ngrams| {
                found.extend(ngrams)
            });
            bounds.push(found.len());
        }
        found
            .iter_mut()
            .for_each(|ngram| *ngram = or_gap(&self.columns, *ngram));
        Counts::tally(Ragged::new(&bounds, &found).expect("the bounds were taken from the values"))
    }

    /// Visits each length, with the number of the n-gram that starts at each token of a row.
    fn look_up(
        &self,
        row: &[u32],
        known: &[u32],
        [terms, ngrams]: &mut [Vec<u32>; 2],
        mut visit: impl FnMut(usize, &[u32]),
    ) {
        terms.clear();
        terms.extend(row.iter().map(|&term| or_gap(known, term)));
        ngrams.clone_from(terms);
        for length in 1..=row.len().min(self.width) {
            if length > 1 {
                ngrams.pop();
                self.tree.follow(ngrams, &terms[length - 1..]);
            }
            visit(length, ngrams);
        }
    }
}

fn or_gap(table: &[u32], at: u32) -> u32 {
    *table.get(at as usize).unwrap_or(&GAP)
}
