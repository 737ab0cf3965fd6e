//! The scans against plain definitions, on seeded random input.

use doxa_base::{Control, Ragged, simd};
use doxa_count::GAP;
use doxa_count::ngrams::{Columns, Wanted, discover};
use doxa_count::scan::{Plain, Scanner};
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
    fn chunks_are_the_runs_between_spaces(text in "([abé好😀]{0,14}[\\x00\\t\\n ]?){0,40}") {
        // Each chunk is made one token, so the tokens show where the chunks were found.
        let letters = Vec::from_iter(text.chars());
        let is_inside = |at: usize| letters.get(at).is_some_and(|&letter| letter > ' ');
        let expected = Vec::from_iter((0..letters.len()).filter_map(|start| {
            let is_first = is_inside(start) && !is_inside(start.wrapping_sub(1));
            let length = (start..).take_while(|&at| is_inside(at)).count().max(1);
            (is_first || letters[start] == '\n').then(|| (start, String::from_iter(&letters[start..][..length])))
        }));
        for level in simd::levels() {
            let mut scanner = Scanner::new(Plain::default(), level);
            let unsplit = String::from_utf8(scanner.scan(&[text.as_bytes()])).unwrap();
            let spaces = (0..).zip(unsplit.chars()).filter(|&(_, letter)| letter == ' ');
            let mut edges = vec![0];
            edges.extend(spaces.flat_map(|(at, _)| [at, at + 1]));
            edges.pop();
            let words = String::from_utf8(scanner.cut(&unsplit, &edges).unwrap().to_vec()).unwrap();
            let words = Vec::from_iter(words.split_terminator(' '));
            let tokens = scanner.expand(&Vec::from_iter(0..words.len() as u32)).unwrap();
            let found = tokens.starts.iter().zip(&tokens.ids);
            let found = found.map(|(&start, &id)| (start as usize, words[id as usize].to_owned()));
            prop_assert_eq!(&Vec::from_iter(found), &expected);
        }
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
