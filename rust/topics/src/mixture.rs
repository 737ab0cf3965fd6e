//! The steps of EM for a mixture of topics, which serve inference, variational LDA and pLSA.
//!
//! All rest on one sum. A row with weights `own` has entries `n` in columns with weights `other`,
//! and expects `own[k] * sum(n * other[k] / dot(own, other))` of its tokens in topic `k`.
//! It costs O(entries x topics). Rows are independent, so neither the batch nor the number of
//! threads can change a result.

use doxa_base::{Control, Csr, check_length, memory};
use fearless_simd::{dispatch, f32x8, i32x8, prelude::*};
use rayon::prelude::*;

use crate::Error;
use crate::lanes::{Table, load, padded, vectors, vectors_mut};

/// Weights are kept above this, since products that underflow are slow and would divide by zero.
const FLOOR: f32 = 1e-15;
/// Rows that a thread takes at a time.
const CHUNK: usize = 32;
/// So many products of weights take about a tenth of a second.
const BRIEF_STEPS: usize = 1 << 28;

/// When a document's topics have settled.
#[derive(Clone, Copy, Debug)]
pub struct Settling {
    /// Weigh a topic by exp(digamma(x)), as variational inference does, rather than by x.
    pub variational: bool,
    /// Stop once a round moves less than this share of the document's tokens.
    pub tolerance: f32,
    pub max_rounds: usize,
}

/// Whether [`fold_in`] will stay on the calling thread, and end too soon to need cancelling.
pub fn is_brief(counts: Csr<'_, f32>, n_topics: usize, settling: Settling) -> bool {
    let round = (counts.values().len() + counts.n_rows()).saturating_mul(padded(n_topics));
    counts.n_rows() <= CHUNK && round.saturating_mul(settling.max_rounds) <= BRIEF_STEPS
}

/// Each document's expected tokens by topic, with the topics held fixed.
/// `words` has a row of weights for each column of `counts`. A word whose row is zero is skipped.
pub fn fold_in(
    counts: Csr<'_, f32>,
    words: &[f32],
    alpha: &[f32],
    settling: Settling,
    control: &Control,
) -> Result<Vec<f32>, Error> {
    let (n_topics, width) = (alpha.len(), padded(alpha.len()));
    check_weights(words, counts.n_columns(), n_topics)?;
    let alpha = Table::row(alpha, width)?;
    let (expected, _) = by_rows(counts, n_topics, control, |row, own, expected| {
        // The document gets its own copy of its words' weights, so a call costs nothing for the
        // rest of the vocabulary.
        let (columns, counts) = counts.row(row);
        let used = (columns.iter()).map(|&word| &words[word as usize * n_topics..][..n_topics]);
        let if_known = |(weights, &count): (&[f32], _)| {
            let is_known = weights.iter().any(|&weight| weight > 0.0);
            if is_known { count } else { 0.0 }
        };
        let entries = Entries {
            columns: &Vec::from_iter(0..columns.len() as u32),
            counts: &Vec::from_iter(used.clone().zip(counts).map(if_known)),
            weights: &pad(used, width)?,
        };
        let length: f32 = entries.counts.iter().sum();
        own[..n_topics].fill(1.0);
        expected.fill(0.0);
        let mut before = vec![0.0; width];
        dispatch!(control.simd(), simd => {
            for _ in 0..settling.max_rounds {
                control.check()?;
                before.copy_from_slice(expected);
                entries.expect(simd, own, expected, |_, _| ());
                if distance(simd, &before, expected) <= settling.tolerance * length {
                    break;
                }
                reweigh(simd, expected, &alpha, settling.variational, own);
                own[n_topics..].fill(0.0);
            }
            Ok(0.0)
        })
    })?;
    Ok(expected)
}

/// Each row's expected tokens by topic, and the sum of `n * ln(dot(own, other))` over all entries.
pub fn expect(
    counts: Csr<'_, f32>,
    rows: &[f32],
    columns: &[f32],
    n_topics: usize,
    control: &Control,
) -> Result<(Vec<f32>, f64), Error> {
    check_weights(rows, counts.n_rows(), n_topics)?;
    check_weights(columns, counts.n_columns(), n_topics)?;
    let weights = &pad(columns.chunks_exact(n_topics), padded(n_topics))?;
    by_rows(counts, n_topics, control, |row, own, expected| {
        copy_above_floor(&rows[row * n_topics..][..n_topics], own);
        let (columns, counts) = counts.row(row);
        let entries = Entries {
            columns,
            counts,
            weights,
        };
        let mut log_likelihood = 0.0;
        let score = |count: f32, dot: f32| log_likelihood += f64::from(count) * f64::from(dot).ln();
        dispatch!(control.simd(), simd => entries.expect(simd, own, expected, score));
        Ok(log_likelihood)
    })
}

/// Calls `fill(row, scratch, result)` with padded rows, and sums what it returns in a fixed order.
fn by_rows(
    counts: Csr<'_, f32>,
    n_topics: usize,
    control: &Control,
    fill: impl Fn(usize, &mut [f32], &mut [f32]) -> Result<f64, Error> + Sync,
) -> Result<(Vec<f32>, f64), Error> {
    let mut results = memory::table("the topic counts", counts.n_rows(), n_topics, 0.0)?;
    control.plan(counts.n_rows());
    let fill_chunk = |(chunk, results): (usize, &mut [f32])| {
        let mut scratch = Table::new("a row of topics", 2, padded(n_topics))?;
        let (own, expected) = scratch.split_at_mut(padded(n_topics));
        let mut sum = 0.0;
        for (row, result) in (chunk * CHUNK..).zip(results.chunks_exact_mut(n_topics)) {
            sum += fill(row, own, expected)?;
            result.copy_from_slice(&expected[..n_topics]);
        }
        control.advance(results.len() / n_topics)?;
        Ok::<_, Error>(sum)
    };
    let sums: Vec<f64> = if counts.n_rows() <= CHUNK {
        vec![fill_chunk((0, &mut results))?]
    } else {
        let chunks = results.par_chunks_mut(CHUNK * n_topics).enumerate();
        chunks.map(fill_chunk).collect::<Result<_, _>>()?
    };
    Ok((results, sums.iter().sum()))
}

fn check_weights(weights: &[f32], n_rows: usize, n_topics: usize) -> Result<(), Error> {
    if n_topics == 0 {
        return Err(Error::Topics(0));
    }
    let expected = n_rows.saturating_mul(n_topics);
    Ok(check_length("a table of weights", weights.len(), expected)?)
}

fn pad<'a>(
    rows: impl ExactSizeIterator<Item = &'a [f32]>,
    width: usize,
) -> Result<Table<f32>, Error> {
    let mut table = Table::new("the topics' weights", rows.len(), width)?;
    for (weights, row) in rows.zip(table.chunks_exact_mut(width)) {
        copy_above_floor(weights, row);
    }
    Ok(table)
}

fn copy_above_floor(weights: &[f32], row: &mut [f32]) {
    for (cell, weight) in row.iter_mut().zip(weights) {
        *cell = weight.max(FLOOR);
    }
}

/// One row of a sparse matrix, and the padded weights that its columns index.
struct Entries<'a> {
    columns: &'a [u32],
    counts: &'a [f32],
    weights: &'a [f32],
}

impl Entries<'_> {
    /// Writes the expected tokens by topic. `score` sees each entry's count and dot product.
    #[inline(always)]
    fn expect<S: Simd>(
        &self,
        simd: S,
        own: &[f32],
        expected: &mut [f32],
        mut score: impl FnMut(f32, f32),
    ) {
        expected.fill(0.0);
        let (columns, last_columns) = self.columns.as_chunks::<4>();
        let (counts, last_counts) = self.counts.as_chunks::<4>();
        for (columns, counts) in columns.iter().zip(counts) {
            self.add(simd, columns, counts, own, expected, &mut score);
        }
        for (&column, &count) in last_columns.iter().zip(last_counts) {
            self.add(simd, &[column], &[count], own, expected, &mut score);
        }
        for (sum, own) in vectors_mut(expected).iter_mut().zip(vectors(own)) {
            *sum = (load(simd, sum) * load(simd, own)).to_array();
        }
    }

    /// Adds `N` entries at once: their chains of sums overlap, and they share loads and stores.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(
        &self,
        simd: S,
        columns: &[u32; N],
        counts: &[f32; N],
        own: &[f32],
        sums: &mut [f32],
        score: &mut impl FnMut(f32, f32),
    ) {
        let own = vectors(own);
        let sums = &mut vectors_mut(sums)[..own.len()];
        let mut others = [own; N];
        for (other, &column) in others.iter_mut().zip(columns) {
            *other = &vectors(self.weights)[column as usize * own.len()..][..own.len()];
        }
        let mut dots = [f32x8::splat(simd, 0.0); N];
        for at in 0..own.len() {
            for (dot, other) in dots.iter_mut().zip(others) {
                *dot = load(simd, &own[at]).mul_add(load(simd, &other[at]), *dot);
            }
        }
        let mut shares = [0.0; N];
        for ((share, dot), &count) in shares.iter_mut().zip(dots).zip(counts) {
            let dot = dot.reduce_sum();
            score(count, dot);
            *share = count / dot;
        }
        for at in 0..own.len() {
            let mut sum = load(simd, &sums[at]);
            for (other, share) in others.iter().zip(shares) {
                sum = load(simd, &other[at]).mul_add(share, sum);
            }
            sums[at] = sum.to_array();
        }
    }
}

#[inline(always)]
fn distance<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut sum = f32x8::splat(simd, 0.0);
    for (left, right) in vectors(left).iter().zip(vectors(right)) {
        sum += (load(simd, left) - load(simd, right)).abs();
    }
    sum.reduce_sum()
}

#[inline(always)]
fn reweigh<S: Simd>(simd: S, expected: &[f32], alpha: &[f32], variational: bool, own: &mut [f32]) {
    let terms = vectors(expected).iter().zip(vectors(alpha));
    for (own, (expected, alpha)) in vectors_mut(own).iter_mut().zip(terms) {
        let mass = load(simd, expected) + load(simd, alpha);
        let weight = if variational {
            exp_digamma(simd, mass)
        } else {
            mass
        };
        *own = weight.max(FLOOR).to_array();
    }
}

/// exp(digamma(x)) for positive x, to about six digits.
#[inline(always)]
fn exp_digamma<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    // digamma(x) = digamma(x + 4) - 1/x - ... - 1/(x + 3), and above 4 a short series holds.
    let (outer, inner) = (x * (x + 3.0), (x + 1.0) * (x + 2.0));
    let steps = (x + x + 3.0) * (1.0 / outer + 1.0 / inner);
    let y = x + 3.5;
    let inverse = 1.0 / y;
    let square = inverse * inverse;
    let series = square
        .mul_add(0.003_552, -37.0 / 5760.0)
        .mul_add(square, 1.0 / 24.0);
    series.mul_add(inverse, y) * exp(simd, -steps.min(60.0))
}

/// exp(x) for x from -60 to 0: a power of two times a Taylor polynomial.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    use std::f32::consts::{LN_2, LOG2_E};
    let exponent = (x * LOG2_E).round_ties_even();
    let rest = exponent.mul_add(-LN_2, x);
    let mut polynomial = f32x8::splat(simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        polynomial = polynomial.mul_add(rest, coefficient);
    }
    let power: i32x8<S> = (exponent.to_int::<i32x8<S>>() + 127) << 23;
    polynomial * power.bitcast::<f32x8<S>>()
}
