//! What each opinion and each token adds to the score of a text, where repeats count for less.

use doxa_base::{Error, Ragged, check_indices, check_length};

/// How often each key occurs in one row. Keys out of range occur never.
struct Repeats(Vec<u32>);

impl Repeats {
    fn visit(&mut self, keys: &[u32], mut visit: impl FnMut(usize, f64)) {
        for &key in keys {
            if let Some(count) = self.0.get_mut(key as usize) {
                *count += 1;
            }
        }
        for (at, &key) in keys.iter().enumerate() {
            if let Some(&count) = self.0.get(key as usize) {
                visit(at, count.into());
            }
        }
        for &key in keys {
            if let Some(count) = self.0.get_mut(key as usize) {
                *count = 0;
            }
        }
    }
}

/// Scales the values of each text's opinions so that their sum is like a t-statistic.
/// An opinion given four times counts twice, so a text repeated whole leans no further.
pub fn votes(
    terms: Ragged<'_, u32>,
    n_terms: usize,
    values: &[f64],
    damping: f64,
) -> Result<Vec<f64>, Error> {
    check_indices("term", terms.values(), n_terms)?;
    check_length("the array of values", values.len(), terms.values().len())?;
    let with_sign = |(term, value): (&u32, &f64)| 2 * term + u32::from(*value > 0.0);
    let keys: Vec<u32> = terms.values().iter().zip(values).map(with_sign).collect();
    let (mut repeats, mut votes) = (Repeats(vec![0; 2 * n_terms]), values.to_vec());
    for row in 0..terms.n_rows() {
        let own = &mut votes[terms.span(row)];
        let spread = (own.iter().map(|value| value * value).sum::<f64>() + damping).sqrt();
        repeats.visit(&keys[terms.span(row)], |at, count| {
            own[at] = own[at] / count.sqrt() / spread;
        });
    }
    Ok(votes)
}

/// Shares out the weights of n-grams among their tokens. `words` and `pairs` hold the n-gram that
/// starts at each token, or a gap. An n-gram counts once in a text, and a text's sum is divided by
/// the root of one more than its number of n-grams.
pub fn share_out(
    words: Ragged<'_, u32>,
    pairs: &[u32],
    weights: &[f64],
) -> Result<Vec<f64>, Error> {
    check_length("the array of pairs", pairs.len(), words.values().len())?;
    let (mut repeats, mut shares) = (Repeats(vec![0; weights.len()]), vec![0.0; pairs.len()]);
    for row in 0..words.n_rows() {
        let (own, mut distinct) = (&mut shares[words.span(row)], 1.0);
        for (length, ngrams) in [(1, words.row(row)), (2, &pairs[words.span(row)])] {
            repeats.visit(ngrams, |at, count| {
                distinct += count.recip();
                let share = weights[ngrams[at] as usize] / (count * length as f64);
                own[at..]
                    .iter_mut()
                    .take(length)
                    .for_each(|sum| *sum += share);
            });
        }
        let root = distinct.sqrt();
        own.iter_mut().for_each(|sum| *sum /= root);
    }
    Ok(shares)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_mentions_count_twice_within_their_text_and_sign() {
        let terms = Ragged::new(&[0, 5, 6], &[1; 6]).unwrap();
        let found = votes(terms, 2, &[1.0, 1.0, -1.0, 1.0, 1.0, 5.0], 11.0).unwrap();
        assert_eq!(found, [0.125, 0.125, -0.25, 0.125, 0.125, 5.0 / 6.0]);
    }

    #[test]
    fn repeats_and_the_tokens_of_a_pair_share_a_weight() {
        const GAP: u32 = u32::MAX;
        let words = Ragged::new(&[0, 4], &[0, 0, 1, GAP]).unwrap();
        let found = share_out(words, &[GAP, GAP, 2, GAP], &[4.0, 2.0, -8.0]).unwrap();
        assert_eq!(found, [1.0, 1.0, -1.0, -2.0]);
    }
}
