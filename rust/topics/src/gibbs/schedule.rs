//! Three ways for threads to share the words-by-topics counts during a sweep.

use std::sync::Mutex;

use doxa_base::random::{self, Stream};
use rayon::prelude::*;

use super::counts::Counts;
use super::grid::Shard;
use super::{Cell, Chain, Model, dense, sparse};
use crate::Error;
use crate::lanes::Table;

const UNPOISONED: &str = "a panic ends the sweep";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    /// The cells of a diagonal share no document and no word, so they run together and only the
    /// topics' totals are stale (Yan, Xu & Qi 2009).
    Blocks,
    /// Each shard draws against its own copy of the counts, and the changes are summed after the
    /// sweep (Newman et al. 2009).
    Merge,
    /// Each shard locks whichever word range is free. Nothing waits for a diagonal to end, and
    /// the result depends on timing (after Smola & Narayanamurthy 2010).
    Shared,
}

impl Chain {
    pub(super) fn sweep_once(&mut self, model: &Model<'_>) -> Result<(), Error> {
        let (seed, sweep) = (self.config.seed, self.sweeps);
        let stream = |shard, range| random::stream(seed, &[sweep, shard as u64, range as u64]);
        match self.config.schedule {
            Schedule::Blocks => self.by_diagonals(model, stream),
            Schedule::Merge => self.on_copies(model, stream),
            Schedule::Shared => self.under_locks(model, stream),
        }?;
        self.ranges.par_iter_mut().for_each(Counts::tidy);
        Ok(())
    }

    fn by_diagonals(&mut self, model: &Model<'_>, stream: impl Streams) -> Result<(), Error> {
        let side = self.shards.len();
        let mut ranges: Vec<_> = self.ranges.iter_mut().collect();
        let totals = Mutex::new(&mut self.totals[..]);
        for diagonal in 0..side {
            let stale = totals.lock().expect(UNPOISONED).to_vec();
            let cells = self.shards.par_iter_mut().zip(&mut ranges).enumerate();
            cells
                .with_max_len(1)
                .try_for_each(|(index, (shard, words))| {
                    let range = (index + diagonal) % side;
                    shard.redraw(range, words, &stale, &totals, model, stream(index, range))
                })?;
            ranges.rotate_left(1);
        }
        Ok(())
    }

    fn on_copies(&mut self, model: &Model<'_>, stream: impl Streams) -> Result<(), Error> {
        let (words, stale) = (&self.ranges[0], self.totals.clone());
        let totals = Mutex::new(&mut self.totals[..]);
        // The shards of one thread reuse a copy: mapping new memory costs more than sampling.
        let spare = Mutex::new(Vec::new());
        let redraw = |(index, shard): (usize, &mut Shard)| {
            let before = Vec::from_iter(shard.cells[0].iter().map(|token| token.topic));
            let used = spare.lock().expect(UNPOISONED).pop();
            let mut own = words.copy(used)?;
            shard.redraw(0, &mut own, &stale, &totals, model, stream(index, 0))?;
            spare.lock().expect(UNPOISONED).push(own);
            Ok(before)
        };
        let before = self.shards.par_iter_mut().enumerate().map(redraw);
        let before: Vec<_> = before.collect::<Result<_, Error>>()?;
        for (shard, before) in self.shards.iter().zip(before) {
            for (token, before) in shard.cells[0].iter().zip(before) {
                self.ranges[0].add(token.word, before, -1);
                self.ranges[0].add(token.word, token.topic, 1);
            }
        }
        Ok(())
    }

    fn under_locks(&mut self, model: &Model<'_>, stream: impl Streams) -> Result<(), Error> {
        let side = self.shards.len();
        let ranges: Vec<_> = self.ranges.iter_mut().map(Mutex::new).collect();
        let totals = Mutex::new(&mut self.totals[..]);
        let shards = self.shards.par_iter_mut().enumerate().with_max_len(1);
        shards.try_for_each(|(index, shard)| {
            let mut pending: Vec<usize> = (index..side).chain(0..index).collect();
            while let Some(&next) = pending.first() {
                let try_lock = |&range: &usize| Some((range, ranges[range].try_lock().ok()?));
                let wait = || (next, ranges[next].lock().expect(UNPOISONED));
                let (range, mut words) = pending.iter().find_map(try_lock).unwrap_or_else(wait);
                pending.retain(|&other| other != range);
                let stale = totals.lock().expect(UNPOISONED).to_vec();
                shard.redraw(
                    range,
                    &mut words,
                    &stale,
                    &totals,
                    model,
                    stream(index, range),
                )?;
            }
            Ok(())
        })
    }
}

/// Gives the random stream of a shard and a word range.
trait Streams: Fn(usize, usize) -> Stream + Sync {}
impl<F: Fn(usize, usize) -> Stream + Sync> Streams for F {}

impl Shard {
    /// Redraws one cell, starting from `stale` totals, and adds what changed to `totals`.
    fn redraw(
        &mut self,
        range: usize,
        words: &mut Counts,
        stale: &[i32],
        totals: &Mutex<&mut [i32]>,
        model: &Model<'_>,
        stream: Stream,
    ) -> Result<(), Error> {
        let mut own = Table::row(stale, stale.len())?;
        let cell = Cell {
            tokens: &mut self.cells[range],
            totals: &mut own,
            stream,
        };
        match (&mut self.documents, words) {
            (Counts::Lists(documents), Counts::Lists(words)) => {
                sparse::redraw(documents, words, cell, model)
            }
            (
                Counts::Rows {
                    cells: documents, ..
                },
                Counts::Rows { cells: words, .. },
            ) => match &self.labels {
                Some(labels) => labels.redraw(documents, words, cell, model),
                None => dense::redraw(documents, words, cell, model),
            },
            _ => unreachable!("a chain keeps all its counts in one form"),
        }?;
        // The counts are integers, so the order in which threads arrive cannot change the sums.
        let mut totals = totals.lock().expect(UNPOISONED);
        for ((total, before), after) in totals.iter_mut().zip(stale).zip(own.iter()) {
            *total += after - before;
        }
        Ok(())
    }
}
