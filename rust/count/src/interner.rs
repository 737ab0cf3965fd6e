//! Numbers byte strings in order of arrival.
//!
//! The full table is many megabytes, and waiting for it took most of a scan. So a small cache
//! answers for the common words first, and the rest are then looked up together.

use std::ops::Range;

use hashbrown::HashMap;

const CACHE_BITS: u32 = 14;
const SHORT: usize = 12;

/// A short string is its own key, padded with zeros, so finding it follows no pointer.
type Key = [u32; SHORT / 4];

#[derive(Default)]
pub struct Interner {
    cache: Vec<(Key, u32)>,
    misses: Vec<usize>,
    short: HashMap<Key, u32>,
    long: HashMap<Vec<u8>, u32>,
}

impl Interner {
    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    /// Appends the number of each span of `text`, and reports the spans that are new.
    /// No span may be empty or hold a zero byte.
    pub fn intern(
        &mut self,
        text: &[u8],
        spans: &[Range<usize>],
        numbers: &mut Vec<u32>,
        mut report_new: impl FnMut(Range<usize>),
    ) {
        // A few short texts would spend longer clearing the cache than they gain from it.
        let slots = (self.len() + 1).next_power_of_two().min(1 << CACHE_BITS);
        self.cache.resize(slots, Default::default());
        self.misses.resize(spans.len(), 0);
        let (cache, misses) = (&mut self.cache[..], &mut self.misses[..]);
        let (first, mut n_misses) = (numbers.len(), 0);
        numbers.resize(first + spans.len(), 0);
        for (at, (span, number)) in spans.iter().zip(&mut numbers[first..]).enumerate() {
            let (key, slot) = key_and_slot(text, span, slots);
            let (cached, cached_number) = cache[slot];
            let differences = (cached[0] ^ key[0]) | (cached[1] ^ key[1]) | (cached[2] ^ key[2]);
            // No branch, since misses cannot be predicted.
            misses[n_misses] = at;
            n_misses += usize::from((differences != 0) | (span.len() > SHORT));
            *number = cached_number;
        }
        for &at in &misses[..n_misses] {
            let span = spans[at].clone();
            let next = (self.short.len() + self.long.len()) as u32;
            let number = if span.len() > SHORT {
                *self.long.entry_ref(&text[span.clone()]).or_insert(next)
            } else {
                let (key, slot) = key_and_slot(text, &span, slots);
                cache[slot] = (key, *self.short.entry(key).or_insert(next));
                cache[slot].1
            };
            if number == next {
                report_new(span);
            }
            numbers[first + at] = number;
        }
    }
}

/// A span's first bytes as a key, and that key's slot among a power of two.
#[inline]
fn key_and_slot(text: &[u8], span: &Range<usize>, slots: usize) -> (Key, usize) {
    let rest = &text[span.start..];
    let window = rest.first_chunk::<16>().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    let key = u128::from_le_bytes(window) & (u128::MAX >> (128 - 8 * span.len().min(SHORT)));
    let hash = ((key ^ key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_BITS);
    (
        [key as u32, (key >> 32) as u32, (key >> 64) as u32],
        hash as usize & (slots - 1),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_that_share_a_cache_key_keep_their_own_numbers() {
        let text = b"twelve-bytes-and-more";
        let spans = [0..12, 0..13, 0..21, 0..11];
        let (mut interner, mut numbers, mut n_new) = (Interner::default(), Vec::new(), 0);
        for _ in 0..3 {
            interner.intern(text, &spans, &mut numbers, |_| n_new += 1);
        }
        assert_eq!((numbers, n_new), ([0, 1, 2, 3].repeat(3), 4));
    }
}
