//! The sampler for many topics: a token costs the number of topics that its word is in.
//!
//! With `c_k = (n_dk + alpha_k) / (n_k + V eta)`, a topic's weight is `n_wk * c_k + eta * c_k`
//! (Yao, Mimno & McCallum 2009). Tokens are taken document by document, so `c` is one dense row
//! that stays in the cache. Nearly all the mass is in the first part, a sum over the word's list.
//! Nothing is approximated: each token sees the counts that the last one left.

use doxa_base::random::Stream;
use fearless_simd::{dispatch, f32x8, i32x8, prelude::*, u16x8};
use rand::RngExt;

use super::line::Line;
use super::lists::{Lists, NO_TOPIC};
use super::spread::{GROUP, Spread};
use super::{Cell, Model, Token};
use crate::Error;
use crate::lanes::{LANES, Table, vectors_mut};

/// How many tokens early a word's list is asked for.
const LOOKAHEAD: usize = 3;

pub(super) fn redraw(
    documents: &mut Lists,
    words: &mut Lists,
    cell: Cell<'_>,
    model: &Model<'_>,
) -> Result<(), Error> {
    dispatch!(model.control.simd(), simd => run(simd, documents, words, cell, model))
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    documents: &mut Lists,
    words: &mut Lists,
    mut cell: Cell<'_>,
    model: &Model<'_>,
) -> Result<(), Error> {
    let mut sums = Table::new("the sampler", 1, cell.totals.len().max(GROUP))?;
    let sums = vectors_mut(&mut sums);
    let mut document = Spread::new(cell.totals, model)?;
    let (tokens, mut at) = (cell.tokens, 0);
    while let Some(&Token {
        document: index, ..
    }) = tokens.get(at)
    {
        let first = at;
        document.open(documents.blocks(index as usize));
        while let Some(&token) = tokens.get(at).filter(|token| token.document == index) {
            model.control.check()?;
            if let Some(later) = tokens.get(at + LOOKAHEAD) {
                words.prefetch(later.word as usize);
                documents.prefetch(later.document as usize);
            }
            document.remove(token.topic);
            let topic = draw(simd, token, words, &document, sums, &mut cell.stream);
            document.add(topic);
            tokens[at].topic = topic;
            at += 1;
        }
        document.close(documents, &tokens[first..at]);
    }
    Ok(())
}

/// Takes the token out of its word's list, draws its topic, and puts it back under that.
#[inline(always)]
fn draw<S: Simd>(
    simd: S,
    token: Token,
    words: &mut Lists,
    document: &Spread<'_>,
    sums: &mut [[f32; LANES]],
    stream: &mut Stream,
) -> u16 {
    let (blocks, weight) = (words.blocks_mut(token.word as usize), document.weights());
    let mut line = Line::new(simd);
    for (block, sums) in blocks.iter_mut().zip(&mut *sums) {
        let weights = f32x8::from_fn(simd, |lane| weight(block.topics[lane]));
        let (low, high) = u16x8::load_array_ref(simd, &block.topics).widen();
        let is_own = low.combine(high).simd_eq(u32::from(token.topic));
        let counts = i32x8::load_array_ref(simd, &block.counts) + is_own.to_vector();
        block.counts = counts.to_array();
        *sums = line.push(counts.to_float(), weights);
    }
    if let Some(entry) = line.draw(sums, stream.random(), document.smoothing()) {
        let (block, lane) = (&mut blocks[entry / LANES], entry % LANES);
        // Only rounding can land in the padding.
        if block.topics[lane] != NO_TOPIC {
            // A scalar store would stall the next vector load, if the word comes again.
            let is_drawn = i32x8::from_fn(simd, |lane| lane as i32).simd_eq(lane as i32);
            let counts = i32x8::load_array_ref(simd, &block.counts) - is_drawn.to_vector();
            block.counts = counts.to_array();
            return block.topics[lane];
        }
    }
    let topic = document.draw(simd, sums, stream.random());
    words.add(token.word as usize, topic, 1);
    topic
}
