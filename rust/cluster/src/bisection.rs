//! Repeated bisection (Steinbach et al. 2000; Zhao and Karypis 2004): split a leaf in two by the
//! local search under cosine, and repeat. A level of the tree costs O(entries) a sweep.

use doxa_base::{Control, random};
use rayon::prelude::*;

use crate::Error;
use crate::kmeans::Clustering;
use crate::points::{Matrix, Metric, Points};
use crate::search::{Search, Stop, best_of};

const EXACT: Stop = Stop {
    round: 0.0,
    search: 0.0,
    max_iter: 30,
};
/// Further rounds would double the time, and move about one point in a thousand.
const ONE_ROUND: Stop = Stop {
    search: 1.0,
    ..EXACT
};
/// For a split whose points will have another chance to move.
const ROUGH: Stop = Stop {
    round: 0.01,
    ..ONE_ROUND
};

/// Which leaf is split next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SplitRule {
    /// The one whose split raises the criterion most.
    Gain,
    /// The one with the most points.
    Size,
    /// The one whose points are least like their centre.
    Similarity,
}

#[derive(Clone, Copy, Debug)]
pub struct BisectionConfig {
    /// Splitting stops at this many leaves. Without `beta`, falling short is an error.
    pub n_clusters: Option<usize>,
    /// A leaf whose split gains less than this is final.
    pub beta: Option<f64>,
    pub split: SplitRule,
    /// Tries at each split, of which the best is kept.
    pub n_init: usize,
    /// Whether points may move between any two leaves once the tree is built.
    pub refine: bool,
    pub seed: u64,
}

/// Split `i` takes cluster `i + 1` out of `parent`, which keeps its label for what remains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub parent: u32,
    pub gain: f64,
}

#[derive(Debug, PartialEq)]
pub struct Tree {
    pub clustering: Clustering,
    pub splits: Vec<Split>,
}

struct Leaf {
    rows: Vec<u32>,
    /// The length of the composite vector.
    worth: f64,
    prospect: Prospect,
}

enum Prospect {
    Untried,
    Final,
    Splits { gain: f64, halves: Box<[Leaf; 2]> },
}

impl Leaf {
    /// The leaf with the highest priority is dealt with next.
    fn priority(&self, rule: SplitRule) -> Option<f64> {
        let size = self.rows.len() as f64;
        match (rule, &self.prospect) {
            (_, Prospect::Final) => None,
            (SplitRule::Gain, Prospect::Untried) => Some(f64::INFINITY),
            (SplitRule::Gain, Prospect::Splits { gain, .. }) => Some(*gain),
            (SplitRule::Size, _) => Some(size),
            (SplitRule::Similarity, _) => Some(-self.worth / size),
        }
    }

    fn try_split(
        &mut self,
        points: &Points,
        config: &BisectionConfig,
        control: &Control,
    ) -> Result<(), Error> {
        // No other node of the tree has both this first row and this size.
        let name = [self.rows[0].into(), self.rows.len() as u64];
        let best = best_of(config.n_init, |start| {
            let rng = random::stream(config.seed, &[name[0], name[1], start]);
            let mut search = Search::seeded(points, &self.rows, 2, rng, control)?;
            search.run(if config.refine { ROUGH } else { EXACT })?;
            Ok(search)
        });
        self.prospect = match best {
            Err(Error::TooFewPoints { .. }) => Prospect::Final,
            Err(error) => return Err(error),
            Ok(search) => match (search.criterion() - self.worth).max(0.0) {
                gain if config.beta.is_some_and(|least| gain < least) => Prospect::Final,
                gain => Prospect::Splits {
                    gain,
                    halves: Box::new([0, 1].map(|label| Self::of(&search, label))),
                },
            },
        };
        Ok(())
    }

    fn of(search: &Search, cluster: u32) -> Self {
        let members = search.rows.iter().zip(&search.labels);
        Self {
            rows: members
                .filter_map(|(&row, &label)| (label == cluster).then_some(row))
                .collect(),
            worth: search.worths()[cluster as usize],
            prospect: Prospect::Untried,
        }
    }
}

pub fn bisect(matrix: Matrix, config: &BisectionConfig, control: &Control) -> Result<Tree, Error> {
    if config.n_clusters == Some(0) {
        return Err(Error::Zero("n_clusters"));
    }
    let points = Points::new(matrix, Metric::Cosine)?;
    control.plan(config.n_clusters.unwrap_or(0));
    let (mut search, splits) = divide(&points, config, control)?;
    if config.refine {
        search.run(ONE_ROUND)?;
    }
    let clustering = Clustering::of(&points, &search)?;
    Ok(Tree { clustering, splits })
}

/// The leaves as the start of a search, and the splits that made them, each a step of progress.
pub(crate) fn divide<'a>(
    points: &'a Points,
    config: &BisectionConfig,
    control: &'a Control,
) -> Result<(Search<'a>, Vec<Split>), Error> {
    let (leaves, splits) = grow(points, config, control)?;
    let required = config.n_clusters.filter(|_| config.beta.is_none());
    if leaves.len() < required.unwrap_or(1) {
        return Err(Error::TooFewPoints {
            clusters: config.n_clusters.unwrap_or(1),
            distinct: leaves.len(),
        });
    }
    let members = (0..)
        .zip(&leaves)
        .flat_map(|(label, leaf)| leaf.rows.iter().map(move |&row| (row, label)));
    let (rows, labels) = members.unzip();
    Ok((
        Search::new(points, rows, labels, leaves.len(), control)?,
        splits,
    ))
}

fn grow(
    points: &Points,
    config: &BisectionConfig,
    control: &Control,
) -> Result<(Vec<Leaf>, Vec<Split>), Error> {
    let rows = points.usable();
    let (mut leaves, mut splits) = (Vec::new(), Vec::new());
    if !rows.is_empty() {
        let labels = vec![0; rows.len()];
        leaves.push(Leaf::of(&Search::new(points, rows, labels, 1, control)?, 0));
    }
    while config.n_clusters.is_none_or(|wanted| leaves.len() < wanted)
        && let Some((parent, priority)) = most_urgent(&leaves, config.split)
    {
        if let Prospect::Untried = leaves[parent].prospect {
            let tied = leaves.par_iter_mut().filter(|leaf| {
                matches!(leaf.prospect, Prospect::Untried)
                    && leaf.priority(config.split) == Some(priority)
            });
            tied.try_for_each(|leaf| leaf.try_split(points, config, control))?;
        } else if let Prospect::Splits { gain, halves } =
            std::mem::replace(&mut leaves[parent].prospect, Prospect::Final)
        {
            let [kept, taken] = *halves;
            leaves[parent] = kept;
            leaves.push(taken);
            let parent = parent as u32;
            splits.push(Split { parent, gain });
            control.advance(1)?;
        }
    }
    Ok((leaves, splits))
}

/// The first leaf of the highest priority, and that priority.
fn most_urgent(leaves: &[Leaf], rule: SplitRule) -> Option<(usize, f64)> {
    let open = leaves
        .iter()
        .enumerate()
        .filter_map(|(at, leaf)| Some((at, leaf.priority(rule)?)));
    open.min_by(|a, b| b.1.total_cmp(&a.1))
}
