//! The sampler for many topics: a token costs the number of topics that its word is in.
//!
//! With `c_k = (n_dk + alpha_k) / (n_k + V eta)`, a topic's weight is `n_wk * c_k + eta * c_k`
//! (Yao, Mimno & McCallum 2009). Tokens are taken document by document, so `c` is one dense row
//! that stays in the cache. Nearly all the mass is in the first part, a sum over the word's list.
//!
//! Each draw in a document waits for the one before. Two walks through different documents take
//! turns, so that their draws overlap, each against its own copy of the topics' totals. An exact
//! chain has one walk.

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
const LOOKAHEAD: usize = 2;

pub(super) fn redraw(
    documents: &mut Lists,
    words: &mut Lists,
    cell: Cell<'_>,
    model: &Model<'_>,
) -> Result<(), Error> {
    let n_tokens = cell.tokens.len();
    let middle = cell.tokens.get(n_tokens / 2).filter(|_| !model.exact);
    let in_first_half =
        |token: &Token| middle.is_none_or(|middle| token.document < middle.document);
    let (first, second) = cell
        .tokens
        .split_at_mut(cell.tokens.partition_point(in_first_half));
    let steps = first.len().max(second.len());
    let mut walks = [
        Walk::new(first, cell.totals, model)?,
        Walk::new(second, cell.totals, model)?,
    ];
    let mut sums = Table::new("the sampler", 1, cell.totals.len().max(GROUP))?;
    let (sums, mut stream) = (vectors_mut(&mut sums), cell.stream);
    dispatch!(model.control.simd(), simd => {
        let [first, second] = &mut walks;
        for at in 0..steps {
            model.control.check()?;
            first.step(simd, at, documents, words, sums, &mut stream);
            second.step(simd, at, documents, words, sums, &mut stream);
        }
        Ok::<_, Error>(())
    })?;
    for (topic, total) in cell.totals[..model.n_topics].iter_mut().enumerate() {
        *total += walks
            .iter()
            .map(|walk| walk.document.total(topic) - *total)
            .sum::<i32>();
    }
    Ok(())
}

/// A pass through some of a cell's documents.
struct Walk<'a> {
    tokens: &'a mut [Token],
    document: Spread<'a>,
    /// Where the document's tokens start.
    first: usize,
}

impl<'a> Walk<'a> {
    fn new(tokens: &'a mut [Token], totals: &[i32], model: &'a Model<'a>) -> Result<Self, Error> {
        Ok(Self {
            tokens,
            document: Spread::new(totals, model)?,
            first: 0,
        })
    }

    /// Redraws the token at `at`, unless the walk is shorter.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        at: usize,
        documents: &mut Lists,
        words: &mut Lists,
        sums: &mut [[f32; LANES]],
        stream: &mut Stream,
    ) {
        let Some(&token) = self.tokens.get(at) else {
            return;
        };
        if let Some(later) = self.tokens.get(at + LOOKAHEAD) {
            words.prefetch(later.word as usize);
        }
        if at == 0 || self.tokens[at - 1].document != token.document {
            if at > 0 {
                self.document.close(documents, &self.tokens[self.first..at]);
            }
            self.first = at;
            self.document
                .open(documents.blocks(token.document as usize));
        }
        self.document.add(token.topic, -1);
        let topic = draw(simd, token, words, &self.document, sums, stream);
        self.document.add(topic, 1);
        self.tokens[at].topic = topic;
        if at + 1 == self.tokens.len() {
            self.document.close(documents, &self.tokens[self.first..]);
        }
    }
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
