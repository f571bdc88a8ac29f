//! A hash table with open addressing, which threads read and add to without a lock.
//!
//! A large table is bound by the latency of memory. So a key is looked for in one bucket, which for
//! keys of one word is one cache line, and short tags find it there without a branch.

#![allow(unsafe_code, reason = "a slot's key is written once, and published by its entry")]

use std::cell::UnsafeCell;
use std::hash::{BuildHasher, Hash};
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use hashbrown::DefaultHashBuilder;

use super::probing::{home, prefetch};
use super::zeroed::{Zeroable, Zeroed};
use super::{VACANT, Written, overwrite};
use crate::base::{Budget, Result};

/// Set in every hash.
pub(super) const HASH_BIT: u64 = 1 << 32;

const SLOTS: usize = 5;
const TAG_BITS: usize = 6;

/// The lowest bit of each slot's tag.
const TAG_ONES: u32 = 0o01_0101_0101;

/// Slots fill in order. A slot is taken by setting its tag, and its key is there once its entry is.
#[repr(C)]
struct Bucket<K> {
    tags: AtomicU32,
    entries: [AtomicU32; SLOTS],
    keys: [UnsafeCell<MaybeUninit<K>>; SLOTS],
}

// SAFETY: zeros are a bucket of vacant slots.
unsafe impl<K> Zeroable for Bucket<K> {}
// SAFETY: one thread writes a key, before any other can read it.
unsafe impl<K: Send + Sync> Sync for Bucket<K> {}

/// Six bits of a hash that [`home`] does not use. They are never zero.
#[inline]
fn tag(hash: u64) -> u32 {
    ((hash % 64) as u32).max(1)
}

/// How many slots are taken.
#[inline]
fn taken(tags: u32) -> usize {
    ((u32::BITS - tags.leading_zeros()) as usize).div_ceil(TAG_BITS)
}

/// The slots that have `tag`.
#[inline]
fn matches(tags: u32, tag: u32) -> impl Iterator<Item = usize> {
    let (differences, low_bits) = (tags ^ (tag * TAG_ONES), 31 * TAG_ONES);
    let mut found = !(((differences & low_bits) + low_bits) | differences) & (32 * TAG_ONES);
    std::iter::from_fn(move || {
        // 43 / 256 is a sixth, near enough.
        let slot = (found != 0).then(|| found.trailing_zeros() as usize * 43 / 256);
        found &= found.wrapping_sub(1);
        slot
    })
}

impl<K> Bucket<K> {
    /// A slot's entry and key, unless it is vacant or being written.
    #[inline]
    fn read(&self, slot: usize) -> Option<(u32, &K)> {
        let entry = self.entries.get(slot)?.load(Acquire);
        // SAFETY: the acquired entry was released after the key was written.
        (entry != VACANT).then(|| (entry, unsafe { (*self.keys[slot].get()).assume_init_ref() }))
    }

    fn drain(&mut self) -> impl Iterator<Item = (K, u32)> {
        self.entries.iter_mut().zip(&mut self.keys).filter_map(|(entry, key)| {
            let entry = std::mem::replace(entry.get_mut(), VACANT);
            // SAFETY: the key was there, and is not read again now that its entry is vacant.
            (entry != VACANT).then(|| (unsafe { key.get_mut().assume_init_read() }, entry))
        })
    }
}

/// Its users keep it from filling up, so every probe ends at a bucket with room.
pub(super) struct Hashed<K> {
    buckets: Zeroed<Bucket<K>>,
    keys: AtomicUsize,
    /// How many keys it should hold.
    most: usize,
    hasher: DefaultHashBuilder,
}

impl<K: Clone + Eq + Hash> Hashed<K> {
    pub(super) fn new() -> Self {
        let hasher = DefaultHashBuilder::default();
        Self { buckets: Zeroed::empty(), keys: AtomicUsize::new(0), most: 0, hasher }
    }

    /// The hash of `key`, whose bucket is fetched meanwhile.
    #[inline]
    pub(super) fn prefetch(&self, key: &K) -> u64 {
        let hash = self.hasher.hash_one(key) | HASH_BIT;
        let bucket = self.buckets.as_ptr().wrapping_add(home(hash, self.buckets.len()));
        for offset in (0..size_of::<Bucket<K>>().min(192)).step_by(64) {
            prefetch(bucket.wrapping_byte_add(offset));
        }
        if !size_of::<Bucket<K>>().is_multiple_of(64) {
            prefetch(bucket.wrapping_byte_add(size_of::<Bucket<K>>().min(192) - 1));
        }
        hash
    }

    #[inline]
    pub(super) fn get(&self, key: &K, hash: u64) -> u32 {
        let mut at = home(hash, self.buckets.len());
        while let Some(bucket) = self.buckets.get(at) {
            let tags = bucket.tags.load(Relaxed);
            for slot in matches(tags, tag(hash)) {
                if let Some((entry, held)) = bucket.read(slot)
                    && held == key
                {
                    return entry;
                }
            }
            if tags >> (TAG_BITS * (SLOTS - 1)) == 0 {
                break;
            }
            at = next(at, self.buckets.len());
        }
        VACANT
    }

    pub(super) fn set(&self, key: &K, hash: u64, entry: u32) -> Written {
        assert_ne!(entry, VACANT);
        let mut at = home(hash, self.buckets.len());
        'probe: while let Some(bucket) = self.buckets.get(at) {
            let tags = bucket.tags.load(Relaxed);
            for slot in matches(tags, tag(hash)) {
                let Some((_, held)) = bucket.read(slot) else {
                    std::thread::yield_now();
                    continue 'probe;
                };
                if held == key {
                    return overwrite(&bucket.entries[slot], entry);
                }
            }
            let slot = taken(tags);
            if slot == SLOTS {
                at = next(at, self.buckets.len());
                continue;
            }
            // Cloned first, so that no panic can leave the slot half written.
            let (key, with_slot) = (key.clone(), tags | tag(hash) << (TAG_BITS * slot));
            if bucket.tags.compare_exchange(tags, with_slot, Relaxed, Relaxed).is_ok() {
                // SAFETY: winning the exchange gave this thread the slot alone.
                unsafe { (*bucket.keys[slot].get()).write(key) };
                bucket.entries[slot].store(entry, Release);
                return Written::Added;
            }
        }
        Written::NoRoom
    }

    pub(super) fn count(&self, added: usize) {
        self.keys.fetch_add(added, Relaxed);
    }

    pub(super) fn is_crowded(&self, more: usize) -> bool {
        !self.buckets.is_empty() && self.keys.load(Relaxed) + more > self.most
    }

    pub(super) fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        let needed = *self.keys.get_mut() + more;
        if needed <= self.most {
            return Ok(());
        }
        // From a third full to two thirds.
        let length = (needed * 3 / SLOTS).max(64);
        if let Err(refusal) = budget.claim(length.saturating_mul(size_of::<Bucket<K>>())) {
            // Longer probes are better than no answer.
            self.most = self.buckets.len() * SLOTS / 16 * 15;
            return if needed <= self.most { Ok(()) } else { Err(refusal) };
        }
        let mut buckets = Zeroed::<Bucket<K>>::new(length)?;
        buckets.expect_full();
        // Homes keep their order at any size, so this reads and writes front to back.
        for (key, entry) in self.buckets.iter_mut().flat_map(Bucket::drain) {
            let hash = self.hasher.hash_one(&key) | HASH_BIT;
            let mut at = home(hash, length);
            while taken(*buckets[at].tags.get_mut()) == SLOTS {
                at = next(at, length);
            }
            let bucket = &mut buckets[at];
            let slot = taken(*bucket.tags.get_mut());
            *bucket.tags.get_mut() |= tag(hash) << (TAG_BITS * slot);
            (bucket.entries[slot], bucket.keys[slot]) =
                (entry.into(), MaybeUninit::new(key).into());
        }
        (self.buckets, self.most) = (buckets, length * SLOTS * 2 / 3);
        Ok(())
    }
}

impl<K> Drop for Hashed<K> {
    fn drop(&mut self) {
        if std::mem::needs_drop::<K>() {
            self.buckets.iter_mut().flat_map(Bucket::drain).for_each(drop);
        }
    }
}

#[inline]
fn next(at: usize, length: usize) -> usize {
    if at + 1 == length { 0 } else { at + 1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::CLAIMED;

    #[test]
    fn threads_that_add_the_same_keys_add_each_once() {
        let mut table = Hashed::<String>::new();
        table.reserve(20_000, &Budget::default()).unwrap();
        let add_all = |entry: u32| {
            let add = |key: &String| table.set(key, table.prefetch(key), entry) == Written::Added;
            table.count((0..20_000).map(|key| key.to_string()).filter(add).count());
        };
        std::thread::scope(|scope| {
            (1..=4).for_each(|entry| drop(scope.spawn(move || add_all(entry))));
        });
        assert_eq!(*table.keys.get_mut(), 20_000);

        table.reserve(100_000, &Budget::default()).unwrap();
        let get = |key: u32| table.get(&key.to_string(), table.prefetch(&key.to_string()));
        assert!((0..20_000).all(|key| get(key) > CLAIMED) && get(20_000) == VACANT);
    }
}
