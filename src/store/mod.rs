//! Tables that hold an entry for each position: a [`Memo`] keeps all, and a [`Cache`] what fits.
//! A census has sets of keys, a [`Shelf`] of sorted blocks, and an [`Archive`] on disk. None knows a game.
//!
//! Threads share a table through `&`. Only growing takes `&mut`.

#![allow(clippy::inline_always, reason = "loops are compiled for each width of key")]

mod archive;
mod cache;
mod hashed;
mod key_index;
mod key_set;
mod keys;
mod probing;
mod shelf;
mod turnstile;
mod zeroed;

use std::hash::Hash;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(crate) use archive::{Archive, Frame, Kind, unreadable, unwritable};
pub(crate) use cache::Cache;
use hashed::Hashed;
pub(crate) use key_index::{AHEAD, KeyIndex};
pub(crate) use key_set::{KeySet, SortedKeys};
pub(crate) use keys::{Disorder, by_width, count_below, hash_key, same, sort_keys};
pub(crate) use probing::prefetch;
pub(crate) use shelf::{QUICKLY, Shelf, Spot, encode, from_differences, to_differences};
pub(crate) use turnstile::Turnstile;
pub(crate) use zeroed::Zeroed;

use crate::base::{Budget, Result};

/// The entry of a key that has none.
pub(crate) const VACANT: u32 = 0;

/// The one entry that never replaces another.
pub(crate) const CLAIMED: u32 = 1;

/// Only a claim needs an exchange, which costs many times what a store does.
#[inline]
fn overwrite(slot: &AtomicU32, entry: u32) -> Written {
    if entry != CLAIMED {
        slot.store(entry, Release);
    } else if slot.load(Relaxed) == VACANT {
        let _ = slot.compare_exchange(VACANT, CLAIMED, Relaxed, Relaxed);
    }
    Written::InPlace
}

/// Up to this length, an array is given large pages once the search proves long; it may use little of
/// each. Up to the second, it is moved, since pages that are in use stay small.
const LARGE_PAGES_UP_TO: usize = 1 << 26;
const MOVED_UP_TO: usize = 1 << 22;

/// Where to look for a key: its index, or else its hash with a bit set that no index has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Address(u64);

impl Address {
    /// Of any key without an index.
    pub(crate) const HASHED: Self = Self(hashed::HASH_BIT);

    pub(crate) fn of_index(index: u32) -> Self {
        Self(index.into())
    }

    #[inline]
    fn index(self) -> Option<usize> {
        u32::try_from(self.0).ok().map(|index| index as usize)
    }
}

/// What became of a write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Written {
    /// It took a new slot of the hash table, which the writer must [count](Memo::count).
    Added,
    /// It needed no new slot.
    InPlace,
    /// The table must [grow](Memo::make_room) first.
    NoRoom,
}

/// An array for the keys that have an index, and a hash table of whole keys for the rest. Neither
/// can take one key for another.
pub(crate) struct Memo<K> {
    indexed: Zeroed<AtomicU32>,
    hashed: Hashed<K>,
}

impl<K: Clone + Eq + Hash> Memo<K> {
    pub(crate) fn new() -> Self {
        Self { indexed: Zeroed::empty(), hashed: Hashed::new() }
    }

    /// Finds where `key` belongs, and starts to bring that into the cache.
    #[inline]
    pub(crate) fn address(&self, key: &K, index: Option<u32>) -> Address {
        index.map_or_else(|| Address(self.hashed.prefetch(key)), Address::of_index)
    }

    #[inline]
    pub(crate) fn get(&self, key: &K, address: Address) -> u32 {
        match address.index() {
            Some(at) => self.indexed.get(at).map_or(VACANT, |entry| entry.load(Acquire)),
            None => self.hashed.get(key, address.0),
        }
    }

    /// Sets the entry of `key`.
    #[inline]
    pub(crate) fn set(&self, key: &K, address: Address, entry: u32) -> Written {
        let Some(at) = address.index() else { return self.hashed.set(key, address.0, entry) };
        self.indexed.get(at).map_or(Written::NoRoom, |slot| overwrite(slot, entry))
    }

    /// The entries of the keys that have an index.
    pub(crate) fn indexed(&self) -> &[AtomicU32] {
        &self.indexed
    }

    /// Counts keys that were [added](Written::Added). Writers do it in batches, to share less.
    pub(crate) fn count(&self, added: usize) {
        self.hashed.count(added);
    }

    /// Whether the hash table is in use, and should grow before `more` keys are added.
    pub(crate) fn is_crowded(&self, more: usize) -> bool {
        self.hashed.is_crowded(more)
    }

    /// Makes room to write at `address`, and to add `more` keys if that is a hash.
    pub(crate) fn make_room(
        &mut self,
        address: Address,
        more: usize,
        budget: &Budget,
    ) -> Result<()> {
        let Some(at) = address.index() else { return self.hashed.reserve(more, budget) };
        if at >= self.indexed.len() {
            self.move_to(Zeroed::new((at + 1).max(4 * self.indexed.len()))?, budget)?;
        }
        Ok(())
    }

    /// Prepares the array for heavy use. Small pages miss the TLB, and fault slowly among threads.
    pub(crate) fn expect_long_search(&mut self, budget: &Budget) -> Result<()> {
        let length = self.indexed.len();
        if length == 0 || length > LARGE_PAGES_UP_TO || budget.claim(8 * length).is_err() {
            return Ok(());
        }
        if length > MOVED_UP_TO {
            self.indexed.expect_full();
            return Ok(());
        }
        let moved = Zeroed::new(length)?;
        moved.expect_full();
        self.move_to(moved, budget)
    }

    fn move_to(&mut self, mut array: Zeroed<AtomicU32>, budget: &Budget) -> Result<()> {
        // Pages take memory only once they are written, so the vacant ones are left alone.
        for (new, old) in array.chunks_mut(1 << 16).zip(self.indexed.chunks(1 << 16)) {
            budget.check()?;
            let entries = new.iter_mut().zip(old.iter().map(|entry| entry.load(Relaxed)));
            entries.filter(|&(_, old)| old != VACANT).for_each(|(new, old)| *new.get_mut() = old);
        }
        self.indexed = array;
        Ok(())
    }

    /// Sets an entry for a table's only user, growing it as needed.
    pub(crate) fn insert(
        &mut self,
        key: &K,
        index: Option<u32>,
        entry: u32,
        budget: &Budget,
    ) -> Result<()> {
        let address = self.address(key, index);
        self.make_room(address, 1, budget)?;
        self.count(usize::from(self.set(key, address, entry) == Written::Added));
        Ok(())
    }
}
