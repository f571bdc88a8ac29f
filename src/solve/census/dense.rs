//! Where keys are short, an array with a note for each. It spares most options their rank and their hash.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::{Budget, Result};
use crate::store::Zeroed;

const MOST_BITS: usize = 26;

/// One more than each note, or 0.
pub(super) struct Dense(Zeroed<AtomicU16>);

/// The keys that need more than a note, with their layers and their places among all.
#[derive(Default)]
pub(super) struct Missed {
    pub(super) keys: Vec<u64>,
    pub(super) ranks: Vec<u32>,
    pub(super) places: Vec<usize>,
}

#[allow(clippy::cast_possible_truncation, reason = "the keys are short")]
impl Dense {
    /// An array for keys of so many bits, if it is worth its memory to a pass of so many moves.
    pub(super) fn worth_having(bits: usize, moves: u64, budget: &Budget) -> Result<Option<Self>> {
        let is_worth = bits <= MOST_BITS && moves >> bits > 0 && budget.is_slight(2 << bits);
        is_worth.then(|| Zeroed::resident(1 << bits, budget).map(Self)).transpose()
    }

    /// A note that is too large is dropped.
    pub(super) fn note(&self, keys: &[u64], notes: impl Iterator<Item = u64>) {
        for (&key, note) in keys.iter().zip(notes) {
            self.0[key as usize].store(u16::try_from(note.saturating_add(1)).unwrap_or(0), Relaxed);
        }
    }

    /// Gives the note of each key. That of one which is missed is all ones.
    pub(super) fn recall(&self, keys: &[u64], notes: &mut Vec<u64>, missed: &mut Missed) {
        notes.clear();
        notes.extend(
            keys.iter().map(|&key| u64::from(self.0[key as usize].load(Relaxed)).wrapping_sub(1)),
        );
        let mut count = 0;
        missed.places.resize(keys.len(), 0);
        for (at, &note) in notes.iter().enumerate() {
            missed.places[count] = at;
            count += usize::from(note == u64::MAX);
        }
        missed.places.truncate(count);
        missed.keys.clear();
        missed.keys.extend(missed.places.iter().map(|&at| keys[at]));
    }
}
