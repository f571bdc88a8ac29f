//! A hash table that forgets, so that a search goes on when memory is full.
//!
//! A key has one bucket. When that is full, the entry that was least work to find gives way. Tags
//! show most misses without a lock; anything else locks the one bucket.

#![allow(unsafe_code, reason = "a bucket's slots are guarded by its own lock")]

use std::cell::UnsafeCell;
use std::hash::Hash;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::probing::{home, prefetch};
use super::zeroed::{Zeroable, Zeroed};
use crate::base::{Budget, Result, hash};

const SLOTS: usize = 7;
const FEWEST_BUCKETS: usize = 64;
/// The bytes of a table that the processor's caches hold.
const SMALL: usize = 1 << 21;
const BYTES: u64 = u64::MAX / 0xFF;

/// Slots fill in order, and the one for each byte of `tags` that is not zero is initialized.
#[repr(C)]
struct Bucket<K, E> {
    tags: AtomicU64,
    locked: AtomicBool,
    /// The logarithm of the work behind each entry.
    efforts: UnsafeCell<[u8; SLOTS]>,
    slots: UnsafeCell<[MaybeUninit<(K, E)>; SLOTS]>,
}

// SAFETY: zeros are an unlocked bucket of vacant slots.
unsafe impl<K, E> Zeroable for Bucket<K, E> {}
// SAFETY: the cells are reached only through the lock, as a mutex's contents are.
unsafe impl<K: Send, E: Send> Sync for Bucket<K, E> {}

/// Eight bits of a hash that [`home`] does not use. They are never zero.
#[inline]
fn tag(hash: u64) -> u64 {
    hash & 0x7F | 0x80
}

#[inline]
fn taken(tags: u64) -> usize {
    (u64::BITS - tags.leading_zeros()) as usize / 8
}

/// The top bit of each byte of `tags` that is `tag`, and perhaps of other taken bytes.
#[inline]
fn matches(tags: u64, tag: u64) -> u64 {
    let differences = tags ^ (tag * BYTES);
    differences.wrapping_sub(BYTES) & !differences & (0x80 * BYTES)
}

/// A bucket that this thread alone may use.
struct Held<'a, K, E>(&'a Bucket<K, E>);

impl<'a, K, E> Held<'a, K, E> {
    #[inline]
    fn lock(bucket: &'a Bucket<K, E>) -> Self {
        while bucket.locked.swap(true, Acquire) {
            std::thread::yield_now();
        }
        Self(bucket)
    }

    /// The efforts of all slots, and the slots that are taken.
    #[inline]
    fn contents(&mut self) -> (&mut [u8; SLOTS], &mut [(K, E)]) {
        let taken = taken(self.0.tags.load(Relaxed));
        // SAFETY: the lock is held, and the tags count the initialized slots.
        unsafe {
            (&mut *self.0.efforts.get(), (&mut *self.0.slots.get())[..taken].assume_init_mut())
        }
    }

    #[inline]
    fn find(&mut self, key: &K, tag: u64) -> Option<usize>
    where
        K: Eq,
    {
        let (mut found, slots) = (matches(self.0.tags.load(Relaxed), tag), self.contents().1);
        while found != 0 {
            let slot = found.trailing_zeros() as usize / 8;
            if slots[slot].0 == *key {
                return Some(slot);
            }
            found &= found - 1;
        }
        None
    }

    /// Adds a key, in a vacant slot if `may_fill`.
    #[inline]
    fn add(&mut self, item: (K, E), (tag, effort): (u64, u8), may_fill: bool) {
        let (bucket, (efforts, slots)) = (self.0, self.contents());
        let fills = may_fill && slots.len() < SLOTS;
        let least = (0..slots.len()).min_by_key(|&slot| efforts[slot]);
        let Some(slot) = (if fills { Some(slots.len()) } else { least }) else { return };
        efforts[slot] = effort;
        if fills {
            // SAFETY: the lock is held, and the borrow of the taken slots has ended.
            unsafe { (*bucket.slots.get())[slot].write(item) };
        } else {
            slots[slot] = item;
        }
        let others = bucket.tags.load(Relaxed) & !(0xFF << (8 * slot));
        bucket.tags.store(others | tag << (8 * slot), Relaxed);
    }
}

impl<K, E> Drop for Held<'_, K, E> {
    #[inline]
    fn drop(&mut self) {
        self.0.locked.store(false, Release);
    }
}

impl<K, E> Bucket<K, E> {
    fn drain(&mut self) -> impl Iterator<Item = ((K, E), u8)> {
        let slots = &mut self.slots.get_mut()[..taken(std::mem::take(self.tags.get_mut()))];
        // SAFETY: these were initialized, and are not read again now that their tags are gone.
        slots.iter().map(|slot| unsafe { slot.assume_init_read() }).zip(*self.efforts.get_mut())
    }
}

/// Entries for whole keys, any of which may be lost. Callers give each key's [`hash`].
pub(crate) struct Cache<K, E> {
    /// Only the first `length` are in use. The rest take no memory, and let it grow in place.
    buckets: Zeroed<Bucket<K, E>>,
    length: usize,
    added: AtomicUsize,
    may_grow: bool,
}

impl<K: Clone + Eq + Hash, E: Copy + Default> Cache<K, E> {
    pub(crate) fn new() -> Self {
        Self { buckets: Zeroed::empty(), length: 0, added: AtomicUsize::new(0), may_grow: true }
    }

    #[inline]
    pub(crate) fn prefetch(&self, hash: u64) {
        let bucket = self.buckets.as_ptr().wrapping_add(home(hash, self.length));
        prefetch(bucket);
        prefetch(bucket.wrapping_byte_add(64));
    }

    #[inline]
    pub(crate) fn get(&self, key: &K, hash: u64) -> Option<E> {
        let bucket = self.buckets.get(home(hash, self.length))?;
        if matches(bucket.tags.load(Relaxed), tag(hash)) == 0 {
            return None;
        }
        let mut held = Held::lock(bucket);
        held.find(key, tag(hash)).map(|slot| held.contents().1[slot].1)
    }

    /// Changes the entry of `key`, which took `work` to find, and says whether the key is new.
    ///
    /// Keys may own memory, so when that is `tight` a new one only replaces another.
    #[inline]
    pub(crate) fn update(
        &self,
        (key, hash): (&K, u64),
        (work, tight): (usize, bool),
        change: impl FnOnce(&mut E),
    ) -> bool {
        let Some(bucket) = self.buckets.get(home(hash, self.length)) else { return false };
        let effort = u8::try_from(work.max(1).ilog2()).unwrap_or(u8::MAX);
        let mut held = Held::lock(bucket);
        if let Some(slot) = held.find(key, tag(hash)) {
            let (efforts, slots) = held.contents();
            efforts[slot] = efforts[slot].max(effort);
            change(&mut slots[slot].1);
            return false;
        }
        let mut entry = E::default();
        change(&mut entry);
        held.add((key.clone(), entry), (tag(hash), effort), !tight);
        true
    }

    /// Counts keys that were new. Writers do it in batches, to share less.
    pub(crate) fn count(&self, added: usize) {
        self.added.fetch_add(added, Relaxed);
    }

    /// Whether it should [`grow`](Self::grow). Most entries are cheap and never read, so a large one
    /// may as well fill up first.
    pub(crate) fn is_crowded(&self) -> bool {
        let halves = if self.is_small() { 1 } else { 2 };
        self.may_grow && 2 * self.added.load(Relaxed) >= halves * self.length * SLOTS
    }

    /// Grows as far as memory allows, and if that is not far, never again.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<()> {
        let (old, bytes) = (self.length, size_of::<Bucket<K, E>>());
        let wanted = (old * if self.is_small() { 3 } else { 1 }).max(FEWEST_BUCKETS);
        // Keys that own memory are taken to come to own twice what their slots take.
        let owned = if std::mem::needs_drop::<K>() { 2 * bytes } else { 0 };
        let spare =
            budget.spare(wanted * (bytes + owned) + old * owned).saturating_sub(old * owned);
        let more = (spare / (bytes + owned)).max(FEWEST_BUCKETS.saturating_sub(old));
        self.may_grow = more == wanted;
        if more < old / 8 {
            return Ok(());
        }
        budget.claim(more * bytes)?;
        if old + more > self.buckets.len() {
            self.reserve(old + more, budget)?;
        }
        self.length += more;
        // Homes keep their order, so from the back every key moves to a bucket that is done.
        let mut items = Vec::new();
        for at in (0..old).rev() {
            items.extend(self.buckets[at].drain());
            for (item, effort) in items.drain(..) {
                let hash = hash(&item.0);
                Held(&self.buckets[home(hash, self.length)]).add(item, (tag(hash), effort), true);
            }
        }
        Ok(())
    }

    /// Moves to where there is room for `length` buckets, and if that is many, for far more.
    fn reserve(&mut self, length: usize, budget: &Budget) -> Result<()> {
        let bytes = size_of::<Bucket<K, E>>();
        let ample = if length * bytes < SMALL { 0 } else { budget.spare((length * bytes) << 12) };
        let mut buckets = Zeroed::new(length + ample / bytes).or_else(|_| Zeroed::new(length))?;
        buckets.expect_full();
        buckets[..self.length].swap_with_slice(&mut self.buckets[..self.length]);
        self.buckets = buckets;
        Ok(())
    }

    fn is_small(&self) -> bool {
        self.length * size_of::<Bucket<K, E>>() < SMALL
    }
}

impl<K, E> Drop for Cache<K, E> {
    fn drop(&mut self) {
        if std::mem::needs_drop::<K>() {
            self.buckets.iter_mut().take(self.length).flat_map(Bucket::drain).for_each(drop);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_keeps_the_hardest_entries_and_never_gives_another_keys() {
        let mut cache = Cache::<String, u32>::new();
        cache.grow(&Budget::default()).unwrap();
        let is_hard = |number: &u32| number.is_multiple_of(500);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for (number, key) in (0..20_000).map(|it| (it, it.to_string())) {
                        let work = if is_hard(&number) { 1000 } else { 1 };
                        cache.update((&key, hash(&key)), (work, false), |entry| *entry = number);
                    }
                });
            }
        });
        cache.grow(&Budget::default()).unwrap();
        let get = |number: u32| cache.get(&number.to_string(), hash(&number.to_string()));
        assert!((0..20_000).all(|it| get(it).map_or(!is_hard(&it), |entry| entry == it)));
        assert_eq!((0..20_000).filter_map(get).count(), FEWEST_BUCKETS * SLOTS);
    }
}
