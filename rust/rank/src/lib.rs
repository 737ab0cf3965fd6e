//! PolarityRank (Cruz et al. 2012): polarity spreads from seeds, and flips across negative edges.
//!
//! The sum and the difference of a node's two scores obey two independent systems with one
//! sparsity pattern, so a pass reads each edge once and serves both. Power iteration, with leaps,
//! solves any graph. On a symmetric one, conjugate gradients do most of the work, and power
//! iteration only confirms the result.
//!
//! A pass costs O(edges). Every sum runs in a fixed order, so threads cannot change a score.

mod graph;
mod leap;
mod pages;
mod pair;
mod solve;
pub mod strongest;
mod tiles;

use doxa_base::{Control, Csr, check_length};

use graph::Graph;
use pair::Pair;

#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// Share of a score that comes from neighbours rather than from the seeds.
    pub damping: f64,
    /// Bound on the L1 error of the scores, as a share of the seeds' total.
    pub tolerance: f64,
    /// Most passes over the edges.
    pub max_passes: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("damping must be at least 0 and below 1, got {0}")]
    Damping(f64),
    #[error("the adjacency matrix must be square, got {rows} rows and {columns} columns")]
    NotSquare { rows: usize, columns: usize },
    #[error("the edges of node {node} must weigh from 1e-250 to 1e250 together, got {total:e}")]
    Weights { node: usize, total: f64 },
    #[error(transparent)]
    Base(#[from] doxa_base::Error),
}

#[derive(Debug, PartialEq)]
pub struct Ranks {
    pub positive: Vec<f64>,
    pub negative: Vec<f64>,
    /// Whether a path leads from a seed to the node.
    pub reached: Vec<bool>,
    pub passes: usize,
    pub converged: bool,
}

/// Ranks the nodes of a graph whose row `j` holds the edges that leave `j`.
/// `positive` and `negative` hold each node's weight as a seed.
pub fn rank(
    adjacency: Csr<'_, f64>,
    positive: &[f64],
    negative: &[f64],
    config: Config,
    control: &Control,
) -> Result<Ranks, Error> {
    if !(0.0..1.0).contains(&config.damping) {
        return Err(Error::Damping(config.damping));
    }
    check_length("the positive seeds", positive.len(), adjacency.n_rows())?;
    check_length("the negative seeds", negative.len(), adjacency.n_rows())?;
    let graph = Graph::new(adjacency, control)?;
    let poles = positive.iter().zip(negative);
    let seeds: Vec<Pair> = poles.map(|(&p, &n)| Pair::of_poles(p, n)).collect();

    let mut solver = solve::Solver::new(&graph, &seeds, config, control);
    let (mut scores, converged) = solver.solve()?;
    let reached = solver.extend_to_remote_nodes(&mut scores)?;
    let (positive, negative) = scores.iter().map(|score| score.poles()).unzip();
    Ok(Ranks {
        positive,
        negative,
        reached,
        passes: solver.passes,
        converged,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIG: Config = Config {
        damping: 0.85,
        tolerance: 1e-10,
        max_passes: 1000,
    };

    fn rank_pair(weights: &[f64], control: &Control) -> Result<Ranks, Error> {
        let adjacency = Csr::new(&[0, 1, 2], &[1, 0], weights, 2).unwrap();
        rank(adjacency, &[2.0, 0.0], &[0.0, 2.0], CONFIG, control)
    }

    #[test]
    fn both_solvers_find_the_closed_form() {
        // Scaling a node's edges changes no score, but it does break the symmetry.
        let [symmetric, directed] = [[1.0, 1.0], [1.0, 3.0]]
            .map(|weights| rank_pair(&weights, &Control::default()).unwrap());
        for ranks in [&symmetric, &directed] {
            assert!((ranks.positive[0] - 2.0 / 1.85).abs() < 1e-9);
            assert!((ranks.negative[0] - 1.7 / 1.85).abs() < 1e-9);
        }
        assert!(symmetric.passes < 5 && directed.passes > 5);
    }

    #[test]
    fn unusable_weights_are_refused() {
        for weight in [f64::NAN, f64::INFINITY, 1e-320] {
            let refused = rank_pair(&[1.0, weight], &Control::default());
            assert!(matches!(refused, Err(Error::Weights { node: 1, .. })));
        }
    }

    #[test]
    fn a_cancelled_run_stops() {
        let control = Control::default();
        control.cancel();
        let cancelled = Error::Base(doxa_base::Error::Cancelled);
        assert_eq!(rank_pair(&[1.0, 1.0], &control), Err(cancelled));
    }
}
