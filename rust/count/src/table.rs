//! A hash table from small keys to numbers, for tables that outgrow the cache.
//!
//! Waiting for memory is most of a lookup. A key's place here is known from its hash alone, so a
//! caller can [`prefetch`](Table::prefetch) many keys and then wait for them all at once, which
//! hashbrown does not offer.

use std::hash::BuildHasher;

use doxa_base::simd::prefetch;
use hashbrown::DefaultHashBuilder;

use crate::GAP;

/// How many keys to prefetch before looking them up. Their slots fit the first-level cache.
pub const AHEAD: usize = 256;

/// Linear probing, at most half full. A key is `N` words, up to four.
pub struct Table<const N: usize> {
    /// A vacant slot has the number [`GAP`].
    slots: Vec<([u32; N], u32)>,
    len: usize,
    hasher: DefaultHashBuilder,
}

impl<const N: usize> Default for Table<N> {
    fn default() -> Self {
        Self::with_capacity(32)
    }
}

impl<const N: usize> Table<N> {
    pub fn with_capacity(keys: usize) -> Self {
        Self {
            slots: vec![([0; N], GAP); 2 * keys + 2],
            len: 0,
            hasher: DefaultHashBuilder::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn prefetch(&self, key: [u32; N]) {
        prefetch(&self.slots, self.home(key));
    }

    /// The key's number, or [`GAP`].
    #[inline(always)]
    pub fn get(&self, key: [u32; N]) -> u32 {
        self.slots[self.slot(key)].1
    }

    /// The key's number, which is `next` if the key is new.
    #[inline(always)]
    pub fn get_or_insert(&mut self, key: [u32; N], next: u32) -> u32 {
        let slot = self.slot(key);
        if self.slots[slot].1 != GAP {
            return self.slots[slot].1;
        }
        self.slots[slot] = (key, next);
        self.len += 1;
        if 2 * self.len > self.slots.len() {
            self.grow();
        }
        next
    }

    /// Every key and its number, in no set order.
    pub fn into_entries(self) -> impl Iterator<Item = ([u32; N], u32)> {
        self.slots.into_iter().filter(|&(_, number)| number != GAP)
    }

    #[inline(always)]
    fn home(&self, key: [u32; N]) -> usize {
        let packed = (key.iter().rev()).fold(0, |packed, &word| packed << 32 | u128::from(word));
        // Spreads the low bits, in which the hashes of neighboring keys differ most, to the top.
        let hash = self
            .hasher
            .hash_one(packed)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that holds the key, or the vacant one where it belongs.
    #[inline(always)]
    fn slot(&self, key: [u32; N]) -> usize {
        let mut slot = self.home(key);
        while self.slots[slot].0 != key && self.slots[slot].1 != GAP {
            slot = if slot + 1 == self.slots.len() {
                0
            } else {
                slot + 1
            };
        }
        slot
    }

    /// Homes rise with the hash, so the larger table is written in order.
    #[cold]
    fn grow(&mut self) {
        let larger = vec![([0; N], GAP); 2 * self.slots.len()];
        for (key, number) in std::mem::replace(&mut self.slots, larger) {
            if number != GAP {
                let slot = self.slot(key);
                self.slots[slot] = (key, number);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_numbers_as_the_table_grows() {
        let mut table = Table::with_capacity(0);
        for number in (0..1000).chain(0..1000) {
            let next = table.len() as u32;
            assert_eq!(table.get_or_insert([number % 7, number], next), number);
        }
        assert_eq!((table.get([0, 0]), table.get([1, 0])), (0, GAP));
        assert_eq!(table.into_entries().count(), 1000);
    }
}
