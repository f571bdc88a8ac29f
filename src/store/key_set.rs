//! A growing set of keys, by linear probing.

use super::keys::{Disorder, by_width, hash_key, same, sort_keys};
use super::probing::{home, prefetch};
use super::zeroed::Zeroed;
use crate::base::{Budget, Result};

/// The width of the keys is given with each call, so that the caller's loop is compiled for it.
#[derive(Default)]
pub(crate) struct KeySet {
    /// A slot of zeros is empty.
    slots: Zeroed<u64>,
    capacity: usize,
    /// How many more keys fit before it grows.
    room: usize,
    has_zero: bool,
}

/// The keys of a set in order, in the memory that the set had.
pub(crate) struct SortedKeys(Zeroed<u64>, usize);

#[inline(always)]
fn is_zero(key: &[u64]) -> bool {
    key.iter().fold(0, |any, word| any | word) == 0
}

fn most_in(capacity: usize) -> usize {
    capacity * 4 / 5
}

impl KeySet {
    pub(crate) fn len(&self) -> usize {
        most_in(self.capacity) - self.room + usize::from(self.has_zero)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, width: usize, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(home(hash, self.capacity) * width));
    }

    /// Adds a key, and says whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: &[u64], hash: u64, budget: &Budget) -> Result<bool> {
        if self.room == 0 {
            self.resize(key.len(), 2 * self.capacity.max(2), budget)?;
        }
        if is_zero(key) {
            return Ok(!std::mem::replace(&mut self.has_zero, true));
        }
        Ok(self.place(key, hash))
    }

    /// Makes room for about `keys` in all, which saves growing step by step.
    pub(crate) fn expect(&mut self, width: usize, keys: usize, budget: &Budget) -> Result<()> {
        let capacity = keys + keys / 2 + 4;
        if capacity > self.capacity { self.resize(width, capacity, budget) } else { Ok(()) }
    }

    /// Appends the keys, in no order.
    pub(crate) fn list(&self, width: usize, keys: &mut Vec<u64>) {
        keys.extend(self.slots.chunks_exact(width).filter(|key| !is_zero(key)).flatten());
        keys.resize(keys.len() + width * usize::from(self.has_zero), 0);
    }

    pub(crate) fn sorted(mut self, width: usize, budget: &Budget) -> Result<SortedKeys> {
        let (words, slots, mut kept) = (self.len() * width, &mut *self.slots, 0);
        by_width!(width, |width| {
            for at in (0..slots.len()).step_by(width) {
                let is_key = !is_zero(&slots[at..at + width]);
                (0..width).for_each(|word| slots[kept + word] = slots[at + word]);
                kept += width * usize::from(is_key);
            }
        });
        slots[kept..words].fill(0);
        // Wide keys are sorted through references and a copy.
        budget.claim(if width > 2 { words / width * (16 + 8 * width) } else { 0 })?;
        sort_keys(&mut slots[..words], width, Disorder::Random);
        Ok(SortedKeys(self.slots, words))
    }

    #[inline(always)]
    fn place(&mut self, key: &[u64], hash: u64) -> bool {
        let mut at = home(hash, self.capacity);
        loop {
            let slot = &mut self.slots[at * key.len()..][..key.len()];
            let is_new = is_zero(slot);
            // One branch for both, since which it is cannot be predicted.
            if is_new | same(slot, key) {
                slot.copy_from_slice(key);
                self.room -= usize::from(is_new);
                return is_new;
            }
            at = if at + 1 == self.capacity { 0 } else { at + 1 };
        }
    }

    #[cold]
    fn resize(&mut self, width: usize, capacity: usize, budget: &Budget) -> Result<()> {
        let old = std::mem::replace(&mut self.slots, Zeroed::resident(capacity * width, budget)?);
        (self.capacity, self.room) = (capacity, most_in(capacity));
        by_width!(width, |width| {
            for key in old.chunks_exact(width).filter(|key| !is_zero(key)) {
                self.place(key, hash_key(key));
            }
        });
        Ok(())
    }
}

impl SortedKeys {
    pub(crate) fn words(&self) -> &[u64] {
        &self.0[..self.1]
    }
}
