//! The local search: sweep the points, and move each to the cluster where it gains most.
//!
//! Threads price a batch of points against composites that stand still. One thread then confirms
//! each promising move against the current composites and makes it, so the criterion never falls.
//! Batches depend on the data alone, so the thread count cannot change the result.
//!
//! Most points settle early. One that is well inside its cluster rests until enough others have
//! moved to put it in doubt. That is only a guess, so each round begins with every point.

use doxa_base::Control;
use doxa_base::random::Stream;
use fearless_simd::{Simd, dispatch};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::partition::{Move, Partition};
use crate::points::Points;
use crate::{Error, UNASSIGNED, seeding};

/// A batch is at most this share of the points placed, so that its prices stay nearly current.
const BATCHES: usize = 16;
const LARGEST_BATCH: usize = 1024;
const POINTS_PER_TASK: usize = 64;
/// Once one point in this many has moved, a point of average margin is in doubt.
const WEAR: f64 = 12.0;
/// So few points are cheap to sweep, and too few for their mean margin to say much.
const SMALL: usize = 100;

/// How far a search goes. Shares are of all its points.
#[derive(Clone, Copy)]
pub struct Stop {
    /// A round ends once a sweep moves no more than this share.
    pub round: f64,
    /// The last round is one whose full sweep moves no more than this share.
    pub search: f64,
    /// In any case, the search ends after the work of this many full sweeps.
    pub max_iter: usize,
}

/// When a point was last priced, on a clock that counts moves, and how far it was from moving.
#[derive(Clone, Copy, Default)]
struct Visit {
    time: usize,
    margin: f64,
}

pub struct Search<'a> {
    points: &'a Points<'a>,
    control: &'a Control,
    partition: Partition,
    /// The rows being clustered, in the order of a sweep. `labels` and `visits` run beside it.
    pub rows: Vec<u32>,
    pub labels: Vec<u32>,
    visits: Vec<Visit>,
    placed: usize,
    moves: usize,
    pub visited: usize,
    only_strays: bool,
}

impl<'a> Search<'a> {
    /// Clusters of one seed each, which the first sweep grows.
    pub fn seeded(
        points: &'a Points<'a>,
        rows: &[u32],
        clusters: usize,
        mut rng: Stream,
        control: &'a Control,
    ) -> Result<Self, Error> {
        let mut rows = rows.to_vec();
        rows.shuffle(&mut rng);
        let mut labels = vec![UNASSIGNED; rows.len()];
        for (label, place) in
            (0..).zip(seeding::choose(points, &rows, clusters, &mut rng, control)?)
        {
            labels[place] = label;
        }
        Self::new(points, rows, labels, clusters, control)
    }

    /// Starts from given labels, among which every cluster must occur.
    pub fn new(
        points: &'a Points<'a>,
        rows: Vec<u32>,
        labels: Vec<u32>,
        clusters: usize,
        control: &'a Control,
    ) -> Result<Self, Error> {
        let members = rows
            .iter()
            .zip(&labels)
            .filter(|(_, label)| **label != UNASSIGNED);
        let mut partition = Partition::empty(points.metric, clusters, points.n_columns)?;
        partition.fill(
            members
                .clone()
                .map(|(&row, &label)| (points.get(row), label)),
        );
        Ok(Self {
            points,
            control,
            partition,
            placed: members.count(),
            visits: vec![Visit::default(); rows.len()],
            rows,
            labels,
            moves: 0,
            visited: 0,
            only_strays: false,
        })
    }

    pub fn worths(&self) -> &[f64] {
        self.partition.worths()
    }

    pub fn criterion(&self) -> f64 {
        self.worths().iter().sum()
    }

    /// Searches in rounds: a sweep of every point, then sweeps of those in doubt.
    pub fn run(&mut self, stop: Stop) -> Result<(), Error> {
        let everyone: Vec<usize> = (0..self.rows.len()).collect();
        let budget = stop.max_iter.saturating_mul(everyone.len());
        while self.visited < budget {
            let moved = self.sweep(&everyone)?;
            while moved > 0.0 && self.visited < budget && self.sweep(&self.in_doubt())? > stop.round
            {
            }
            if moved <= stop.search {
                break;
            }
            self.partition.remeasure();
        }
        Ok(())
    }

    /// Goes on until every point is nearest to its own centre, which is Lloyd's stopping rule.
    /// That comes far sooner than the end of all gains.
    pub fn gather_strays(&mut self, max_iter: usize) -> Result<(), Error> {
        self.only_strays = true;
        self.run(Stop {
            round: 0.0,
            search: 0.0,
            max_iter,
        })
    }

    /// The points whose margin the moves since their last visit may have worn away.
    fn in_doubt(&self) -> Vec<usize> {
        let count = self.visits.len();
        let mean_margin = self.visits.iter().map(|visit| visit.margin).sum::<f64>() / count as f64;
        let wear = WEAR * mean_margin / count as f64;
        let is_safe = |visit: &Visit| visit.margin > wear * (self.moves - visit.time) as f64;
        (0..count)
            .filter(|&place| count < SMALL || !is_safe(&self.visits[place]))
            .collect()
    }

    /// Visits the points at these places, and returns the share of all points that moved.
    fn sweep(&mut self, mut places: &[usize]) -> Result<f64, Error> {
        let before = self.moves;
        self.visited += places.len();
        let mut offers = Vec::new();
        while !places.is_empty() {
            let size = (self.placed / BATCHES).clamp(1, LARGEST_BATCH);
            let batch;
            (batch, places) = places.split_at(size.min(places.len()));
            offers.resize(batch.len(), Move::default());
            let tasks = offers.par_chunks_mut(POINTS_PER_TASK);
            tasks
                .zip(batch.par_chunks(POINTS_PER_TASK))
                .try_for_each(|(offers, places)| {
                    dispatch!(self.control.simd(), simd => self.price(simd, places, offers));
                    self.control.check()
                })?;
            self.settle(batch, &offers);
        }
        Ok((self.moves - before) as f64 / self.rows.len() as f64)
    }

    #[inline(always)]
    fn price(&self, simd: impl Simd, places: &[usize], offers: &mut [Move]) {
        let mut scratch = self.partition.scratch();
        for &place in places {
            self.points.prefetch(self.rows[place]);
        }
        for (&place, offer) in places.iter().zip(offers) {
            let point = self.points.get(self.rows[place]);
            *offer = self.partition.best_move(
                simd,
                &point,
                self.labels[place],
                self.only_strays,
                &mut scratch,
            );
        }
    }

    fn settle(&mut self, places: &[usize], offers: &[Move]) {
        let time = self.moves;
        for (&place, offer) in places.iter().zip(offers) {
            let from = self.labels[place];
            let is_new = from == UNASSIGNED;
            let margin = if is_new { 0.0 } else { offer.gain.abs() };
            self.visits[place] = Visit { time, margin };
            if (is_new || offer.is_tempting)
                && self
                    .partition
                    .try_move(&self.points.get(self.rows[place]), from, offer.to)
            {
                self.labels[place] = offer.to;
                self.placed += usize::from(is_new);
                self.moves += 1;
            }
        }
    }
}

/// The best of several searches, run side by side. The earliest wins a tie.
pub fn best_of<'a>(
    n_init: usize,
    search: impl Fn(u64) -> Result<Search<'a>, Error> + Sync,
) -> Result<Search<'a>, Error> {
    let better =
        |a: Search<'a>, b: Search<'a>| Ok(if b.criterion() > a.criterion() { b } else { a });
    let searches = (0..n_init)
        .into_par_iter()
        .map(|start| search(start as u64));
    searches
        .try_reduce_with(better)
        .unwrap_or(Err(Error::Zero("n_init")))
}
