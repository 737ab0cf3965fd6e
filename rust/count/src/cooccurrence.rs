//! Counts how often words stand near each other with equal signs, less how often with opposite ones.
//!
//! Each word's row is summed from an index of its occurrences into a dense scratch row that stays
//! in cache, so nothing is hashed. It costs O(tokens x window). The sums are whole numbers, so the
//! result is exactly symmetric and threads cannot change it.

use doxa_base::{Control, Error, Ragged, check_indices, check_length, memory};
use rayon::prelude::*;

/// A symmetric sparse matrix by rows, with an empty diagonal.
#[derive(Debug, Default, PartialEq)]
pub struct Pairs {
    pub bounds: Vec<usize>,
    pub columns: Vec<u32>,
    pub counts: Vec<f64>,
}

/// A dense row of sums, with a bit for each that was touched, so that a rare word's is quick to read.
struct Row {
    sums: Vec<i64>,
    touched: Vec<u64>,
}

impl Row {
    fn new(n_words: usize) -> Self {
        Self {
            sums: vec![0; n_words],
            touched: vec![0; n_words.div_ceil(64)],
        }
    }

    fn add(&mut self, word: usize, count: i64) {
        self.sums[word] += count;
        self.touched[word / 64] |= 1 << (word % 64);
    }

    /// The columns and values that are not zero. The row is left empty.
    fn drain(&mut self) -> (Vec<u32>, Vec<f64>) {
        let most = self
            .touched
            .iter()
            .map(|bits| bits.count_ones() as usize)
            .sum();
        let (mut columns, mut counts) = (Vec::with_capacity(most), Vec::with_capacity(most));
        for (block, bits) in self.touched.iter_mut().enumerate() {
            while *bits != 0 {
                let word = block * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                if self.sums[word] != 0 {
                    columns.push(word as u32);
                    counts.push(std::mem::take(&mut self.sums[word]) as f64);
                }
            }
        }
        (columns, counts)
    }
}

/// Pairs the tokens of each row. Two that stand `d` places apart count `weights[d - 1]`, which is
/// negated if just one of them is `flipped`.
pub fn count_pairs(
    rows: Ragged<'_, u32>,
    flipped: &[bool],
    n_words: usize,
    weights: &[u8],
    control: &Control,
) -> Result<Pairs, Error> {
    let words = rows.values();
    check_indices("word", words, n_words)?;
    check_length("the array of signs", flipped.len(), words.len())?;
    let mut occurrences = memory::table("the index of words", n_words, 1, Vec::new())?;
    for row in 0..rows.n_rows() {
        control.check()?;
        for position in rows.span(row) {
            occurrences[words[position] as usize].push((position, row));
        }
    }

    let count_word = |scratch: &mut Row, (word, places): (usize, &Vec<(usize, usize)>)| {
        for &(position, row) in places {
            control.check()?;
            let mut meet = |(other, &weight): (usize, &u8)| {
                let sign = 1 - 2 * i64::from(flipped[other] != flipped[position]);
                scratch.add(words[other] as usize, sign * i64::from(weight));
            };
            let span = rows.span(row);
            (span.start..position)
                .rev()
                .zip(weights)
                .for_each(&mut meet);
            (position + 1..span.end).zip(weights).for_each(&mut meet);
        }
        scratch.sums[word] = 0;
        Ok(scratch.drain())
    };
    let counted: Vec<(Vec<u32>, Vec<f64>)> = occurrences
        .par_iter()
        .enumerate()
        .map_init(|| Row::new(n_words), count_word)
        .collect::<Result<_, Error>>()?;

    let mut pairs = Pairs::default();
    pairs.bounds.push(0);
    for (columns, counts) in counted {
        pairs.columns.extend(columns);
        pairs.counts.extend(counts);
        pairs.bounds.push(pairs.columns.len());
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_stay_within_their_row_and_weigh_by_distance_and_sign() {
        let rows = Ragged::new(&[0, 3, 7], &[0, 1, 2, 1, 0, 0, 0]).unwrap();
        let flipped = [false, false, true, false, false, false, false];
        let expected = Pairs {
            bounds: vec![0, 2, 4, 6],
            columns: vec![1, 2, 0, 2, 0, 1],
            counts: vec![7.0, -1.0, 7.0, -3.0, -1.0, -3.0],
        };
        let found = count_pairs(rows, &flipped, 3, &[3, 1], &Control::default());
        assert_eq!(found, Ok(expected));
    }

    #[test]
    fn mismatched_arrays_are_refused() {
        let rows = Ragged::new(&[0, 2], &[0, 5]).unwrap();
        let count = |signs, n_words| count_pairs(rows, signs, n_words, &[1], &Control::default());
        assert!(matches!(count(&[true; 2], 5), Err(Error::Index { .. })));
        assert!(matches!(count(&[true], 6), Err(Error::Length { .. })));
    }
}
