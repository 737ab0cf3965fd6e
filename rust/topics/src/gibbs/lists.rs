//! For each document or word, a list of the topics that it has tokens in, with their counts.
//!
//! A count that falls to zero stays in its list until it is reused or tidied away, so most draws
//! change no list's shape.

use doxa_base::{memory, simd::prefetch};

use crate::Error;
use crate::lanes::{LANES, vectors};

/// Fills the places of a block that are not in use. It is no topic's number.
pub(super) const NO_TOPIC: u16 = u16::MAX;

/// A vector of entries.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub counts: [i32; LANES],
    pub topics: [u16; LANES],
}

const EMPTY: Block = Block {
    counts: [0; LANES],
    topics: [NO_TOPIC; LANES],
};

#[derive(Clone, Copy)]
struct Span {
    first_block: u32,
    entries: u32,
}

#[derive(Clone)]
pub(super) struct Lists {
    n_topics: usize,
    spans: Vec<Span>,
    blocks: Vec<Block>,
}

impl Lists {
    /// Empty lists. An item with `size` tokens can be in no more topics than that.
    pub fn new(sizes: &[usize], n_topics: usize) -> Result<Self, Error> {
        let mut n_blocks = 0;
        let reserve = |&size: &usize| {
            let first_block = n_blocks as u32;
            n_blocks += size.min(n_topics).div_ceil(LANES);
            Span {
                first_block,
                entries: 0,
            }
        };
        Ok(Self {
            n_topics,
            spans: sizes.iter().map(reserve).collect(),
            blocks: memory::table("the topics' counts", n_blocks, 1, EMPTY)?,
        })
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn blocks(&self, item: usize) -> &[Block] {
        &self.blocks[self.spans[item].blocks()]
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self, item: usize) -> &mut [Block] {
        &mut self.blocks[self.spans[item].blocks()]
    }

    /// The item's topics and their counts, some of which may be zero.
    #[inline(always)]
    pub fn entries(&self, item: usize) -> impl Iterator<Item = (u16, i32)> {
        let blocks = self.blocks(item).iter();
        blocks.flat_map(|block| block.topics.into_iter().zip(block.counts))
    }

    #[inline(always)]
    pub fn prefetch(&self, item: usize) {
        let first = self.spans[item].first_block as usize;
        (first..first + 4).for_each(|block| prefetch(&self.blocks, block));
    }

    pub fn add(&mut self, item: usize, topic: u16, change: i32) {
        let span = &mut self.spans[item];
        let blocks = &mut self.blocks[span.first_block as usize..];
        let used = &blocks[..span.blocks().len()];
        let at = find(used, |block| &block.topics, topic)
            .or_else(|| find(used, |block| &block.counts, 0))
            .unwrap_or(span.entries as usize);
        if at == used.len() * LANES {
            blocks[at / LANES] = EMPTY;
        }
        span.entries = span.entries.max(at as u32 + 1);
        blocks[at / LANES].topics[at % LANES] = topic;
        blocks[at / LANES].counts[at % LANES] += change;
    }

    /// Gives the item these entries, whose topics are distinct, in place of its own.
    #[inline(always)]
    pub fn replace(&mut self, item: usize, entries: Writer<'_>) {
        let Writer {
            topics,
            counts,
            length,
        } = entries;
        topics[length..][..LANES].fill(NO_TOPIC);
        counts[length..][..LANES].fill(0);
        self.spans[item].entries = length as u32;
        let new = vectors(topics).iter().zip(vectors(counts));
        for (block, (&topics, &counts)) in self.blocks_mut(item).iter_mut().zip(new) {
            *block = Block { counts, topics };
        }
    }

    /// Drops the zeros, and sorts each list by topic.
    pub fn tidy(&mut self) {
        let (mut sorted, mut entries) = (Vec::new(), Entries::new(self.n_topics));
        for item in 0..self.len() {
            sorted.clear();
            sorted.extend(self.entries(item));
            sorted.sort_by_key(|&(topic, _)| topic);
            let mut kept = entries.writer();
            (sorted.iter()).for_each(|&(topic, count)| kept.keep_nonzero(topic, count));
            self.replace(item, kept);
        }
    }
}

/// Room in which to put one list together.
pub(super) struct Entries {
    topics: Vec<u16>,
    counts: Vec<i32>,
}

pub(super) struct Writer<'a> {
    topics: &'a mut [u16],
    counts: &'a mut [i32],
    length: usize,
}

impl Entries {
    pub fn new(n_topics: usize) -> Self {
        Self {
            topics: vec![0; n_topics + LANES],
            counts: vec![0; n_topics + LANES],
        }
    }

    /// Starts an empty list.
    #[inline(always)]
    pub fn writer(&mut self) -> Writer<'_> {
        Writer {
            counts: &mut self.counts[..self.topics.len()],
            topics: &mut self.topics,
            length: 0,
        }
    }
}

impl Writer<'_> {
    /// Writes in any case, since a branch here could not be predicted.
    #[inline(always)]
    pub fn keep_nonzero(&mut self, topic: u16, count: i32) {
        (self.topics[self.length], self.counts[self.length]) = (topic, count);
        self.length += usize::from(count != 0);
    }
}

impl Span {
    #[inline(always)]
    fn blocks(self) -> std::ops::Range<usize> {
        let first = self.first_block as usize;
        first..first + (self.entries as usize).div_ceil(LANES)
    }
}

/// The first entry whose `field` has this value.
fn find<T: Copy + PartialEq>(
    blocks: &[Block],
    field: impl Fn(&Block) -> &[T; LANES],
    value: T,
) -> Option<usize> {
    // Without an early exit, the compiler compares a whole block at once.
    let holds = |block| {
        field(block)
            .iter()
            .fold(false, |is, &at| is | (at == value))
    };
    let block = blocks.iter().position(holds)?;
    let lane = field(&blocks[block]).iter().position(|&at| at == value)?;
    Some(block * LANES + lane)
}
