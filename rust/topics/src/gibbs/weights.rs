//! The sparse sampler's current word: its probability in every topic, kept up to date.

use fearless_simd::{f32x8, prelude::*};

use super::Model;
use super::line::Line;
use crate::Error;
use crate::lanes::{
    LANES, PER_LINE, Table, load, load_counts, padded, prefetch, vectors, vectors_mut,
};

/// Stands in a list for padding, and for the token being drawn. Its weight is zero.
pub(super) const NO_TOPIC: u16 = u16::MAX;
/// Topics whose weights are summed together. A draw picks a group, then a topic in it.
pub(super) const GROUP: usize = 64;

/// The weights, and zeros far beyond them: every `u16` is in range, so a lookup needs no check.
pub(super) type Row = [f32; NO_TOPIC as usize + 1];

pub(super) struct Weights<'a> {
    pub row: &'a mut Row,
    /// The sums of `alpha * row` by group, padded. Updates would wear an `f32` out.
    pub priors: Vec<f64>,
    /// One over each topic's smoothed total.
    scales: Table<f32>,
    totals: &'a mut [i32],
    model: &'a Model<'a>,
}

impl<'a> Weights<'a> {
    pub fn new(
        row: &'a mut Row,
        totals: &'a mut [i32],
        model: &'a Model<'a>,
    ) -> Result<Self, Error> {
        let scales: Vec<_> = totals.iter().map(|&total| model.scale(total)).collect();
        Ok(Self {
            row,
            priors: vec![0.0; padded(totals.len() / GROUP)],
            scales: Table::row(&scales, totals.len())?,
            totals,
            model,
        })
    }

    /// Turns to the word that has these counts by topic.
    #[inline(always)]
    pub fn select<S: Simd>(&mut self, simd: S, counts: &[i32]) {
        let (width, eta) = (counts.len(), self.model.eta);
        let outputs = self
            .row
            .as_chunks_mut::<GROUP>()
            .0
            .iter_mut()
            .zip(&mut self.priors);
        let factors = groups(&self.scales).iter().zip(groups(self.model.alpha));
        for ((row, prior), (counts, (scales, alpha))) in
            outputs.zip(groups(counts).iter().zip(factors))
        {
            // The next word is usually the next row.
            (0..GROUP)
                .step_by(PER_LINE)
                .for_each(|at| prefetch(counts, width + at));
            let mut sum = f32x8::splat(simd, 0.0);
            for at in 0..GROUP / LANES {
                let smoothed = load_counts(simd, &vectors(counts)[at]) + eta;
                let weight = smoothed * load(simd, &vectors(scales)[at]);
                vectors_mut(row)[at] = weight.to_array();
                sum = weight.mul_add(load(simd, &vectors(alpha)[at]), sum);
            }
            *prior = sum.reduce_sum().into();
        }
    }

    /// Changes the word's count in one topic.
    #[inline(always)]
    pub fn add(&mut self, counts: &mut [i32], topic: u16, change: i32) {
        let topic = usize::from(topic);
        counts[topic] += change;
        self.totals[topic] += change;
        self.scales[topic] = self.model.scale(self.totals[topic]);
        let weight = (counts[topic] as f32 + self.model.eta) * self.scales[topic];
        let gain = f64::from(weight) - f64::from(std::mem::replace(&mut self.row[topic], weight));
        self.priors[topic / GROUP] += f64::from(self.model.alpha[topic]) * gain;
    }

    /// The sum over a group of a document's counts times the weights.
    #[inline(always)]
    pub fn weigh_counts<S: Simd>(&self, simd: S, group: usize, counts: &[i32; GROUP]) -> f32 {
        let mut sum = f32x8::splat(simd, 0.0);
        for (counts, weights) in vectors(counts)
            .iter()
            .zip(vectors(&groups(self.row)[group]))
        {
            sum = load_counts(simd, counts).mul_add(load(simd, weights), sum);
        }
        sum.reduce_sum()
    }

    /// Draws a topic of the group, by `(counts + alpha) * weights`.
    #[inline(always)]
    pub fn draw_in_group<S: Simd>(
        &self,
        simd: S,
        group: usize,
        counts: &[i32; GROUP],
        uniform: f32,
    ) -> usize {
        let (alpha, weights) = (&groups(self.model.alpha)[group], &groups(self.row)[group]);
        let mut sums = [[0.0; LANES]; GROUP / LANES];
        let mut line = Line::new(simd, &mut sums);
        for at in 0..GROUP / LANES {
            let smoothed =
                load_counts(simd, &vectors(counts)[at]) + load(simd, &vectors(alpha)[at]);
            line.push(smoothed * load(simd, &vectors(weights)[at]));
        }
        group * GROUP + line.draw(uniform)
    }
}

#[inline(always)]
pub(super) fn groups<T>(row: &[T]) -> &[[T; GROUP]] {
    row.as_chunks().0
}
