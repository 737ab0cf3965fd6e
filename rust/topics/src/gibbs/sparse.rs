//! The sampler for many topics: a token costs its document's length rather than their number.
//!
//! A topic's weight splits into `n_dk * phi_k` and `alpha_k * phi_k`. Tokens are taken word by
//! word, so that `phi` is one dense row that stays in the cache. The first part is then the sum of
//! `phi` over the topics of the document's other tokens, and the second is kept up to date in
//! groups. Nothing is approximated: each token sees the counts that the last one left.

use fearless_simd::{dispatch, f32x8, prelude::*};
use rand::RngExt;

use super::line::Line;
use super::weights::{GROUP, NO_TOPIC, Row, Weights, groups};
use super::{Cell, Model, Token, tally};
use crate::Error;
use crate::lanes::{PER_LINE, Table, load, padded, prefetch, vectors, vectors_mut};

/// Looking a weight up costs about as much as reading this many in a row.
const LOOKUP_COST: usize = 3;

pub(super) struct Sparse {
    documents: Vec<Document>,
    lists: Vec<u16>,
    rows: Table<i32>,
    /// For each token of each cell, its place in its document's list.
    places: Vec<Vec<u16>>,
    width: usize,
}

#[derive(Clone, Copy)]
enum Document {
    /// A short document is the list of its tokens' topics, padded to whole vectors.
    List { start: usize, length: u16 },
    /// A long one is a row of counts by topic.
    Row { start: usize },
}

impl Sparse {
    /// Sorts each cell by word.
    pub fn new(
        cells: &mut [Vec<Token>],
        lengths: &[usize],
        n_topics: usize,
    ) -> Result<Self, Error> {
        let width = super::sampler::width(n_topics);
        let (mut listed, mut n_rows) = (0, 0);
        let place = |&length: &usize| {
            if length * LOOKUP_COST > width {
                n_rows += 1;
                Document::Row {
                    start: (n_rows - 1) * width,
                }
            } else {
                listed += padded(length);
                Document::List {
                    start: listed - padded(length),
                    length: padded(length) as u16,
                }
            }
        };
        let documents: Vec<_> = lengths.iter().map(place).collect();
        let mut lists = vec![NO_TOPIC; listed];
        let mut rows = Table::new("the documents' topic counts", n_rows, width)?;
        let mut filled = vec![0; lengths.len()];
        let mut enter = |token: &Token| match documents[token.document as usize] {
            Document::Row { start } => {
                rows[start + token.topic as usize] += 1;
                0
            }
            Document::List { start, .. } => {
                let filled = &mut filled[token.document as usize];
                lists[start + *filled as usize] = token.topic;
                *filled += 1;
                *filled - 1
            }
        };
        let enter_cell = |cell: &mut Vec<Token>| {
            cell.sort_by_key(|token| token.word);
            cell.iter().map(&mut enter).collect()
        };
        let places = cells.iter_mut().map(enter_cell).collect();
        Ok(Self {
            documents,
            lists,
            rows,
            places,
            width,
        })
    }

    /// Visits each document's topics and their counts, in no fixed order of topics.
    pub fn counts(&self, mut visit: impl FnMut(usize, usize, u32)) {
        let mut counts = vec![0; usize::from(NO_TOPIC) + 1];
        for (index, &document) in self.documents.iter().enumerate() {
            match document {
                Document::Row { start } => {
                    let row = &self.rows[start..][..self.width];
                    tally::nonzero(row, |topic, count| visit(index, topic, count));
                }
                Document::List { start, length } => {
                    let list = &self.lists[start..][..length.into()];
                    list.iter().for_each(|&topic| counts[topic as usize] += 1);
                    for &topic in list {
                        let count = std::mem::take(&mut counts[topic as usize]);
                        if count > 0 && topic != NO_TOPIC {
                            visit(index, topic.into(), count);
                        }
                    }
                }
            }
        }
    }

    pub fn redraw(&mut self, range: usize, cell: Cell<'_>, model: &Model<'_>) -> Result<(), Error> {
        dispatch!(model.control.simd(), simd => self.run(simd, range, cell, model))
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        range: usize,
        cell: Cell<'_>,
        model: &Model<'_>,
    ) -> Result<(), Error> {
        let Cell {
            tokens,
            words,
            totals,
            mut stream,
        } = cell;
        let width = self.width;
        let mut row = Table::new("the sampler", 1, size_of::<Row>() / size_of::<f32>())?;
        let row = row.first_chunk_mut().expect("the table is one row");
        let mut weights = Weights::new(row, totals, model)?;
        let mut sums = Table::new("the sampler", 1, width)?;
        let mut by_group = vec![0.0; weights.priors.len()];
        let mut last: Option<Token> = None;
        for at in 0..tokens.len() {
            model.control.check()?;
            self.prefetch(&tokens[at..]);
            let token = tokens[at];
            let counts = &mut words[token.word as usize * width..][..width];
            let same_word = last.filter(|last| last.word == token.word);
            if same_word.is_none() {
                weights.select(simd, counts);
            }
            weights.add(counts, token.topic, -1);
            let draw = Draw {
                simd,
                weights: &weights,
                line: Line::new(simd, vectors_mut(&mut sums)),
                uniforms: stream.random(),
                n_topics: model.n_topics,
            };
            let topic = match self.documents[token.document as usize] {
                Document::List { start, length } => {
                    let list = &mut self.lists[start..][..length.into()];
                    let place = usize::from(self.places[range][at]);
                    list[place] = NO_TOPIC;
                    list[place] = draw.for_list(list);
                    list[place]
                }
                Document::Row { start } => {
                    let row = &mut self.rows[start..][..width];
                    row[usize::from(token.topic)] -= 1;
                    let twin = same_word.filter(|last| last.document == token.document);
                    let changed = twin.map(|twin| [twin.topic, token.topic]);
                    let topic = draw.for_row(groups(row), &mut by_group, changed);
                    row[usize::from(topic)] += 1;
                    topic
                }
            };
            weights.add(counts, topic, 1);
            tokens[at].topic = topic;
            last = Some(tokens[at]);
        }
        Ok(())
    }

    /// Asks for what the tokens after the first will need.
    #[inline(always)]
    fn prefetch(&self, tokens: &[Token]) {
        let Some([_, next, later]) = tokens.first_chunk() else {
            return;
        };
        prefetch(&self.documents, later.document as usize);
        match self.documents[next.document as usize] {
            Document::List { start, .. } => {
                (0..6).for_each(|line| prefetch(&self.lists, start + line * 2 * PER_LINE));
            }
            Document::Row { start } => prefetch(&self.rows, start + usize::from(next.topic)),
        }
    }
}

/// One token's draw. The token itself is already out of all counts.
struct Draw<'a, S: Simd> {
    simd: S,
    weights: &'a Weights<'a>,
    line: Line<'a, S>,
    uniforms: [f32; 2],
    n_topics: usize,
}

impl<S: Simd> Draw<'_, S> {
    /// Draws either one of the document's other tokens, and takes its topic, or from the prior.
    #[inline(always)]
    fn for_list(mut self, list: &[u16]) -> u16 {
        let (simd, row) = (self.simd, &*self.weights.row);
        for topics in vectors(list) {
            self.line
                .push(f32x8::from_fn(simd, |lane| row[usize::from(topics[lane])]));
        }
        for priors in vectors(&self.weights.priors) {
            self.line
                .push(f32x8::from_fn(simd, |lane| priors[lane] as f32));
        }
        let position = self.line.draw(self.uniforms[0]);
        match list.get(position) {
            Some(&topic) => self.clamp(topic.into()),
            None => self.in_group(position - list.len(), |_| &[0; GROUP]),
        }
    }

    /// `by_group` keeps the document's part of each group. When the same word comes again, only
    /// the groups of the two `changed` topics need new sums.
    #[inline(always)]
    fn for_row(
        mut self,
        row: &[[i32; GROUP]],
        by_group: &mut [f32],
        changed: Option<[u16; 2]>,
    ) -> u16 {
        let simd = self.simd;
        if let Some(topics) = changed {
            for group in topics.map(|topic| usize::from(topic) / GROUP) {
                by_group[group] = self.weights.weigh_counts(simd, group, &row[group]);
            }
        } else {
            for (group, (sum, counts)) in by_group.iter_mut().zip(row).enumerate() {
                *sum = self.weights.weigh_counts(simd, group, counts);
            }
        }
        for (priors, sums) in vectors(&self.weights.priors).iter().zip(vectors(by_group)) {
            self.line
                .push(f32x8::from_fn(simd, |lane| priors[lane] as f32) + load(simd, sums));
        }
        self.in_group(self.line.draw(self.uniforms[0]), |group| &row[group])
    }

    #[inline(always)]
    fn in_group<'c>(&self, group: usize, counts: impl Fn(usize) -> &'c [i32; GROUP]) -> u16 {
        let group = group.min((self.n_topics - 1) / GROUP);
        self.clamp(
            self.weights
                .draw_in_group(self.simd, group, counts(group), self.uniforms[1]),
        )
    }

    /// Only rounding can land in the padding.
    #[inline(always)]
    fn clamp(&self, topic: usize) -> u16 {
        topic.min(self.n_topics - 1) as u16
    }
}
