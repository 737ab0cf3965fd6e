//! Cuts a corpus into a grid of shards by word ranges, with about as many tokens in each cell.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use doxa_base::{Control, Csr, check_indices, check_length, memory, random};
use rand::RngExt;
use rayon::prelude::*;

use super::counts::{Counts, Form};
use super::labeled::Labels;
use super::{Config, Schedule, Start, Token};
use crate::Error;

/// A cell should take much longer to redraw than to hand to a thread.
const MIN_CELL_TOKENS: usize = 8192;
/// Beyond eight shards, a finer grid must also repay its extra passes over the rows of counts.
const AMPLE_CELL_TOKENS: usize = 65_536;
const MAX_SIDE: usize = 64;
/// About where the sparse sampler overtakes the dense one, for short documents and long.
const MAX_DENSE: usize = 256;

/// Some of the documents, with their tokens and their counts by topic.
pub(super) struct Shard {
    /// The row of the corpus that each document came from.
    pub rows: Vec<u32>,
    /// The tokens in each word range. Those of one document keep the order of their words.
    pub cells: Vec<Vec<Token>>,
    pub documents: Counts,
    pub labels: Option<Labels>,
}

/// The shards, and the counts of each word range.
pub(super) fn lay_out(
    counts: Csr<'_, u32>,
    start: Start<'_>,
    config: Config,
    control: &Control,
) -> Result<(Vec<Shard>, Vec<Counts>), Error> {
    let mut token_bounds = vec![0];
    for row in 0..counts.n_rows() {
        token_bounds.push(token_bounds[row] + counts.row(row).1.iter().sum::<u32>() as usize);
    }
    let n_tokens = token_bounds[counts.n_rows()];
    let given = start.assignments;
    check_length("assignments", given.len(), given.len().min(n_tokens))?;
    let highest = given.iter().max().map(|&topic| u32::from(topic));
    check_indices("topic", highest.as_slice(), config.n_topics)?;
    if let Some(labels) = start.labels {
        check_length("the list of labels", labels.n_rows(), counts.n_rows())?;
        check_indices("label", labels.values(), config.n_topics)?;
    }
    if let Some(background) = start.background {
        check_length("the background", background.n_rows(), counts.n_columns())?;
        check_length("a background row", background.n_columns(), config.n_topics)?;
    }

    let form = match start.labels {
        None if config.n_topics > MAX_DENSE => Form::Lists,
        _ => Form::Rows,
    };
    let n_shards = config.n_shards.unwrap_or_else(|| side(n_tokens));
    let n_ranges = match config.schedule {
        Schedule::Merge => 1,
        Schedule::Blocks | Schedule::Shared => n_shards,
    };
    let ranges = WordRanges::new(counts, n_tokens, n_ranges);
    let build = |rows: Vec<u32>| {
        let mut cells = ranges.empty_cells(counts, &rows)?;
        for (document, &row) in rows.iter().enumerate() {
            control.check()?;
            let row = row as usize;
            let mut stream = random::stream(config.seed, &[row as u64]);
            let labels = start.labels.map_or(&[][..], |labels| labels.row(row));
            let mut draw = || match labels.len() {
                0 => stream.random_range(0..config.n_topics as u16),
                n_labels => labels[stream.random_range(0..n_labels)] as u16,
            };
            let mut given = given.iter().skip(token_bounds[row]).copied();
            let (words, repeats) = counts.row(row);
            for (&word, &repeats) in words.iter().zip(repeats) {
                let range = ranges.range_of[word as usize] as usize;
                cells[range].extend((0..repeats).map(|_| Token {
                    document: document as u32,
                    word: word - ranges.bounds[range] as u32,
                    topic: given.next().unwrap_or_else(&mut draw),
                }));
            }
        }
        let own = || rows.iter().map(|&row| row as usize);
        let lengths: Vec<_> = own()
            .map(|row| token_bounds[row + 1] - token_bounds[row])
            .collect();
        let mut documents = Counts::new(form, &lengths, config.n_topics)?;
        for cell in &cells {
            control.check()?;
            (cell.iter()).for_each(|token| documents.add(token.document, token.topic, 1));
        }
        let labels = start.labels.map(|labels| {
            Labels::new(
                &mut cells,
                own().map(|row| labels.row(row).into()).collect(),
            )
        });
        Ok(Shard {
            rows,
            cells,
            documents,
            labels,
        })
    };
    let shards = deal(&token_bounds, n_shards).into_par_iter().map(build);
    let shards: Vec<_> = shards.collect::<Result<_, Error>>()?;

    let count = |range| {
        let mut words = ranges.background_counts(range, form, start.background, config.n_topics)?;
        for shard in &shards {
            control.check()?;
            let tokens = shard.cells[range].iter();
            tokens.for_each(|token| words.add(token.word, token.topic, 1));
        }
        words.tidy();
        Ok(words)
    };
    let words: Result<_, Error> = (0..n_ranges).into_par_iter().map(count).collect();
    Ok((shards, words?))
}

/// The side of the grid: a power of two, which the usual thread counts divide.
fn side(n_tokens: usize) -> usize {
    let fitting = |cell_tokens: usize| (n_tokens / cell_tokens).isqrt();
    let side = fitting(MIN_CELL_TOKENS)
        .min(8)
        .max(fitting(AMPLE_CELL_TOKENS));
    1 << side.clamp(1, MAX_SIDE).ilog2()
}

/// Gives each document in turn to the shard with the fewest tokens. That also spreads the
/// subjects of a sorted corpus over all shards, which keeps the cells even.
fn deal(token_bounds: &[usize], n_shards: usize) -> Vec<Vec<u32>> {
    let mut shards = vec![Vec::new(); n_shards];
    let mut loads: BinaryHeap<_> = (0..n_shards).map(|shard| Reverse((0, shard))).collect();
    for (row, ends) in token_bounds.windows(2).enumerate() {
        let Reverse((load, shard)) = &mut *loads.peek_mut().expect("there is a shard");
        shards[*shard].push(row as u32);
        *load += ends[1] - ends[0];
    }
    shards
}

struct WordRanges {
    frequencies: Vec<usize>,
    /// Range `i` has the words from `bounds[i]` up to `bounds[i + 1]`.
    bounds: Vec<usize>,
    range_of: Vec<u16>,
}

impl WordRanges {
    fn new(counts: Csr<'_, u32>, n_tokens: usize, n_ranges: usize) -> Self {
        let mut frequencies = vec![0; counts.n_columns()];
        for (&word, &count) in counts.columns().values().iter().zip(counts.values()) {
            frequencies[word as usize] += count as usize;
        }
        let mut before = 0;
        let place = |&frequency: &usize| {
            let middle = before + frequency / 2;
            before += frequency;
            (middle * n_ranges / (n_tokens + 1)) as u16
        };
        let range_of: Vec<u16> = frequencies.iter().map(place).collect();
        let first_word = |range| range_of.partition_point(|&other| usize::from(other) < range);
        Self {
            bounds: (0..=n_ranges).map(first_word).collect(),
            frequencies,
            range_of,
        }
    }

    /// The background's counts for the words of a range, with room for their tokens.
    fn background_counts(
        &self,
        range: usize,
        form: Form,
        background: Option<Csr<'_, u32>>,
        n_topics: usize,
    ) -> Result<Counts, Error> {
        let words = self.bounds[range]..self.bounds[range + 1];
        let row = |word| background.map_or((&[][..], &[][..]), |matrix| matrix.row(word));
        let size = |word| self.frequencies[word] + row(word).0.len();
        let mut counts = Counts::new(form, &Vec::from_iter(words.clone().map(size)), n_topics)?;
        for (item, (topics, values)) in (0..).zip(words.map(row)) {
            for (&topic, &value) in topics.iter().zip(values) {
                counts.add(item, topic as u16, value.cast_signed());
            }
        }
        Ok(counts)
    }

    /// Cells with exactly the room that the tokens of `rows` need.
    fn empty_cells(&self, counts: Csr<'_, u32>, rows: &[u32]) -> Result<Vec<Vec<Token>>, Error> {
        let mut sizes = vec![0; self.bounds.len() - 1];
        for &row in rows {
            let (words, repeats) = counts.row(row as usize);
            for (&word, &repeats) in words.iter().zip(repeats) {
                sizes[self.range_of[word as usize] as usize] += repeats as usize;
            }
        }
        let reserve = |size| {
            let mut cell = memory::table("the tokens", size, 1, Token::default())?;
            cell.clear();
            Ok(cell)
        };
        sizes.into_iter().map(reserve).collect()
    }
}
