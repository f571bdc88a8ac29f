//! The number of each key in a list, by hashing.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::keys::{by_width, hash_key, same};
use super::probing::{home, prefetch};
use super::zeroed::Zeroed;
use crate::base::{Crew, Result};

/// How many reads are kept under way.
pub(crate) const AHEAD: usize = 32;

/// Probes begin at a multiple of this, and look at so many slots at once.
const BUCKET: usize = 4;

/// Only the slots are read at random. The keys stay in order, and the options of neighbouring
/// positions tend to be neighbours.
#[derive(Default)]
pub(crate) struct KeyIndex {
    keys: Zeroed<u64>,
    /// One more than a key's number, under as many bits of its hash as fit.
    slots: Zeroed<AtomicU32>,
    /// The bits that hold the number.
    numbers: u32,
}

#[allow(clippy::cast_possible_truncation, reason = "a tag is some bits, and numbers fit 31")]
impl KeyIndex {
    pub(crate) const MOST_KEYS: usize = (1 << 31) - 1;

    /// An index of `count` keys, of which none is [entered](Self::enter) yet.
    pub(crate) fn new(keys: Zeroed<u64>, count: usize, crew: &Crew) -> Result<Self> {
        let numbers = ((count + 1).next_power_of_two() - 1) as u32;
        Ok(Self {
            keys,
            slots: Zeroed::resident_by((2 * count + 1).next_multiple_of(BUCKET), crew)?,
            numbers,
        })
    }

    pub(crate) fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// Enters `count` keys from the number `first` on. Threads may enter different keys at once.
    pub(crate) fn enter(&self, width: usize, first: usize, count: usize) {
        let keys = &self.keys[first * width..][..count * width];
        let hashes: Vec<u64> =
            by_width!(width, |width| keys.chunks_exact(width).map(hash_key).collect());
        for (at, &hash) in hashes.iter().enumerate() {
            hashes.get(at + AHEAD).inspect(|&&ahead| self.prefetch(ahead));
            let (entry, home) = (self.tag(hash) | (first + at + 1) as u32, self.home(hash));
            let filled = self.bucket(home).take(BUCKET - 1).filter(|&it| it != 0).count();
            let mut slot = home + filled;
            while self.slots[slot].load(Relaxed) != 0
                || self.slots[slot].compare_exchange(0, entry, Relaxed, Relaxed).is_err()
            {
                slot = self.after(slot);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The likely number of the key with this hash. That key is fetched meanwhile.
    #[inline(always)]
    pub(crate) fn guess(&self, width: usize, hash: u64) -> usize {
        // Only a match has nothing left above its number.
        let least =
            self.bucket(self.home(hash)).map(|it| (it ^ self.tag(hash)).wrapping_sub(1)).min();
        let number = least.unwrap_or(0) as usize;
        prefetch(self.keys.as_ptr().wrapping_add(number * width));
        number
    }

    /// The number of a key, for which there has been a [guess](Self::guess).
    #[inline(always)]
    pub(crate) fn confirm(&self, key: &[u64], hash: u64, guess: usize) -> Option<usize> {
        let is_it = |at: usize| {
            self.keys.get(at * key.len()..(at + 1) * key.len()).is_some_and(|it| same(it, key))
        };
        if is_it(guess) { Some(guess) } else { self.probe(hash, is_it) }
    }

    #[inline(always)]
    fn bucket(&self, home: usize) -> impl Iterator<Item = u32> {
        let slots = self.slots.get(home..home + BUCKET);
        (0..BUCKET).map(move |at| slots.map_or(0, |slots| slots[at].load(Relaxed)))
    }

    #[inline(always)]
    fn probe(&self, hash: u64, is_it: impl Fn(usize) -> bool) -> Option<usize> {
        let mut slot = self.home(hash);
        loop {
            let entry = self.slots.get(slot)?.load(Relaxed);
            let number = (entry & self.numbers).checked_sub(1)? as usize;
            if entry & !self.numbers == self.tag(hash) && is_it(number) {
                return Some(number);
            }
            slot = self.after(slot);
        }
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.numbers
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        home(hash, self.slots.len() / BUCKET) * BUCKET
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }
}
