//! The document that the sparse sampler is in, spread from its list over a row of all topics.

use fearless_simd::{f32x8, prelude::*};

use super::line::Line;
use super::lists::{Block, Entries, Lists};
use super::{Model, Token};
use crate::Error;
use crate::lanes::{LANES, Table, load, vectors};

/// Topics that a draw from the whole row skips at a time.
pub(super) const GROUP: usize = 64;

#[derive(Clone, Copy, Default)]
struct Topic {
    /// The document's tokens in this topic.
    count: i32,
    /// One over the smoothed total.
    scale: f32,
    total: i32,
    alpha: f32,
}

/// Its rows have a power of two as their length, and end in zeros. Masking a topic's number then
/// costs less than a bounds check, and sends a list's padding to a zero.
pub(super) struct Spread<'a> {
    topics: Vec<Topic>,
    /// `(count + alpha) * scale`.
    weights: Table<f32>,
    /// The sums over topics of `alpha * scale` and `count * scale`. They would wear an `f32` out.
    prior_mass: f64,
    count_mass: f64,
    entries: Entries,
    model: &'a Model<'a>,
}

impl<'a> Spread<'a> {
    /// A document with no tokens.
    pub fn new(totals: &[i32], model: &'a Model<'a>) -> Result<Self, Error> {
        let topic = |(&total, &alpha)| Topic {
            count: 0,
            scale: model.scale(total),
            total,
            alpha,
        };
        let topics = totals[..model.n_topics].iter().zip(model.alpha);
        let mut topics: Vec<_> = topics.map(topic).collect();
        let length = (model.n_topics + 1).max(GROUP).next_power_of_two();
        topics.resize(length, Topic::default());
        Ok(Self {
            weights: Table::row(&Vec::from_iter(topics.iter().map(Topic::weight)), length)?,
            prior_mass: topics.iter().map(Topic::prior_mass).sum(),
            count_mass: 0.0,
            entries: Entries::new(model.n_topics),
            topics,
            model,
        })
    }

    /// Looks up a topic's weight.
    #[inline(always)]
    pub fn weights(&self) -> impl Fn(u16) -> f32 {
        let mask = self.weights.len() - 1;
        let weights = &self.weights[..=mask];
        move |topic| weights[usize::from(topic) & mask]
    }

    pub fn total(&self, topic: usize) -> i32 {
        self.topics[topic].total
    }

    /// `eta` times the sum of the weights.
    #[inline(always)]
    pub fn smoothing(&self) -> f32 {
        self.model.eta * self.mass()
    }

    #[inline(always)]
    fn mass(&self) -> f32 {
        (self.prior_mass + self.count_mass) as f32
    }

    /// Turns to the document that has this list.
    #[inline(always)]
    pub fn open(&mut self, list: &[Block]) {
        let mask = self.weights.len() - 1;
        let (topics, weights) = (&mut self.topics[..=mask], &mut self.weights[..=mask]);
        let mut mass = 0.0;
        for block in list {
            for (&topic, &count) in block.topics.iter().zip(&block.counts) {
                let state = &mut topics[usize::from(topic) & mask];
                state.count = count;
                weights[usize::from(topic) & mask] = state.weight();
                mass += state.count_mass();
            }
        }
        self.count_mass = mass;
    }

    /// Moves the counts back to the document's list. `redrawn` holds any topic that is new to it.
    #[inline(always)]
    pub fn close(&mut self, documents: &mut Lists, redrawn: &[Token]) {
        let (document, mask) = (redrawn[0].document as usize, self.weights.len() - 1);
        let (topics, weights) = (&mut self.topics[..=mask], &mut self.weights[..=mask]);
        let mut entries = self.entries.writer();
        let mut clear = |topic: u16| {
            let state = &mut topics[usize::from(topic) & mask];
            entries.keep_nonzero(topic, std::mem::take(&mut state.count));
            weights[usize::from(topic) & mask] = state.alpha * state.scale;
        };
        for block in documents.blocks(document) {
            block.topics.into_iter().for_each(&mut clear);
        }
        for token in redrawn {
            clear(token.topic);
        }
        documents.replace(document, entries);
    }

    /// Adds a token to a topic of the document and to the topic's total, or takes one away.
    #[inline(always)]
    pub fn add(&mut self, topic: u16, change: i32) {
        let old = self.topics[usize::from(topic)];
        let new = Topic {
            count: old.count + change,
            scale: self.model.scale(old.total + change),
            total: old.total + change,
            ..old
        };
        self.topics[usize::from(topic)] = new;
        self.weights[usize::from(topic)] = new.weight();
        self.prior_mass += new.prior_mass() - old.prior_mass();
        self.count_mass += new.count_mass() - old.count_mass();
    }

    /// Draws a topic by its weight alone: first a group, then one of its members.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, sums: &mut [[f32; LANES]], uniforms: [f32; 2]) -> u16 {
        let last = self.model.n_topics - 1;
        let groups = self.weights.as_chunks::<GROUP>().0;
        let (mut group, mut left) = (0, self.mass() * uniforms[0]);
        while group < last / GROUP {
            let mut sum = f32x8::splat(simd, 0.0);
            for weights in vectors(&groups[group]) {
                sum += load(simd, weights);
            }
            left -= sum.reduce_sum();
            if left < 0.0 {
                break;
            }
            group += 1;
        }
        let mut line = Line::new(simd);
        for (sums, weights) in sums.iter_mut().zip(vectors(&groups[group])) {
            *sums = line.push(f32x8::splat(simd, 1.0), load(simd, weights));
        }
        let member = line.draw(sums, uniforms[1], 0.0).unwrap_or(0);
        // Only rounding can land past the last topic.
        (group * GROUP + member).min(last) as u16
    }
}

impl Topic {
    #[inline(always)]
    fn weight(&self) -> f32 {
        (self.count as f32 + self.alpha) * self.scale
    }

    #[inline(always)]
    fn prior_mass(&self) -> f64 {
        (self.alpha * self.scale).into()
    }

    #[inline(always)]
    fn count_mass(&self) -> f64 {
        (self.count as f32 * self.scale).into()
    }
}
