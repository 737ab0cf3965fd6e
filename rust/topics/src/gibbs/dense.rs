//! The sampler for few topics: it weighs every topic for every token, eight at a time.
//!
//! A draw takes no prefix sum over the topics. Sums run down the eight lanes of a vector; the
//! lanes' totals pick a lane, and the number of its running sums below the target picks the topic.
//!
//! One draw is a long chain of dependent instructions, so tokens from distant parts of the cell
//! are drawn side by side, stage by stage. An exact chain must draw them one by one.

use doxa_base::{random::Stream, simd::prefetch};
use fearless_simd::{dispatch, f32x8, i32x8, prelude::*};
use rand::Rng;

use super::line::Line;
use super::{Cell, Model, Token};
use crate::Error;
use crate::lanes::{LANES, PER_LINE, Table, load, load_counts, transpose, vectors, vectors_mut};

/// Tokens drawn side by side.
const BATCH: usize = 16;
/// Tokens of a batch that share one pass over the topics.
const PASS: usize = 4;
/// Batches between two divisions by the topics' totals, which change slowly.
const REFRESH: usize = 8;

pub(super) fn redraw(
    documents: &mut [i32],
    words: &mut [i32],
    mut cell: Cell<'_>,
    model: &Model<'_>,
) -> Result<(), Error> {
    let n_batched = cell.tokens.len() / BATCH * BATCH;
    let (batched, single) = (cell.tokens).split_at_mut(if model.exact { 0 } else { n_batched });
    let width = cell.totals.len();
    let scratch = &mut Table::new("the sampler", BATCH + 2, width)?;
    macro_rules! run {
        ($sampler:ident, $tokens:expr, $width:expr) => {{
            let (documents, words, totals) = (&mut *documents, &mut *words, &mut *cell.totals);
            let (counts, stream) = (Tables { documents, words, totals }, &mut cell.stream);
            dispatch!(model.control.simd(), simd => {
                $sampler(simd, $tokens, counts, $width, scratch, stream, model)
            })
        }};
    }
    // A constant width unrolls the loops over topics.
    match width {
        8 => run!(in_batches, batched, 8),
        16 => run!(in_batches, batched, 16),
        24 => run!(in_batches, batched, 24),
        _ => run!(in_batches, batched, width),
    }?;
    run!(one_by_one, single, width)
}

/// Tokens by topic: a row for each document, a row for each word, and one in all.
struct Tables<'a> {
    documents: &'a mut [i32],
    words: &'a mut [i32],
    totals: &'a mut [i32],
}

/// Where a token's two rows of counts start.
#[derive(Clone, Copy, Default)]
struct Rows {
    document: usize,
    word: usize,
}

impl Rows {
    #[inline(always)]
    fn of(token: Token, width: usize) -> Self {
        Self {
            document: token.document as usize * width,
            word: token.word as usize * width,
        }
    }
}

/// Most tokens keep their topic. They write nothing, so the processor can run on to the next.
#[inline(always)]
fn one_by_one<S: Simd>(
    simd: S,
    tokens: &mut [Token],
    mut counts: Tables<'_>,
    width: usize,
    scratch: &mut [f32],
    stream: &mut Stream,
    model: &Model<'_>,
) -> Result<(), Error> {
    let (sums, alpha) = (
        vectors_mut(&mut scratch[..width]),
        vectors(&model.alpha[..width]),
    );
    for token in tokens {
        model.control.check()?;
        let (rows, before) = (Rows::of(*token, width), usize::from(token.topic));
        let document = vectors(&counts.documents[rows.document..][..width]);
        let word = vectors(&counts.words[rows.word..][..width]);
        let totals = vectors(&counts.totals[..width]);
        let mut topics = i32x8::from_fn(simd, |lane| lane as i32);
        let mut line = Line::new(simd);
        for at in 0..sums.len() {
            let is_own = topics.simd_eq(before as i32).to_vector();
            let others =
                |counts| (i32x8::load_array_ref(simd, counts) + is_own).to_float::<f32x8<S>>();
            let in_topic = (others(&word[at]) + model.eta) / (others(&totals[at]) + model.eta_sum);
            sums[at] = line.push(others(&document[at]) + load(simd, &alpha[at]), in_topic);
            topics += LANES as i32;
        }
        // Only rounding can land in the padding, or past the end.
        let drawn = line.draw(sums, uniforms(simd, stream)[0], 0.0);
        if let Some(topic) = drawn.filter(|&topic| topic != before && topic < model.n_topics) {
            counts.add(rows, before, -1);
            counts.add(rows, topic, 1);
            token.topic = topic as u16;
        }
    }
    Ok(())
}

#[inline(always)]
fn in_batches<S: Simd>(
    simd: S,
    tokens: &mut [Token],
    mut counts: Tables<'_>,
    width: usize,
    scratch: &mut [f32],
    stream: &mut Stream,
    model: &Model<'_>,
) -> Result<(), Error> {
    let (scales, scratch) = scratch.split_at_mut(width);
    let (scaled_alpha, sums) = scratch.split_at_mut(width);
    let sums = &mut vectors_mut(sums)[..BATCH * width / LANES];
    let (steps, last_topic, eta) = (tokens.len() / BATCH, model.n_topics - 1, model.eta);
    if steps == 0 {
        return Ok(());
    }
    let mut upcoming = read(tokens, 0, width);
    for step in 0..steps {
        let (rows, mut topics) = upcoming;
        upcoming = read(tokens, (step + 1).min(steps - 1), width);
        for slot in 0..BATCH {
            counts.add(rows[slot], topics[slot], -1);
        }
        if step % REFRESH == 0 {
            model.control.check()?;
            rescale(simd, counts.totals, model, scales, scaled_alpha);
        }

        let mut lane_totals = [f32x8::splat(simd, 0.0); BATCH];
        for (group, rows) in rows.as_chunks::<PASS>().0.iter().enumerate() {
            counts.prefetch(&upcoming.0.as_chunks::<PASS>().0[group], width);
            let sums = &mut sums[group * PASS * width / LANES..][..PASS * width / LANES];
            let totals = weigh(simd, rows, &counts, scales, scaled_alpha, eta, sums);
            lane_totals[group * PASS..][..PASS].copy_from_slice(&totals);
        }

        let (mut lanes, mut targets) = ([0; BATCH], [0.0; BATCH]);
        for group in 0..BATCH / LANES {
            let (lane, target) = pick_lanes(simd, vectors(&lane_totals)[group], stream);
            vectors_mut(&mut lanes)[group] = lane.to_array();
            vectors_mut(&mut targets)[group] = target.to_array();
        }

        let mut passed = [[0; LANES]; BATCH];
        for group in 0..BATCH / PASS {
            let sums = &sums[group * PASS * width / LANES..][..PASS * width / LANES];
            let targets = &targets.as_chunks::<PASS>().0[group];
            passed.as_chunks_mut::<PASS>().0[group] = count_passed(simd, sums, targets);
        }
        for slot in 0..BATCH {
            let lane = lanes[slot] as usize % LANES;
            // Only rounding can land in the padding, or past the end.
            let topic = (passed[slot][lane] as usize * LANES + lane).min(last_topic);
            tokens[slot * steps + step].topic = topic as u16;
            topics[slot] = topic;
        }
        for slot in 0..BATCH {
            counts.add(rows[slot], topics[slot], 1);
        }
    }
    Ok(())
}

/// The rows and topics of the `step`th token in each of `BATCH` equal parts of `tokens`.
#[inline(always)]
fn read(tokens: &[Token], step: usize, width: usize) -> ([Rows; BATCH], [usize; BATCH]) {
    let (mut rows, mut topics) = ([Rows::default(); BATCH], [0; BATCH]);
    for slot in 0..BATCH {
        let at = slot * (tokens.len() / BATCH) + step;
        prefetch(tokens, at + 12);
        (rows[slot], topics[slot]) = (Rows::of(tokens[at], width), tokens[at].topic.into());
    }
    (rows, topics)
}

impl Tables<'_> {
    #[inline(always)]
    fn prefetch(&self, rows: &[Rows; PASS], width: usize) {
        for line in 0..width.div_ceil(PER_LINE) {
            for rows in rows {
                prefetch(self.documents, rows.document + line * PER_LINE);
                prefetch(self.words, rows.word + line * PER_LINE);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, rows: Rows, topic: usize, change: i32) {
        self.documents[rows.document + topic] += change;
        self.words[rows.word + topic] += change;
        self.totals[topic] += change;
    }
}

/// Writes one over each topic's smoothed total, and alpha times that.
#[inline(always)]
fn rescale<S: Simd>(
    simd: S,
    totals: &[i32],
    model: &Model<'_>,
    scales: &mut [f32],
    scaled_alpha: &mut [f32],
) {
    let outputs = vectors_mut(scales)
        .iter_mut()
        .zip(vectors_mut(scaled_alpha));
    let inputs = vectors(totals).iter().zip(vectors(model.alpha));
    for ((scale, scaled_alpha), (total, alpha)) in outputs.zip(inputs) {
        let inverse = 1.0 / (load_counts(simd, total) + model.eta_sum);
        *scale = inverse.to_array();
        *scaled_alpha = (inverse * load(simd, alpha)).to_array();
    }
}

/// Stores the running sums of the weights of a pass's tokens, interleaved, and returns the last ones.
#[inline(always)]
fn weigh<S: Simd>(
    simd: S,
    rows: &[Rows; PASS],
    counts: &Tables<'_>,
    scales: &[f32],
    scaled_alpha: &[f32],
    eta: f32,
    sums: &mut [[f32; LANES]],
) -> [f32x8<S>; PASS] {
    let length = scales.len() / LANES;
    let (scales, scaled_alpha) = (&vectors(scales)[..length], &vectors(scaled_alpha)[..length]);
    let sums = &mut sums.as_chunks_mut::<PASS>().0[..length];
    let (mut documents, mut words) = ([&[][..]; PASS], [&[][..]; PASS]);
    for token in 0..PASS {
        documents[token] = vectors(&counts.documents[rows[token].document..][..length * LANES]);
        words[token] = vectors(&counts.words[rows[token].word..][..length * LANES]);
    }
    let mut totals = [f32x8::splat(simd, 0.0); PASS];
    for at in 0..length {
        let (scale, scaled_alpha) = (load(simd, &scales[at]), load(simd, &scaled_alpha[at]));
        for token in 0..PASS {
            let document = load_counts(simd, &documents[token][at]).mul_add(scale, scaled_alpha);
            let word = load_counts(simd, &words[token][at]) + eta;
            totals[token] = document.mul_add(word, totals[token]);
            sums[at][token] = totals[token].to_array();
        }
    }
    totals
}

/// For each of eight tokens, draws a lane by its total, and a target within that lane.
#[inline(always)]
fn pick_lanes<S: Simd>(
    simd: S,
    lane_totals: [f32x8<S>; LANES],
    stream: &mut Stream,
) -> (i32x8<S>, f32x8<S>) {
    let mut ends = transpose(lane_totals);
    for lane in 1..LANES {
        ends[lane] += ends[lane - 1];
    }
    let target = uniforms(simd, stream) * ends[LANES - 1];
    let (mut lane, mut start) = (i32x8::splat(simd, 0), f32x8::splat(simd, 0.0));
    for &end in &ends[..LANES - 1] {
        let is_passed = end.simd_le(target);
        lane -= is_passed.to_vector();
        start = is_passed.select(end, start);
    }
    (lane, target - start)
}

/// In each lane of a pass's tokens, how many running sums lie at or below the token's target.
#[inline(always)]
fn count_passed<S: Simd>(
    simd: S,
    sums: &[[f32; LANES]],
    targets: &[f32; PASS],
) -> [[i32; LANES]; PASS] {
    let mut passed = [i32x8::splat(simd, 0); PASS];
    // The last sums are the totals, which the targets are below.
    for sums in sums[..sums.len() - PASS].as_chunks::<PASS>().0 {
        for token in 0..PASS {
            passed[token] -= load(simd, &sums[token]).simd_le(targets[token]).to_vector();
        }
    }
    passed.map(SimdBase::to_array)
}

/// Eight numbers from 0 up to 1, of 24 random bits each.
#[inline(always)]
fn uniforms<S: Simd>(simd: S, stream: &mut Stream) -> f32x8<S> {
    let bits = [(); 4].map(|()| stream.next_u64());
    let bits: i32x8<S> = fearless_simd::u64x4::load_array(simd, bits).bitcast();
    (bits & 0xff_ffff).to_float::<f32x8<S>>() * (1.0 / (1 << 24) as f32)
}
