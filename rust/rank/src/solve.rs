//! Solves x = (1 - d) e + d A W⁻¹ x, where W holds the nodes' total weights.

use std::collections::VecDeque;

use doxa_base::{Control, Error};
use rayon::prelude::*;

use crate::Config;
use crate::graph::Graph;
use crate::leap::{Leaps, Move};
use crate::pages::zeros;
use crate::pair::Pair;

/// Scores below this share of the tolerance are mostly solver error.
const NOISE: f64 = 0.01;
const NO_STRETCH: Pair = Pair([1.0; 2]);

pub struct Solver<'a> {
    graph: &'a Graph<'a>,
    seeds: &'a [Pair],
    config: Config,
    control: &'a Control,
    /// The L1 error that the tolerance allows.
    allowed_error: f64,
    pub passes: usize,
}

impl<'a> Solver<'a> {
    pub fn new(graph: &'a Graph, seeds: &'a [Pair], config: Config, control: &'a Control) -> Self {
        Self {
            graph,
            seeds,
            config,
            control,
            allowed_error: config.tolerance * seeds.iter().map(|seed| seed.total()).sum::<f64>(),
            passes: 0,
        }
    }

    /// The scores, and whether they met the tolerance.
    pub fn solve(&mut self) -> Result<(Vec<Pair>, bool), Error> {
        let mut scores = self.seeds.to_vec();
        if self.graph.symmetric && !self.conjugate_gradients(&mut scores)? {
            // Weights of wildly different sizes can defeat them, but never power iteration.
            scores.copy_from_slice(self.seeds);
        }
        let converged = self.power_iteration(&mut scores)?;
        Ok((scores, converged))
    }

    /// Whether scores that a pass moved by `change` are within the tolerance.
    fn is_close(&self, change: f64) -> bool {
        change * self.config.damping <= self.allowed_error * (1.0 - self.config.damping)
    }

    fn power_iteration(&mut self, scores: &mut [Pair]) -> Result<bool, Error> {
        let (graph, damping) = (self.graph, self.config.damping);
        let mut shares = self.shares_of(scores);
        let mut next_shares = zeros(scores.len());
        let (mut leaps, mut stretch) = (<[Leaps; 2]>::default(), NO_STRETCH);
        while self.passes < self.config.max_passes {
            let blocks = self.by_blocks(scores, &mut next_shares, |first, scores, next| {
                graph.gather(&shares, first, next);
                let (mut change, mut sum, mut size) = (0.0, Pair::default(), Pair::default());
                for ((score, next), node) in scores.iter_mut().zip(next).zip(first..) {
                    let moved = self.seeds[node] * (1.0 - damping) + *next * damping - *score;
                    (change, sum, size) = (change + moved.norm(), sum + moved, size + moved.abs());
                    *score = *score + moved * stretch;
                    *next = *score * graph.totals[node].recip();
                }
                (change, sum, size)
            })?;
            self.passes += 1;
            // The bound on the error holds only for a plain pass.
            if stretch == NO_STRETCH && self.is_close(blocks.iter().map(|block| block.0).sum()) {
                return Ok(true);
            }
            stretch = Pair([0, 1].map(|system| {
                let moved = Move {
                    sum: blocks.iter().map(|block| block.1.0[system]).sum(),
                    size: blocks.iter().map(|block| block.2.0[system]).sum(),
                };
                leaps[system].stretch_after(moved, damping)
            }));
            std::mem::swap(&mut shares, &mut next_shares);
        }
        Ok(false)
    }

    /// With y = W⁻¹ x the system is (W - d A) y = (1 - d) e, which is positive definite for a
    /// symmetric A. W is the preconditioner. Takes at most half of the passes.
    fn conjugate_gradients(&mut self, scores: &mut [Pair]) -> Result<bool, Error> {
        let (graph, damping, totals) = (self.graph, self.config.damping, &self.graph.totals);
        let mut residuals = self.first_residuals();
        let mut directions = self.shares_of(&residuals);
        let mut images = zeros(scores.len());
        let mut energy: Pair = residuals
            .iter()
            .zip(&directions)
            .map(|(&r, &z)| r * z)
            .sum();

        while self.passes < self.config.max_passes / 2 {
            let curvatures = self.by_blocks(&mut images, &mut residuals, |first, images, _| {
                graph.gather(&directions, first, images);
                let mut curvature = Pair::default();
                for (image, node) in images.iter_mut().zip(first..) {
                    *image = directions[node] * totals[node] - *image * damping;
                    curvature = curvature + *image * directions[node];
                }
                curvature
            })?;
            self.passes += 1;
            let step = energy.over(curvatures.into_iter().sum());

            let sizes = self.by_blocks(scores, &mut residuals, |first, scores, residuals| {
                let (mut energy, mut norm) = (Pair::default(), 0.0);
                for ((score, residual), node) in scores.iter_mut().zip(residuals).zip(first..) {
                    *score = *score + step * directions[node] * totals[node];
                    *residual = *residual - step * images[node];
                    energy = energy + *residual * (*residual * totals[node].recip());
                    norm += residual.norm();
                }
                (energy, norm)
            })?;
            // The residual is what a pass of power iteration would add, so that pass comes free.
            if self.is_close(damping * sizes.iter().map(|size| size.1).sum::<f64>()) {
                for (score, &residual) in scores.iter_mut().zip(&residuals) {
                    *score = *score + residual;
                }
                return Ok(true);
            }

            let next_energy: Pair = sizes.iter().map(|size| size.0).sum();
            let inertia = next_energy.over(energy);
            energy = next_energy;
            self.by_blocks(
                &mut directions,
                &mut residuals,
                |first, directions, residuals| {
                    for ((direction, residual), node) in
                        directions.iter_mut().zip(residuals).zip(first..)
                    {
                        *direction = *residual * totals[node].recip() + inertia * *direction;
                    }
                },
            )?;
        }
        Ok(false)
    }

    /// The residuals of x = e, which touch only the seeds' edges. That start has the right total
    /// in every component, which removes the slowest mode from the error.
    fn first_residuals(&self) -> Vec<Pair> {
        let mut residuals = zeros::<Pair>(self.seeds.len());
        for (node, &seed) in self.seeds.iter().enumerate() {
            if seed.total() > 0.0 {
                let passed = seed * self.config.damping;
                residuals[node] = residuals[node] - passed;
                let share = passed * self.graph.totals[node].recip();
                let (targets, weights) = self.graph.outgoing.row(node);
                for (&target, &weight) in targets.iter().zip(weights) {
                    residuals[target as usize] = residuals[target as usize] + share.across(weight);
                }
            }
        }
        residuals
    }

    /// Scores the nodes that lie too far from the seeds for the solver to have told, breadth
    /// first, from their nearer neighbours. Returns which nodes a seed reaches.
    pub fn extend_to_remote_nodes(&self, scores: &mut [Pair]) -> Result<Vec<bool>, Error> {
        let (graph, damping) = (self.graph, self.config.damping);
        let floor = NOISE * self.config.tolerance;
        let known = |(score, seed): (&Pair, &Pair)| score.total() > floor || seed.total() > 0.0;
        let mut settled: Vec<bool> = scores.iter().zip(self.seeds).map(known).collect();
        let mut reached = settled.clone();
        let mut queue = VecDeque::new();
        for (node, score) in scores.iter_mut().enumerate() {
            if settled[node] {
                queue.push_back(node);
            } else {
                *score = Pair::default();
            }
        }
        if queue.len() == scores.len() {
            return Ok(reached);
        }
        while let Some(node) = queue.pop_front() {
            self.control.check()?;
            settled[node] = true;
            for (target, weight) in links(graph.outgoing.row(node)) {
                if !settled[target] {
                    let flow = scores[node].across(weight / graph.totals[node]);
                    scores[target] = scores[target] + flow * damping;
                    if !std::mem::replace(&mut reached[target], true) {
                        queue.push_back(target);
                    }
                }
            }
        }
        Ok(reached)
    }

    /// Each value per unit of its node's weight.
    fn shares_of(&self, values: &[Pair]) -> Vec<Pair> {
        let nodes = values.par_iter().zip(&self.graph.totals);
        let mut shares = zeros(values.len());
        nodes
            .map(|(&value, total)| value * total.recip())
            .collect_into_vec(&mut shares);
        shares
    }

    /// Runs `work` on each block of two vectors, given its first node. Results keep their order.
    fn by_blocks<T: Send>(
        &self,
        left: &mut [Pair],
        right: &mut [Pair],
        work: impl Fn(usize, &mut [Pair], &mut [Pair]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let size = self.graph.block();
        let blocks = left.par_chunks_mut(size).zip(right.par_chunks_mut(size));
        blocks
            .enumerate()
            .map(|(block, (left, right))| {
                self.control.check()?;
                Ok(work(block * size, left, right))
            })
            .collect()
    }
}

/// A row's neighbours and weights, without its stored zeros.
fn links<'a>((nodes, weights): (&'a [u32], &'a [f64])) -> impl Iterator<Item = (usize, f64)> + 'a {
    let edges = nodes.iter().zip(weights);
    edges.filter_map(|(&node, &weight)| (weight != 0.0).then_some((node as usize, weight)))
}
