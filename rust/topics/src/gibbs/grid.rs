//! Cuts a corpus into a grid of shards by word ranges, with about as many tokens in each cell.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use doxa_base::{Control, Csr, check_indices, check_length, memory, random};
use rand::RngExt;
use rayon::prelude::*;

use super::sampler::Sampler;
use super::{Config, Schedule, Start, Token};
use crate::Error;

/// A cell should take much longer to redraw than to hand to a thread.
const MIN_CELL_TOKENS: usize = 8192;
/// Beyond eight shards, a finer grid must also repay its extra passes over the rows of counts.
const AMPLE_CELL_TOKENS: usize = 65_536;
const MAX_SIDE: usize = 64;

/// Some of the documents, with their tokens and their counts by topic.
pub(super) struct Shard {
    /// The row of the corpus that each document came from.
    pub rows: Vec<u32>,
    /// The tokens in each word range. Those of one document keep the order of their words.
    pub cells: Vec<Vec<Token>>,
    pub sampler: Sampler,
}

/// The shards, and the bounds of the word ranges.
pub(super) fn lay_out(
    counts: Csr<'_, u32>,
    start: Start<'_>,
    config: Config,
    control: &Control,
) -> Result<(Vec<Shard>, Vec<usize>), Error> {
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
        let labels = start
            .labels
            .map(|labels| own().map(|row| labels.row(row).into()).collect());
        let sampler = Sampler::new(&mut cells, &lengths, labels, config.n_topics)?;
        Ok(Shard {
            rows,
            cells,
            sampler,
        })
    };
    let shards = deal(&token_bounds, n_shards).into_par_iter().map(build);
    Ok((shards.collect::<Result<_, Error>>()?, ranges.bounds))
}

/// The rows of each word range, to be lent to different threads.
pub(super) fn split_words<'a>(
    mut words: &'a mut [i32],
    bounds: &[usize],
    width: usize,
) -> Vec<&'a mut [i32]> {
    let take = |ends: &[usize]| words.split_off_mut(..(ends[1] - ends[0]) * width);
    bounds.windows(2).flat_map(take).collect()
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
        let place = |frequency: usize| {
            let middle = before + frequency / 2;
            before += frequency;
            (middle * n_ranges / (n_tokens + 1)) as u16
        };
        let range_of: Vec<u16> = frequencies.into_iter().map(place).collect();
        let first_word = |range| range_of.partition_point(|&other| usize::from(other) < range);
        Self {
            bounds: (0..=n_ranges).map(first_word).collect(),
            range_of,
        }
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
