//! A growing set of keys, in buckets of about one cache line.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::keys::{Disorder, by_width, hash_key, same, sort_keys};
use super::probing::{home, prefetch};
use super::zeroed::Zeroed;
use crate::base::{Budget, Result};

/// The width of the keys is given with each call, so that the caller's loop is compiled for it.
#[derive(Default)]
pub(crate) struct KeySet {
    /// A slot of zeros is empty. A bucket fills from its start, and overflows into the next.
    slots: Zeroed<u64>,
    buckets: usize,
    /// How many keys it takes before it grows, and how many of those are left.
    capacity: usize,
    room: usize,
    has_zero: bool,
}

/// The keys of a set in order, in the memory that the set had.
pub(crate) struct SortedKeys(Zeroed<u64>, usize);

#[inline(always)]
fn is_zero(key: &[u64]) -> bool {
    key.iter().fold(0, |any, word| any | word) == 0
}

/// The keys in a bucket.
#[inline(always)]
fn per_bucket(width: usize) -> usize {
    (8 / width).max(2)
}

impl KeySet {
    pub(crate) fn len(&self) -> usize {
        self.capacity - self.room + usize::from(self.has_zero)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, width: usize, hash: u64) {
        self.prefetch_bucket(width, home(hash, self.buckets));
    }

    /// Adds a key and says whether it is new, if that takes no more than its own bucket.
    #[inline(always)]
    pub(crate) fn try_insert<S: Simd>(&mut self, simd: S, key: &[u64], hash: u64) -> Option<bool> {
        if self.room == 0 || is_zero(key) {
            return None;
        }
        let bucket = home(hash, self.buckets);
        let placed =
            match (key, self.slots[bucket * per_bucket(key.len()) * key.len()..].first_chunk()) {
                (&[word], Some(&slots)) => {
                    let slots: u64x8<S> = slots.simd_into(simd);
                    // Not through `map`: where that is not inlined, neither are the vector instructions.
                    let (own, empty) =
                        (slots.simd_eq(word).to_bitmask(), slots.simd_eq(0).to_bitmask());
                    self.fill(bucket, key, ((empty | 1 << 8).trailing_zeros() as usize, own != 0))
                }
                _ => self.place_in(bucket, key),
            };
        if placed.is_none() {
            self.prefetch_bucket(key.len(), bucket + 1);
        }
        placed
    }

    /// Adds a key, and says whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: &[u64], hash: u64, budget: &Budget) -> Result<bool> {
        if self.room == 0 {
            self.resize(key.len(), 2 * self.buckets.max(1), budget)?;
        }
        if is_zero(key) {
            return Ok(!std::mem::replace(&mut self.has_zero, true));
        }
        Ok(self.place(key, hash))
    }

    /// Makes room for about `keys` in all, which saves growing step by step.
    pub(crate) fn expect(&mut self, width: usize, keys: usize, budget: &Budget) -> Result<()> {
        let buckets = (keys + keys / 2) / per_bucket(width) + 1;
        if buckets > self.buckets { self.resize(width, buckets, budget) } else { Ok(()) }
    }

    /// Appends the keys, in no order.
    pub(crate) fn list(&self, width: usize, keys: &mut Vec<u64>) {
        by_width!(width, |width| {
            let held = self.slots.chunks_exact(width).filter(|key| !is_zero(key));
            held.for_each(|key| keys.extend_from_slice(key));
        });
        keys.resize(keys.len() + width * usize::from(self.has_zero), 0);
    }

    pub(crate) fn sorted(mut self, width: usize, budget: &Budget) -> Result<SortedKeys> {
        let (words, kept) = (self.len() * width, compact(&mut self.slots, width));
        self.slots[kept..words].fill(0);
        // Wide keys are sorted through references and a copy.
        budget.claim(if width > 2 { words / width * (16 + 8 * width) } else { 0 })?;
        sort_keys(&mut self.slots[..words], width, Disorder::Random);
        Ok(SortedKeys(self.slots, words))
    }

    #[inline(always)]
    fn prefetch_bucket(&self, width: usize, bucket: usize) {
        prefetch(self.slots.as_ptr().wrapping_add(bucket * per_bucket(width) * width));
    }

    #[inline(always)]
    fn place(&mut self, key: &[u64], hash: u64) -> bool {
        let mut bucket = home(hash, self.buckets);
        loop {
            if let Some(is_new) = self.place_in(bucket, key) {
                return is_new;
            }
            bucket = if bucket + 1 == self.buckets { 0 } else { bucket + 1 };
        }
    }

    /// It fails if the bucket is full of others. No other branch is taken, as none could be predicted.
    #[inline(always)]
    fn place_in(&mut self, bucket: usize, key: &[u64]) -> Option<bool> {
        let (width, count) = (key.len(), per_bucket(key.len()));
        let (mut filled, mut is_there) = (0, false);
        for slot in self.slots[bucket * count * width..][..count * width].chunks_exact(width) {
            (filled, is_there) = (filled + usize::from(!is_zero(slot)), is_there | same(slot, key));
        }
        self.fill(bucket, key, (filled, is_there))
    }

    /// Puts a key after those that fill a bucket so far, unless it is there.
    #[inline(always)]
    fn fill(
        &mut self,
        bucket: usize,
        key: &[u64],
        (filled, is_there): (usize, bool),
    ) -> Option<bool> {
        let (width, count) = (key.len(), per_bucket(key.len()));
        if filled + count * usize::from(is_there) == count {
            return None;
        }
        let slot = &mut self.slots[(bucket * count + filled % count) * width..][..width];
        slot.iter_mut()
            .zip(key)
            .for_each(|(word, &new)| *word = select_unpredictable(is_there, *word, new));
        self.room -= usize::from(!is_there);
        Some(!is_there)
    }

    #[cold]
    fn resize(&mut self, width: usize, buckets: usize, budget: &Budget) -> Result<()> {
        let slots = buckets * per_bucket(width);
        let mut old = std::mem::replace(&mut self.slots, Zeroed::resident(slots * width, budget)?);
        (self.buckets, self.capacity, self.room) = (buckets, slots * 4 / 5, slots * 4 / 5);
        let kept = compact(&mut old, width);
        by_width!(width, |width| {
            old[..kept].chunks_exact(width).for_each(|key| _ = self.place(key, hash_key(key)));
        });
        Ok(())
    }
}

/// Moves the keys to the front, and gives their words.
fn compact(slots: &mut [u64], width: usize) -> usize {
    let mut kept = 0;
    by_width!(width, |width| {
        for at in (0..slots.len()).step_by(width) {
            let is_key = !is_zero(&slots[at..at + width]);
            (0..width).for_each(|word| slots[kept + word] = slots[at + word]);
            kept += width * usize::from(is_key);
        }
    });
    kept
}

impl SortedKeys {
    pub(crate) fn words(&self) -> &[u64] {
        &self.0[..self.1]
    }
}
