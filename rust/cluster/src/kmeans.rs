//! k-means: the best of several local searches. A sweep costs O(entries × clusters).

use doxa_base::{Control, random};

use crate::Error;
use crate::points::{Matrix, Metric, Points};
use crate::search::{Search, best_of};

#[derive(Clone, Copy, Debug)]
pub struct KMeansConfig {
    pub clusters: usize,
    pub metric: Metric,
    /// Searches from different seeds, of which the best is kept.
    pub starts: usize,
    /// A search stops after the work of this many sweeps over every point.
    pub max_sweeps: usize,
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
    control.plan(config.starts);
    let best = best_of(config.starts, |start| {
        let rng = random::stream(config.seed, &[start]);
        let mut search = Search::seeded(&points, &rows, config.clusters, rng, control)?;
        search.run(config.max_sweeps, 0.0)?;
        control.advance(1)?;
        Ok(search)
    })?;
    Clustering::of(&points, &best)
}
