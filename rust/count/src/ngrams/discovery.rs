//! Finds the n-grams of a corpus, and how many documents hold each.

use std::ops::RangeInclusive;

use doxa_base::{Control, Error, Ragged};

use super::{Tree, check_terms};
use crate::GAP;
use crate::table::Table;

/// Which n-grams [`discover`] keeps.
pub struct Wanted {
    pub lengths: RangeInclusive<usize>,
    pub documents: RangeInclusive<u32>,
    /// Consecutive rows that make one document, such as a title and a body.
    pub rows_per_document: usize,
}

#[derive(Clone, Copy)]
struct Frequency {
    documents: u32,
    last_document: u32,
}

const UNSEEN: Frequency = Frequency {
    documents: 0,
    last_document: GAP,
};

/// The wanted n-grams, each padded to the greatest length, and their document counts.
pub fn discover(
    rows: Ragged<u32>,
    n_terms: usize,
    wanted: &Wanted,
    control: &Control,
) -> Result<(Vec<u32>, Vec<u32>), Error> {
    check_terms(rows.values(), n_terms)?;
    let longer = Table::default();
    let mut tree = Tree { n_terms, longer };
    let (mut frequencies, mut ngrams) = (vec![UNSEEN; n_terms], Vec::new());
    control.plan(rows.n_rows());
    for (row, terms) in rows.rows().enumerate() {
        let document = (row / wanted.rows_per_document.max(1)) as u32;
        terms.clone_into(&mut ngrams);
        // Length by length, so that successive lookups do not wait on each other.
        for length in 1..=terms.len().min(*wanted.lengths.end()) {
            if length > 1 {
                ngrams.pop();
                tree.grow(&mut ngrams, &terms[length - 1..]);
                frequencies.resize(tree.len(), UNSEEN);
            }
            if wanted.lengths.contains(&length) {
                record(&mut frequencies, &ngrams, document);
            }
        }
        control.advance(1)?;
    }
    Ok(list(tree, &frequencies, wanted))
}

fn record(frequencies: &mut [Frequency], ngrams: &[u32], document: u32) {
    for &ngram in ngrams {
        if let Some(seen) = frequencies.get_mut(ngram as usize) {
            seen.documents += u32::from(seen.last_document != document);
            seen.last_document = document;
        }
    }
}

/// Spells out the wanted n-grams.
fn list(tree: Tree, frequencies: &[Frequency], wanted: &Wanted) -> (Vec<u32>, Vec<u32>) {
    let mut pairs = Vec::from_iter((0..tree.len() as u32).map(|term| [GAP, term]));
    for (pair, ngram) in tree.longer.into_entries() {
        pairs[ngram as usize] = pair;
    }
    let (mut ngrams, mut documents) = (Vec::new(), Vec::new());
    for (&[mut prefix, last], seen) in pairs.iter().zip(frequencies) {
        if seen.documents == 0 || !wanted.documents.contains(&seen.documents) {
            continue;
        }
        let first = ngrams.len();
        ngrams.push(last);
        while prefix != GAP {
            let [shorter, term] = pairs[prefix as usize];
            ngrams.push(term);
            prefix = shorter;
        }
        ngrams[first..].reverse();
        ngrams.resize(first + wanted.lengths.end(), GAP);
        documents.push(seen.documents);
    }
    (ngrams, documents)
}
