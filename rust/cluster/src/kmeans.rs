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
    pub n_clusters: usize,
    pub metric: Metric,
    pub init: Init,
    /// Searches from different seeds, of which the best is kept.
    pub n_init: usize,
    /// A search stops after the work of this many sweeps over every point.
    pub max_iter: usize,
    /// It also stops once a sweep over every point moves no more than this share of them.
    pub tol: f64,
    pub seed: u64,
}

#[derive(Debug, PartialEq)]
pub struct Clustering {
    pub labels: Vec<u32>,
    /// The sum of each cluster, one to a row. Under cosine, rows count as unit vectors.
    pub sums: Vec<f64>,
    /// The work of the last search, in sweeps over every point.
    pub n_iter: usize,
}

impl Clustering {
    pub(crate) fn of(points: &Points, search: &Search) -> Result<Self, Error> {
        let labels = points.label_rows(&search.rows, &search.labels);
        Ok(Self {
            sums: points.sums(&labels, search.worths().len())?,
            labels,
            n_iter: search.visited.div_ceil(search.rows.len()),
        })
    }
}

pub fn kmeans(
    matrix: Matrix,
    config: &KMeansConfig,
    control: &Control,
) -> Result<Clustering, Error> {
    if config.n_clusters == 0 {
        return Err(Error::Zero("n_clusters"));
    }
    if config.max_iter == 0 {
        return Err(Error::Zero("max_iter"));
    }
    let points = Points::new(matrix, config.metric)?;
    let rows = points.usable();
    // Too many clusters is an error that counts the distinct points, which bisection does sooner.
    let bisects = config.init == Init::Bisection || config.n_clusters > rows.len();
    // Finding the start and searching from it take about as long as each other.
    let splits = if bisects { config.n_clusters - 1 } else { 0 };
    control.plan(config.n_init.saturating_mul(splits + config.n_clusters));
    let mut best = best_of(config.n_init, |start| {
        let mut rng = random::stream(config.seed, &[start]);
        let mut search = if bisects {
            let bisection = BisectionConfig {
                n_clusters: Some(config.n_clusters),
                beta: None,
                split: SplitRule::Gain,
                n_init: 1,
                refine: true,
                seed: rng.next_u64(),
            };
            divide(&points, &bisection, control)?.0
        } else {
            Search::seeded(&points, &rows, config.n_clusters, rng, control)?
        };
        search.run(Stop {
            round: 0.0,
            search: config.tol,
            max_iter: config.max_iter,
        })?;
        control.advance(config.n_clusters)?;
        Ok(search)
    })?;
    best.gather_strays(config.max_iter)?;
    Clustering::of(&points, &best)
}
