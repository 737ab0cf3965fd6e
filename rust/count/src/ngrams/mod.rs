//! Finding and counting n-grams of term ids. A term of [`GAP`] is in no n-gram.
//!
//! An n-gram is known by the pair (number of its prefix, last term), so one table of integer
//! pairs serves every length, and no n-gram is ever spelled out as a string.

mod columns;
mod discovery;
mod tally;

use doxa_base::{Error, check_indices};

use crate::GAP;
use crate::table::{AHEAD, Table};
pub use columns::Columns;
pub use discovery::{Wanted, discover};
pub use tally::Counts;

/// Numbers n-grams and their prefixes: unigrams by their term, and longer ones from there on.
struct Tree {
    n_terms: usize,
    longer: Table<2>,
}

impl Tree {
    fn len(&self) -> usize {
        self.n_terms + self.longer.len()
    }

    /// Lengthens each n-gram by its term, and numbers those that are new.
    fn grow(&mut self, ngrams: &mut [u32], terms: &[u32]) {
        for (ngrams, terms) in ngrams.chunks_mut(AHEAD).zip(terms.chunks(AHEAD)) {
            self.prefetch(ngrams, terms);
            for (ngram, &term) in ngrams.iter_mut().zip(terms) {
                let next = self.len() as u32;
                *ngram = match [*ngram, term] {
                    [GAP, _] | [_, GAP] => GAP,
                    pair => self.longer.get_or_insert(pair, next),
                };
            }
        }
    }

    /// Lengthens each n-gram by its term. One that is new becomes a gap.
    fn follow(&self, ngrams: &mut [u32], terms: &[u32]) {
        for (ngrams, terms) in ngrams.chunks_mut(AHEAD).zip(terms.chunks(AHEAD)) {
            self.prefetch(ngrams, terms);
            for (ngram, &term) in ngrams.iter_mut().zip(terms) {
                *ngram = self.longer.get([*ngram, term]);
            }
        }
    }

    fn prefetch(&self, ngrams: &[u32], terms: &[u32]) {
        for (&ngram, &term) in ngrams.iter().zip(terms) {
            self.longer.prefetch([ngram, term]);
        }
    }
}

/// Fails unless every term is a gap or below `n_terms`.
fn check_terms(terms: &[u32], n_terms: usize) -> Result<(), Error> {
    let after_largest = terms.iter().map(|term| term.wrapping_add(1)).max();
    let largest = after_largest.unwrap_or(0).checked_sub(1);
    check_indices("term", largest.as_slice(), n_terms)
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use doxa_base::{Control, Ragged};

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
