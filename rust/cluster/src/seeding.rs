//! Greedy k-means++ (Arthur and Vassilvitskii 2007): candidates for the next seed are drawn in
//! proportion to their squared distance from the seeds so far, and the best one is kept.
//! A seed costs one pass over the rows, whose SIMD lanes try eight candidates at once.

use doxa_base::Control;
use doxa_base::random::Stream;
use fearless_simd::{Simd, dispatch};
use rand::RngExt;
use rayon::prelude::*;

use crate::Error;
use crate::points::{Metric, Point, Points};
use crate::table::{LANES, Table};

/// Cosine distances are bounded, so no row can be far enough out for a sample to miss it badly.
const SAMPLE_PER_SEED: usize = 32;
/// Below this share of two points' squared lengths, a distance from `f32` products is too rough.
const CANCELLED: f64 = 1e-5;
/// Below this share, points differ by no more than the rounding of their `f32` values.
const SAME: f64 = 1e-14;
const ROWS_PER_TASK: usize = 256;

/// The places in `shuffled` of `clusters` distinct points.
pub fn choose(
    points: &Points,
    shuffled: &[u32],
    clusters: usize,
    rng: &mut Stream,
    control: &Control,
) -> Result<Vec<usize>, Error> {
    if points.metric == Metric::Cosine
        && let Some(sample) = shuffled.get(..clusters.saturating_mul(SAMPLE_PER_SEED))
        && let seeds = spread(points, sample, clusters, rng, control)?
        && seeds.len() == clusters
    {
        return Ok(seeds);
    }
    let seeds = spread(points, shuffled, clusters, rng, control)?;
    match seeds.len() {
        distinct if distinct < clusters => Err(Error::TooFewPoints { clusters, distinct }),
        _ => Ok(seeds),
    }
}

/// Picks seeds until there are `clusters`, or every row is the same as one of them.
fn spread(
    points: &Points,
    rows: &[u32],
    clusters: usize,
    rng: &mut Stream,
    control: &Control,
) -> Result<Vec<usize>, Error> {
    // Every pass reads the rows in the order in which they lie in memory.
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_unstable_by_key(|&place| rows[place]);
    let rows: Vec<u32> = order.iter().map(|&place| rows[place]).collect();
    let mut table = Table::zeros(LANES, points.n_columns)?;
    let mut nearest = vec![f32::INFINITY; rows.len()];
    let mut trials = vec![[0.0; LANES]; rows.len()];
    let mut seeds = Vec::new();
    let mut places = (!rows.is_empty()).then(|| [rng.random_range(0..rows.len()); LANES]);
    while let Some(drawn) = places.filter(|_| seeds.len() < clusters) {
        let candidates = drawn.map(|place| points.get(rows[place]));
        for (lane, candidate) in candidates.iter().enumerate() {
            table.add(lane, candidate, 1.0);
        }
        let tasks = trials.par_chunks_mut(ROWS_PER_TASK);
        let tasks = tasks.zip(rows.par_chunks(ROWS_PER_TASK));
        tasks.try_for_each(|(trials, rows)| {
            dispatch!(control.simd(), simd => measure(simd, points, rows, &table, &candidates, trials));
            control.check()
        })?;
        for (lane, candidate) in candidates.iter().enumerate() {
            table.erase(lane, candidate);
        }
        let best = best_lane(&nearest, &trials);
        seeds.push(order[drawn[best]]);
        for (nearest, trial) in nearest.iter_mut().zip(&trials) {
            *nearest = nearest.min(trial[best]);
        }
        places = draw(&nearest, std::array::from_fn(|_| rng.random()));
    }
    Ok(seeds)
}

/// The squared distance from each row to each candidate.
#[inline(always)]
fn measure(
    simd: impl Simd,
    points: &Points,
    rows: &[u32],
    table: &Table,
    candidates: &[Point; LANES],
    distances: &mut [[f32; LANES]],
) {
    for (&row, distances) in rows.iter().zip(distances) {
        let (point, mut dots) = (points.get(row), [0.0; LANES]);
        table.dots(simd, &point, &mut dots);
        for (lane, candidate) in candidates.iter().enumerate() {
            let lengths = point.squared_length + candidate.squared_length;
            let mut distance = lengths - 2.0 * dots[lane];
            if distance < CANCELLED * lengths {
                let exact = point.exact_distance(candidate);
                distance = if exact > SAME * lengths { exact } else { 0.0 };
            }
            distances[lane] = distance as f32;
        }
    }
}

/// The candidate that leaves the least total distance.
fn best_lane(nearest: &[f32], trials: &[[f32; LANES]]) -> usize {
    let mut totals = [0.0; LANES];
    for (nearest, trial) in nearest.iter().zip(trials) {
        for (total, distance) in totals.iter_mut().zip(trial) {
            *total += f64::from(distance.min(*nearest));
        }
    }
    let least = (0..LANES).min_by(|&a, &b| totals[a].total_cmp(&totals[b]));
    least.expect("there are lanes")
}

/// For each share in [0, 1), the first place whose running weight exceeds that share of the total.
fn draw<const N: usize>(weights: &[f32], shares: [f64; N]) -> Option<[usize; N]> {
    let mut total = 0.0;
    let accumulate = |&weight: &f32| {
        total += f64::from(weight);
        total
    };
    let running: Vec<f64> = weights.iter().map(accumulate).collect();
    let place =
        |share: f64| running[..running.len() - 1].partition_point(|&sum| sum <= share * total);
    (total > 0.0).then(|| shares.map(place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Matrix;

    #[test]
    fn draws_follow_the_squared_distances() {
        let matrix = Matrix::Dense {
            values: &[0.0, 1.0, 9.0, 10.0],
            n_rows: 4,
            n_columns: 1,
        };
        let points = Points::new(matrix, Metric::Euclidean).unwrap();
        let table = Table::zeros(LANES, 1).unwrap();
        let mut distances = [[0.0; LANES]; 4];
        measure(
            fearless_simd::Fallback::new(),
            &points,
            &[0, 1, 2, 3],
            &table,
            &[points.get(0); LANES],
            &mut distances,
        );
        let weights = distances.map(|lanes| lanes[0]);
        let shares = [0.0, 0.99, 1.01, 81.99, 82.01, 181.99].map(|share| share / 182.0);
        assert_eq!(draw(&weights, shares), Some([1, 1, 2, 2, 3, 3]));
    }

    #[test]
    fn nothing_is_drawn_once_every_point_is_a_seed() {
        assert_eq!(draw(&[0.0, 0.0], [0.5]), None);
    }
}
