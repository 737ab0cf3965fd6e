//! Finds the chunks of a text, and numbers them in order of first use.

use fearless_simd::{prelude::*, u8x16, u8x64};
use hashbrown::HashMap;

use crate::table::{AHEAD, Table};

/// The bytes searched for spaces at once.
const BLOCK: usize = 64;
/// The bytes searched for the end of a chunk at once.
const WINDOW: usize = 16;
/// A chunk of up to this many bytes is its own key, padded with zeros, which no chunk holds.
const SHORT: usize = 12;
const BYTES_PER_NEW_CHUNK: usize = 5;
const MOST_EXPECTED: usize = 1 << 15;

type Key = [u32; SHORT / 4];

/// The chunks of some texts.
#[derive(Default)]
pub struct Found {
    pub numbers: Vec<u32>,
    /// Where each starts in its text, in characters.
    pub offsets: Vec<u32>,
    /// The chunks never seen before, each followed by a space.
    pub unseen: Vec<u8>,
    unseen_lengths: Vec<usize>,
}

impl Found {
    pub fn unseen_chunks(&self) -> impl Iterator<Item = &[u8]> {
        self.unseen_lengths.iter().scan(0, |start, length| {
            let chunk = &self.unseen[*start..][..*length];
            *start += length + 1;
            Some(chunk)
        })
    }
}

#[derive(Default)]
pub struct Chunks {
    short: Table<{ SHORT / 4 }>,
    long: HashMap<Vec<u8>, u32>,
    // Scratch space for one text.
    padded: Vec<u8>,
    starts: Vec<u32>,
    keys: Vec<Option<Key>>,
}

impl Chunks {
    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    /// Sizes an empty table for so much text. Growing it takes longer than filling it.
    pub fn expect(&mut self, bytes: usize) {
        if self.len() == 0 {
            self.short = Table::with_capacity((bytes / BYTES_PER_NEW_CHUNK).min(MOST_EXPECTED));
        }
    }

    /// Appends the chunks of a UTF-8 text to `found`.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, text: &[u8], found: &mut Found) {
        self.padded.clear();
        self.padded.extend_from_slice(text);
        self.padded.extend([b' '; BLOCK]);
        self.starts.clear();
        find_starts(simd, &self.padded, &mut self.starts, &mut found.offsets);

        let first = found.numbers.len();
        found.numbers.resize(first + self.starts.len(), 0);
        let numbers = found.numbers[first..].chunks_mut(AHEAD);
        let (padded, mut next) = (&self.padded[..], self.len() as u32);
        for (starts, numbers) in self.starts.chunks(AHEAD).zip(numbers) {
            self.keys.resize(starts.len(), None);
            for (&start, key) in starts.iter().zip(&mut self.keys) {
                *key = key_at(simd, &padded[start as usize..]);
                self.short.prefetch(key.unwrap_or_default());
            }
            for ((&start, &key), number) in starts.iter().zip(&self.keys).zip(numbers) {
                let chunk = || first_chunk(simd, &padded[start as usize..]);
                *number = match key {
                    Some(key) => self.short.get_or_insert(key, next),
                    None => *self.long.entry_ref(chunk()).or_insert(next),
                };
                if *number == next {
                    let chunk = chunk();
                    found.unseen_lengths.push(chunk.len());
                    found.unseen.extend_from_slice(chunk);
                    found.unseen.push(b' ');
                    next += 1;
                }
            }
        }
    }
}

/// Appends where each chunk starts, in bytes and in characters. The last block may be ignored.
#[inline(always)]
fn find_starts<S: Simd>(simd: S, padded: &[u8], starts: &mut Vec<u32>, offsets: &mut Vec<u32>) {
    let (mut follows_space, mut n_characters) = (1, 0);
    for (first, block) in (0..).step_by(BLOCK).zip(padded.as_chunks::<BLOCK>().0) {
        let bytes = u8x64::load_array_ref(simd, block);
        let spaces = bytes.simd_le(b' ').to_bitmask();
        let line_breaks = bytes.simd_eq(b'\n').to_bitmask();
        let characters = !(bytes & 0xC0).simd_eq(0x80).to_bitmask();
        let mut left = !spaces & (spaces << 1 | follows_space) | line_breaks;
        let count = left.count_ones();
        let mut lowest = move || {
            let bit = left.trailing_zeros();
            left &= left - 1;
            bit
        };
        let done = starts.len();
        starts.extend((0..count).map(|_| first + lowest()));
        offsets.extend(starts[done..].iter().map(|start| {
            n_characters + (characters & !(u64::MAX << (start - first))).count_ones()
        }));
        follows_space = spaces >> (BLOCK - 1);
        n_characters += characters.count_ones();
    }
}

/// The bytes before the first space or control character, or a number above [`WINDOW`].
#[inline(always)]
fn length_in<S: Simd>(simd: S, window: &[u8; WINDOW]) -> usize {
    let spaces = u8x16::load_array_ref(simd, window).simd_le(b' ');
    spaces.to_bitmask().trailing_zeros() as usize
}

/// The chunk that `rest` starts with.
#[inline(always)]
fn first_chunk<S: Simd>(simd: S, rest: &[u8]) -> &[u8] {
    let mut length = 0;
    for window in rest.as_chunks().0 {
        let part = length_in(simd, window);
        length += part.min(WINDOW);
        if part < WINDOW {
            break;
        }
    }
    &rest[..length.max(1)]
}

/// The key of the chunk that `rest` starts with, if the chunk is short.
#[inline(always)]
fn key_at<S: Simd>(simd: S, rest: &[u8]) -> Option<Key> {
    let window = rest.first_chunk().expect("a block of padding follows");
    let length = length_in(simd, window);
    (length <= SHORT).then(|| {
        let key = u128::from_le_bytes(*window) & ((1 << (8 * length.max(1))) - 1);
        [key as u32, (key >> 32) as u32, (key >> 64) as u32]
    })
}
