//! A generated corpus with planted themes and a long tail of rare words, as real text has.

use doxa_base::{Csr, Ragged, random};
use rand::RngExt;

pub const WORDS: usize = 20_000;
const DOCUMENTS: usize = 5_000;
const LENGTH: usize = 100;
const THEMES: usize = 20;

/// The documents as runs of word ids.
pub struct Corpus {
    bounds: Vec<usize>,
    words: Vec<u32>,
}

/// The documents as word counts.
pub struct Counts {
    bounds: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl Corpus {
    pub fn generate() -> Self {
        let mut rng = random::stream(0, &[]);
        let words = (0..DOCUMENTS * LENGTH).map(|token| {
            let rank = (WORDS as f64).powf(rng.random()) as usize;
            let theme = token / LENGTH % THEMES;
            ((rank + theme * WORDS / THEMES) % WORDS) as u32
        });
        Self {
            words: words.collect(),
            bounds: (0..=DOCUMENTS).map(|document| document * LENGTH).collect(),
        }
    }

    pub fn documents(&self) -> Ragged<'_, u32> {
        Ragged::new(&self.bounds, &self.words).expect("bounds cover the words")
    }

    pub fn counts(&self) -> Counts {
        let (mut bounds, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for document in self.documents().rows() {
            let mut words = document.to_vec();
            words.sort_unstable();
            for run in words.chunk_by(|a, b| a == b) {
                columns.push(run[0]);
                values.push(run.len() as f32);
            }
            bounds.push(columns.len());
        }
        Counts {
            bounds,
            columns,
            values,
        }
    }
}

impl Counts {
    pub fn matrix(&self) -> Csr<'_, f32> {
        Csr::new(&self.bounds, &self.columns, &self.values, WORDS).expect("rows are sorted")
    }
}
