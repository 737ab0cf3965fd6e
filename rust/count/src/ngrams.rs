//! Finding and counting n-grams of term ids. A term of [`GAP`] is in no n-gram.
//!
//! An n-gram is known by the pair (number of its prefix, last term), so one table of integer
//! pairs serves every length, and no n-gram is ever spelled out as a string.

use std::ops::{Range, RangeInclusive};

use doxa_base::{Control, Error, Ragged, check_indices, check_length};
use hashbrown::HashMap;
use rayon::prelude::*;

/// An unknown term, or the padding after a short n-gram: -1 to Python.
pub const GAP: u32 = u32::MAX;

/// Rows counted by one task, and tasks between two looks at Ctrl-C.
const BLOCK: usize = 128;
const WAVE: usize = 32;

/// A value for each n-gram, and for each of its prefixes.
struct Tree<T> {
    unigrams: Vec<T>,
    /// Unigrams are numbered by their term, and longer n-grams from there on.
    longer: HashMap<(u32, u32), (u32, T)>,
}

impl<T: Copy> Tree<T> {
    fn new(n_terms: usize, blank: T) -> Self {
        Self {
            unigrams: vec![blank; n_terms],
            longer: HashMap::new(),
        }
    }

    /// The n-gram that extends `prefix` by `term`, or the unigram if `prefix` is a gap.
    #[inline]
    fn grow(&mut self, prefix: u32, term: u32, blank: T) -> (u32, &mut T) {
        if prefix == GAP {
            return (term, &mut self.unigrams[term as usize]);
        }
        let next = (self.unigrams.len() + self.longer.len()) as u32;
        let (number, value) = self.longer.entry((prefix, term)).or_insert((next, blank));
        (*number, value)
    }
}

fn check_terms(terms: &[u32], n_terms: usize) -> Result<(), Error> {
    let largest = terms
        .iter()
        .map(|term| term.wrapping_add(1))
        .max()
        .unwrap_or(0);
    check_indices("term", largest.checked_sub(1).as_slice(), n_terms)
}

#[derive(Clone, Copy)]
struct Frequency {
    documents: u32,
    last_document: u32,
}

/// Which n-grams [`discover`] keeps.
pub struct Wanted {
    pub lengths: RangeInclusive<usize>,
    pub documents: RangeInclusive<u32>,
    /// Consecutive rows that make one document, such as a title and a body.
    pub rows_per_document: usize,
}

/// The wanted n-grams, each padded to the greatest length, and their document counts.
pub fn discover(
    rows: Ragged<u32>,
    n_terms: usize,
    wanted: &Wanted,
    control: &Control,
) -> Result<(Vec<u32>, Vec<u32>), Error> {
    check_terms(rows.values(), n_terms)?;
    let unseen = Frequency {
        documents: 0,
        last_document: GAP,
    };
    let mut tree = Tree::new(n_terms, unseen);
    let mut prefixes = Vec::new();
    control.plan(rows.n_rows());
    for (row, terms) in rows.rows().enumerate() {
        let document = (row / wanted.rows_per_document.max(1)) as u32;
        prefixes.clear();
        prefixes.resize(terms.len(), GAP);
        // Length by length, so that successive lookups do not wait on each other.
        for reach in 0..terms.len().min(*wanted.lengths.end()) {
            for (prefix, &term) in prefixes.iter_mut().zip(&terms[reach..]) {
                if term == GAP || (reach > 0 && *prefix == GAP) {
                    *prefix = GAP;
                    continue;
                }
                let (number, seen) = tree.grow(*prefix, term, unseen);
                seen.documents += u32::from(seen.last_document != document);
                seen.last_document = document;
                *prefix = number;
            }
        }
        control.advance(1)?;
    }
    Ok(list(tree, wanted))
}

/// Spells out the wanted n-grams.
fn list(tree: Tree<Frequency>, wanted: &Wanted) -> (Vec<u32>, Vec<u32>) {
    let unigrams = (0..)
        .zip(&tree.unigrams)
        .map(|(term, seen)| (GAP, term, seen.documents));
    let mut nodes: Vec<(u32, u32, u32)> = unigrams.collect();
    nodes.resize(nodes.len() + tree.longer.len(), Default::default());
    for ((prefix, term), (number, seen)) in tree.longer {
        nodes[number as usize] = (prefix, term, seen.documents);
    }
    let (mut ngrams, mut frequencies, mut reversed) = (Vec::new(), Vec::new(), Vec::new());
    for &(mut prefix, term, documents) in &nodes {
        if documents == 0 || !wanted.documents.contains(&documents) {
            continue;
        }
        reversed.clear();
        reversed.push(term);
        while let Some(&(shorter, term, _)) = nodes.get(prefix as usize) {
            reversed.push(term);
            prefix = shorter;
        }
        if wanted.lengths.contains(&reversed.len()) {
            ngrams.extend(reversed.iter().rev());
            frequencies.push(documents);
            ngrams.resize(frequencies.len() * wanted.lengths.end(), GAP);
        }
    }
    (ngrams, frequencies)
}

/// A sparse matrix of counts, with sorted columns.
#[derive(Debug, Default, PartialEq)]
pub struct Counts {
    pub bounds: Vec<usize>,
    pub columns: Vec<u32>,
    pub values: Vec<u32>,
}

impl Counts {
    fn empty() -> Self {
        Self {
            bounds: vec![0],
            ..Self::default()
        }
    }
}

/// Maps n-grams to the columns of a matrix.
pub struct Columns {
    tree: Tree<u32>,
    width: usize,
}

impl Columns {
    /// Column `i` is the `i`th run of `width` terms in `ngrams`, as [`discover`] lists them.
    pub fn new(ngrams: &[u32], width: usize, n_terms: usize) -> Result<Self, Error> {
        let width = width.max(1);
        check_length(
            "the table of n-grams",
            ngrams.len(),
            ngrams.len().next_multiple_of(width),
        )?;
        check_terms(ngrams, n_terms)?;
        let mut tree = Tree::new(n_terms, GAP);
        if width > 1 {
            tree.longer.reserve(ngrams.len() / width);
        }
        for (column, padded) in (0..).zip(ngrams.chunks_exact(width)) {
            let length = padded.iter().take_while(|&&term| term != GAP).count();
            if let Some((&last, prefix)) = padded[..length].split_last() {
                let prefix = prefix
                    .iter()
                    .fold(GAP, |prefix, &term| tree.grow(prefix, term, GAP).0);
                *tree.grow(prefix, last, GAP).1 = column;
            }
        }
        Ok(Self { tree, width })
    }

    /// `known[term]` is the number that these columns know a term of `rows` by, or a gap.
    pub fn count(
        &self,
        rows: Ragged<u32>,
        known: &[u32],
        control: &Control,
    ) -> Result<Counts, Error> {
        self.check(rows, known)?;
        let mut counts = Counts::empty();
        let blocks: Vec<usize> = (0..rows.n_rows()).step_by(BLOCK).collect();
        control.plan(blocks.len());
        // Wave by wave, so that the matrix is never held twice.
        for wave in blocks.chunks(WAVE) {
            let parts: Vec<Counts> = wave
                .par_iter()
                .map(|&first| self.count_rows(rows, known, first..rows.n_rows().min(first + BLOCK)))
                .collect();
            for part in parts {
                let offset = counts.columns.len();
                counts
                    .bounds
                    .extend(part.bounds[1..].iter().map(|end| offset + end));
                counts.columns.extend(part.columns);
                counts.values.extend(part.values);
            }
            control.advance(wave.len())?;
        }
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
        let mut columns = vec![GAP; self.width * n_tokens];
        for row in 0..rows.n_rows() {
            let start = rows.span(row).start;
            self.look_up(rows.row(row), known, |reach, first, column| {
                columns[reach * n_tokens + start + first] = column;
            });
        }
        Ok(columns)
    }

    fn check(&self, rows: Ragged<u32>, known: &[u32]) -> Result<(), Error> {
        check_terms(rows.values(), known.len())?;
        check_terms(known, self.tree.unigrams.len())
    }

    fn count_rows(&self, rows: Ragged<u32>, known: &[u32], chosen: Range<usize>) -> Counts {
        let (mut counts, mut found) = (Counts::empty(), Vec::new());
        for row in chosen {
            found.clear();
            self.look_up(rows.row(row), known, |_, _, column| found.push(column));
            found.retain(|&column| column != GAP);
            found.sort_unstable();
            for run in found.chunk_by(|a, b| a == b) {
                counts.columns.push(run[0]);
                counts.values.push(run.len() as u32);
            }
            counts.bounds.push(counts.columns.len());
        }
        counts
    }

    /// Visits each n-gram of a row with its length less one, its start, and its column or a gap.
    fn look_up(&self, row: &[u32], known: &[u32], mut visit: impl FnMut(usize, usize, u32)) {
        let or_gap = |table: &[u32], at: u32| *table.get(at as usize).unwrap_or(&GAP);
        let terms: Vec<u32> = row.iter().map(|&term| or_gap(known, term)).collect();
        for (first, &term) in terms.iter().enumerate() {
            visit(0, first, or_gap(&self.tree.unigrams, term));
        }
        let mut prefixes = terms.clone();
        for reach in 1..terms.len().min(self.width) {
            for (first, (prefix, &term)) in prefixes.iter_mut().zip(&terms[reach..]).enumerate() {
                let (number, column) = *self
                    .tree
                    .longer
                    .get(&(*prefix, term))
                    .unwrap_or(&(GAP, GAP));
                *prefix = number;
                visit(reach, first, column);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows() -> Ragged<'static, u32> {
        Ragged::new(&[0, 4, 4, 8], &[1, 0, 1, 0, 1, 0, GAP, 2]).unwrap()
    }

    fn discovered(
        lengths: RangeInclusive<usize>,
        documents: RangeInclusive<u32>,
        rows_per_document: usize,
    ) -> (Vec<u32>, Vec<u32>) {
        let wanted = Wanted {
            lengths,
            documents,
            rows_per_document,
        };
        discover(rows(), 4, &wanted, &Control::default()).unwrap()
    }

    #[test]
    fn ngrams_stop_at_gaps_and_at_the_ends_of_rows() {
        let (ngrams, documents) = discovered(1..=2, 1..=9, 1);
        assert_eq!(ngrams, [0, GAP, 1, GAP, 2, GAP, 1, 0, 0, 1]);
        assert_eq!(documents, [2, 2, 1, 2, 1]);
    }

    #[test]
    fn limits_apply_to_whole_documents() {
        assert_eq!(discovered(2..=3, 2..=9, 1), (vec![1, 0, GAP], vec![2]));
        assert_eq!(discovered(1..=1, 1..=1, 1), (vec![2], vec![1]));
        assert_eq!(discovered(1..=1, 1..=9, 3).1, [1, 1, 1]);
    }

    #[test]
    fn only_listed_ngrams_are_counted() {
        let columns = Columns::new(&[1, 0, GAP, 1, 0, 1, 2, GAP, GAP], 3, 4).unwrap();
        let expected = Counts {
            bounds: vec![0, 2, 2, 4],
            columns: vec![0, 1, 0, 2],
            values: vec![2, 1, 1, 1],
        };
        assert_eq!(
            columns.count(rows(), &[0, 1, 2], &Control::default()),
            Ok(expected)
        );
    }

    #[test]
    fn terms_out_of_range_are_refused() {
        let counted = Columns::new(&[0], 1, 2)
            .unwrap()
            .count(rows(), &[0, 1], &Control::default());
        assert!(matches!(counted, Err(Error::Index { index: 2, .. })));
    }
}
