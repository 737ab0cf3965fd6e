//! Counts how often words stand near each other, and how often with equal signs.
//!
//! Each word's row is summed from an index of its occurrences into a dense scratch row that stays
//! in cache, so nothing is hashed and no pair is stored twice. It costs O(tokens x window), and
//! rows are independent, so threads cannot change a count.

use std::ops::Range;

use doxa_base::{Control, Error, Ragged, check_indices, check_length};
use rayon::prelude::*;

/// A symmetric sparse matrix by rows, with two values in each entry and an empty diagonal.
#[derive(Debug, Default, PartialEq)]
pub struct Pairs {
    pub bounds: Vec<usize>,
    pub columns: Vec<u32>,
    /// How often the two words stand within the window.
    pub counts: Vec<f64>,
    /// The meetings with equal signs, less those with opposite signs.
    pub agreements: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: i64,
    agreement: i64,
}

/// Pairs each token with those up to `window` places away in its row. `flipped` holds the signs.
pub fn count_pairs(
    rows: Ragged<'_, u32>,
    flipped: &[bool],
    n_words: usize,
    window: usize,
    control: &Control,
) -> Result<Pairs, Error> {
    let words = rows.values();
    check_indices("word", words, n_words)?;
    check_length("the array of signs", flipped.len(), words.len())?;
    let mut occurrences = doxa_base::memory::table("the index", n_words, 1, Vec::new())?;
    for row in 0..rows.n_rows() {
        control.check()?;
        for position in rows.span(row) {
            occurrences[words[position] as usize].push((position, row));
        }
    }

    let tally_word = |scratch: &mut Vec<Tally>, (word, places): (usize, &Vec<(usize, usize)>)| {
        for &(position, row) in places {
            control.check()?;
            let near = around(position, window, rows.span(row));
            for (&other, &sign) in words[near.clone()].iter().zip(&flipped[near]) {
                let tally = &mut scratch[other as usize];
                tally.count += 1;
                tally.agreement += if sign == flipped[position] { 1 } else { -1 };
            }
        }
        scratch[word] = Tally::default();
        let met = (0..).zip(scratch).filter(|(_, tally)| tally.count > 0);
        Ok(met
            .map(|(other, tally)| (other, std::mem::take(tally)))
            .collect())
    };
    let tallies: Vec<Vec<(u32, Tally)>> = occurrences
        .par_iter()
        .enumerate()
        .map_init(|| vec![Tally::default(); n_words], tally_word)
        .collect::<Result<_, Error>>()?;

    let mut pairs = Pairs::default();
    pairs.bounds.push(0);
    for row in tallies {
        pairs.columns.extend(row.iter().map(|entry| entry.0));
        pairs
            .counts
            .extend(row.iter().map(|entry| entry.1.count as f64));
        pairs
            .agreements
            .extend(row.iter().map(|entry| entry.1.agreement as f64));
        pairs.bounds.push(pairs.columns.len());
    }
    Ok(pairs)
}

fn around(position: usize, window: usize, row: Range<usize>) -> Range<usize> {
    let last = position.saturating_add(window).min(row.end - 1);
    position.saturating_sub(window).max(row.start)..last + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_stay_within_their_row_and_window() {
        let rows = Ragged::new(&[0, 3, 6], &[0, 1, 2, 1, 0, 0]).unwrap();
        let flipped = [false, false, true, true, false, false];
        let expected = Pairs {
            bounds: vec![0, 1, 3, 4],
            columns: vec![1, 0, 2, 1],
            counts: vec![2.0, 2.0, 1.0, 1.0],
            agreements: vec![0.0, 0.0, -1.0, -1.0],
        };
        let found = count_pairs(rows, &flipped, 3, 1, &Control::default());
        assert_eq!(found, Ok(expected));
    }

    #[test]
    fn mismatched_arrays_are_refused() {
        let rows = Ragged::new(&[0, 2], &[0, 5]).unwrap();
        let count = |signs, n_words| count_pairs(rows, signs, n_words, 1, &Control::default());
        assert!(matches!(count(&[true; 2], 5), Err(Error::Index { .. })));
        assert!(matches!(count(&[true], 6), Err(Error::Length { .. })));
    }
}
