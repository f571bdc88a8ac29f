//! A hash table with open addressing, which threads read and add to without a lock.

#![allow(unsafe_code, reason = "a slot's key is written once, and published by its entry")]

use std::cell::UnsafeCell;
use std::hash::{BuildHasher, Hash};
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use hashbrown::DefaultHashBuilder;

use super::zeroed::{Zeroable, Zeroed};
use super::{VACANT, Written};
use crate::base::{Budget, Result};

/// The entry of a slot whose key is being written.
const TAKEN: u32 = u32::MAX;

/// The key is there exactly when the entry is neither `VACANT` nor `TAKEN`, and never changes.
struct Slot<K> {
    entry: AtomicU32,
    key: UnsafeCell<MaybeUninit<K>>,
}

// SAFETY: zeros are a vacant slot.
unsafe impl<K> Zeroable for Slot<K> {}
// SAFETY: one thread writes the key, before any other can read it.
unsafe impl<K: Send + Sync> Sync for Slot<K> {}

impl<K> Slot<K> {
    /// The entry, and the key if it is there.
    #[inline]
    fn read(&self) -> (u32, Option<&K>) {
        let entry = self.entry.load(Acquire);
        // SAFETY: the acquired entry was released after the key was written.
        let key = || unsafe { (*self.key.get()).assume_init_ref() };
        (entry, (entry != VACANT && entry != TAKEN).then(key))
    }

    fn take(&mut self) -> Option<(K, u32)> {
        let entry = std::mem::replace(self.entry.get_mut(), VACANT);
        // SAFETY: the key was there, and is not read again now that the slot is vacant.
        (entry != VACANT).then(|| (unsafe { self.key.get_mut().assume_init_read() }, entry))
    }
}

/// Its users keep it from filling up, so every probe ends at a vacant slot.
pub(super) struct Hashed<K> {
    slots: Zeroed<Slot<K>>,
    keys: AtomicUsize,
    /// How many keys it should hold.
    most: usize,
    hasher: DefaultHashBuilder,
}

impl<K: Clone + Eq + Hash> Hashed<K> {
    pub(super) fn new() -> Self {
        let hasher = DefaultHashBuilder::default();
        Self { slots: Zeroed::empty(), keys: AtomicUsize::new(0), most: 0, hasher }
    }

    /// The hash of `key`, whose slot is fetched meanwhile.
    #[inline]
    pub(super) fn prefetch(&self, key: &K) -> u64 {
        let hash = self.hasher.hash_one(key);
        prefetch(self.slots.as_ptr().wrapping_add(home(hash, self.slots.len())));
        hash
    }

    #[inline]
    pub(super) fn get(&self, key: &K, hash: u64) -> u32 {
        let mut at = home(hash, self.slots.len());
        while let Some(slot) = self.slots.get(at) {
            match slot.read() {
                (entry, Some(held)) if held == key => return entry,
                (VACANT, _) => break,
                _ => at = next(at, self.slots.len()),
            }
        }
        VACANT
    }

    pub(super) fn raise(&self, key: &K, hash: u64, entry: u32) -> Written {
        assert!(entry != VACANT && entry != TAKEN);
        let mut at = home(hash, self.slots.len());
        while let Some(slot) = self.slots.get(at) {
            match slot.read() {
                (_, Some(held)) if held == key => {
                    slot.entry.fetch_max(entry, Release);
                    return Written::InPlace;
                }
                (_, Some(_)) => at = next(at, self.slots.len()),
                (VACANT, None) => {
                    // Cloned first, so that no panic can leave the slot taken.
                    let key = key.clone();
                    if slot.entry.compare_exchange(VACANT, TAKEN, Acquire, Relaxed).is_ok() {
                        // SAFETY: winning the exchange gave this thread the slot alone.
                        unsafe { (*slot.key.get()).write(key) };
                        slot.entry.store(entry, Release);
                        return Written::Added;
                    }
                }
                (_, None) => std::thread::yield_now(),
            }
        }
        Written::NoRoom
    }

    pub(super) fn count(&self, added: usize) {
        self.keys.fetch_add(added, Relaxed);
    }

    pub(super) fn is_crowded(&self, more: usize) -> bool {
        !self.slots.is_empty() && self.keys.load(Relaxed) + more > self.most
    }

    pub(super) fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        let needed = *self.keys.get_mut() + more;
        if needed <= self.most {
            return Ok(());
        }
        let length = (needed * 10 / 3).max(256);
        if let Err(refusal) = budget.claim(length.saturating_mul(size_of::<Slot<K>>())) {
            // Longer probes are better than no answer.
            self.most = self.slots.len() / 8 * 7;
            return if needed <= self.most { Ok(()) } else { Err(refusal) };
        }
        let mut slots = Zeroed::<Slot<K>>::new(length)?;
        slots.expect_full();
        // Homes keep their order at any size, so this reads and writes front to back.
        for (key, entry) in self.slots.iter_mut().filter_map(Slot::take) {
            let mut at = home(self.hasher.hash_one(&key), length);
            while *slots[at].entry.get_mut() != VACANT {
                at = next(at, length);
            }
            slots[at] = Slot { entry: entry.into(), key: MaybeUninit::new(key).into() };
        }
        (self.slots, self.most) = (slots, length / 5 * 3);
        Ok(())
    }
}

impl<K> Drop for Hashed<K> {
    fn drop(&mut self) {
        if std::mem::needs_drop::<K>() {
            self.slots.iter_mut().filter_map(Slot::take).for_each(drop);
        }
    }
}

/// Scales the hash to the table, which may therefore have any length.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "the product's high half is below `length`")]
fn home(hash: u64, length: usize) -> usize {
    ((u128::from(hash) * length as u128) >> 64) as usize
}

#[inline]
fn next(at: usize, length: usize) -> usize {
    if at + 1 == length { 0 } else { at + 1 }
}

#[inline]
#[allow(unused_variables, reason = "other processors go without")]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_add_the_same_keys_add_each_once() {
        let mut table = Hashed::<String>::new();
        table.reserve(20_000, &Budget::default()).unwrap();
        let add_all = |entry: u32| {
            let add = |key: &String| table.raise(key, table.prefetch(key), entry) == Written::Added;
            table.count((0..20_000).map(|key| key.to_string()).filter(add).count());
        };
        std::thread::scope(|scope| {
            (1..=4).for_each(|entry| drop(scope.spawn(move || add_all(entry))))
        });
        assert_eq!(*table.keys.get_mut(), 20_000);

        table.reserve(100_000, &Budget::default()).unwrap();
        let get = |key: u32| table.get(&key.to_string(), table.prefetch(&key.to_string()));
        assert!((0..20_000).all(|key| get(key) == 4) && get(20_000) == VACANT);
    }
}
