//! The scans against plain definitions, on seeded random input.

use doxa_base::{Control, Ragged};
use doxa_count::chunks::Scanner;
use doxa_count::ngrams::{Columns, GAP, Wanted, discover};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TERMS: usize = 4;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunks_are_the_distinct_runs_between_spaces(text in "[abé好😀\\x00\\t ]{0,200}") {
        let mut distinct = Vec::new();
        for chunk in text.split(|letter| letter <= ' ') {
            if !chunk.is_empty() && !distinct.contains(&chunk) {
                distinct.push(chunk);
            }
        }
        let unseen = Scanner::default().scan([text.as_str()]);
        prop_assert_eq!(Vec::from_iter(unseen.split_terminator(' ')), distinct);
    }

    #[test]
    fn every_ngram_is_counted_as_often_as_it_occurs(row in vec(0..TERMS as u32, 0..40)) {
        let (bounds, control) = ([0, row.len()], Control::default());
        let rows = Ragged::new(&bounds, &row).unwrap();
        let wanted = Wanted { lengths: 1..=3, documents: 1..=1, rows_per_document: 1 };
        let (ngrams, _) = discover(rows, TERMS, &wanted, &control).unwrap();
        let columns = Columns::new(&ngrams, 3, TERMS).unwrap();
        let counts = columns.count(rows, &[0, 1, 2, 3], &control).unwrap().values;

        let expected = ngrams.chunks(3).map(|padded| {
            let ngram = padded.split(|&term| term == GAP).next().unwrap();
            row.windows(ngram.len()).filter(|&window| window == ngram).count() as u32
        });
        prop_assert_eq!(&counts, &Vec::from_iter(expected));
        let n_windows: usize = (1..=3).map(|length| row.windows(length).count()).sum();
        prop_assert_eq!(counts.iter().sum::<u32>() as usize, n_windows);
    }
}
