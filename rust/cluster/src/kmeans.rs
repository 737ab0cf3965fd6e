//! k-means: the best of several local searches. A sweep costs O(entries × clusters).

use doxa_base::{Control, random};
use rand::Rng;

use crate::Error;
use crate::bisection::{BisectionConfig, SplitRule, divide};
use crate::points::{Matrix, Metric, Points};
use crate::search::{Search, Stop, best_of};

/// Where a search starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Init {
    /// Clusters grown around k-means++ seeds.
    PlusPlus,
    /// The leaves of a repeated bisection.
    Bisection,
}

#[derive(Clone, Copy, Debug)]
pub struct KMeansConfig {
    pub clusters: usize,
    pub metric: Metric,
    pub init: Init,
    /// Searches from different seeds, of which the best is kept.
    pub starts: usize,
    /// A search stops after the work of this many sweeps over every point.
    pub max_sweeps: usize,
    /// It also stops once a sweep over every point moves no more than this share of them.
    pub tolerance: f64,
    pub seed: u64,
}

#[derive(Debug, PartialEq)]
pub struct Clustering {
    pub labels: Vec<u32>,
    /// The sum of each cluster, one to a row. Under cosine, rows count as unit vectors.
    pub sums: Vec<f64>,
    /// The work of the last search, in sweeps over every point.
    pub sweeps: usize,
}

impl Clustering {
    pub(crate) fn of(points: &Points, search: &Search) -> Result<Self, Error> {
        let labels = points.label_rows(&search.rows, &search.labels);
        Ok(Self {
            sums: points.sums(&labels, search.worths().len())?,
            labels,
            sweeps: search.visited.div_ceil(search.rows.len()),
        })
    }
}

pub fn kmeans(
    matrix: Matrix,
    config: &KMeansConfig,
    control: &Control,
) -> Result<Clustering, Error> {
    if config.clusters == 0 {
        return Err(Error::Zero("n_clusters"));
    }
    if config.max_sweeps == 0 {
        return Err(Error::Zero("max_iter"));
    }
    let points = Points::new(matrix, config.metric)?;
    let rows = points.usable();
    // Too many clusters is an error that counts the distinct points, which bisection does sooner.
    let bisects = config.init == Init::Bisection || config.clusters > rows.len();
    // Finding the start and searching from it take about as long as each other.
    let splits = if bisects { config.clusters - 1 } else { 0 };
    control.plan(config.starts.saturating_mul(splits + config.clusters));
    let mut best = best_of(config.starts, |start| {
        let mut rng = random::stream(config.seed, &[start]);
        let mut search = if bisects {
            let bisection = BisectionConfig {
                clusters: Some(config.clusters),
                min_gain: None,
                rule: SplitRule::Gain,
                starts: 1,
                refine: true,
                seed: rng.next_u64(),
            };
            divide(&points, &bisection, control)?.0
        } else {
            Search::seeded(&points, &rows, config.clusters, rng, control)?
        };
        search.run(Stop {
            round: 0.0,
            search: config.tolerance,
            max_sweeps: config.max_sweeps,
        })?;
        control.advance(config.clusters)?;
        Ok(search)
    })?;
    best.gather_strays(config.max_sweeps)?;
    Clustering::of(&points, &best)
}
