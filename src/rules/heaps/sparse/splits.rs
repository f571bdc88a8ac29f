//! The heaps so far, as parts of the splits of those to come.

use std::ops::Range;

use super::kernels::{Split, meet};
use super::space::{COMMON, Key, NO_HEAP, Space};
use crate::base::{Budget, Result};
use crate::rules::heaps::code::Digit;

/// The heaps of each value that a sample takes.
const SAMPLED: u8 = 32;

pub(super) struct Splits {
    pub(super) space: Space,
    /// The amounts whose taking may split a heap in two.
    pub(super) amounts: Vec<(usize, Digit)>,
    /// Each heap's key.
    pub(super) keys: Vec<Key>,
    /// The splits that leave a rare heap, by offset.
    pub(super) rare: Vec<Split>,
    /// Some that leave a common one. They take each value in turn, so that the values of the splits
    /// are spread evenly, and the last to be missing is soon found.
    pub(super) sample: Vec<Split>,
}

impl Splits {
    pub(super) fn new(space: Space, amounts: Vec<(usize, Digit)>) -> Self {
        Self { space, amounts, keys: vec![NO_HEAP], rare: Vec::new(), sample: Vec::new() }
    }

    /// Takes in the value of the next heap, from heap 1 on, and gives its key.
    #[inline]
    pub(super) fn push(&mut self, value: u32, budget: &Budget) -> Result<Key> {
        let heap = self.keys.len();
        let key = self.space.key(heap, value);
        if self.is_rare(key) {
            budget.reserve(&mut self.rare, self.amounts.len())?;
            for split in splits(&self.amounts, heap, key) {
                let earlier = self.rare.iter().rposition(|it| it.offset <= split.offset);
                self.rare.insert(earlier.map_or(0, |at| at + 1), split);
            }
        }
        budget.push(&mut self.keys, key).map(|()| key)
    }

    /// Takes a new sample, of heaps from `least` on, for the splits of all that are yet to come.
    pub(super) fn take_sample(&mut self, least: usize) {
        // Each must leave another heap and, where that matters, not an equal one.
        let rest = self.keys.len() - self.amounts.iter().map(|it| it.0).max().unwrap_or(0);
        let end = if self.amounts.iter().any(|it| it.1.unequal) { rest / 2 } else { rest };
        let (mut counts, mut turns) = (vec![0; NO_HEAP.into()], vec![Vec::new(); SAMPLED.into()]);
        for (heap, &key) in self.keys[..end].iter().enumerate().skip(least) {
            let count = &mut counts[usize::from(key)];
            if *count < SAMPLED && !self.is_rare(key) {
                turns[usize::from(*count)].extend(splits(&self.amounts, heap, key));
                *count += 1;
            }
        }
        self.sample = turns.concat();
    }

    fn is_rare(&self, key: Key) -> bool {
        self.space.is_sparse() && key < COMMON
    }

    /// The key of a split of `heap`, whose other part must be known.
    #[inline]
    pub(super) fn key_of(&self, heap: usize, split: Split) -> Key {
        heap.checked_sub(split.offset as usize).map_or(NO_HEAP, |at| self.keys[at] ^ split.key)
    }

    /// Whether a split of `heap` with a rare part has `key`.
    pub(super) fn has_common(&self, heap: usize, key: Key) -> bool {
        self.rare.iter().any(|&split| self.key_of(heap, split) == key)
    }

    /// Whether a split of `heap` whose smaller part is of one of `sizes` has `key`.
    #[inline]
    pub(super) fn has_rare(&self, heap: usize, key: Key, sizes: &Range<usize>) -> bool {
        // One amount may lack a value that the next has early, so they take turns.
        let (keys, mut from, mut step) = (&self.keys, sizes.start, 512);
        while from < sizes.end.min(heap / 2 + 1) {
            let has = |&(amount, digit): &(usize, Digit)| {
                let rest = heap.saturating_sub(amount);
                let to = (from + step).min(sizes.end).min(digit.half(rest) + 1);
                from < to && meet(&keys[from..to], &keys[rest + 1 - to..=rest - from], key)
            };
            if self.amounts.iter().any(has) {
                return true;
            }
            (from, step) = (from + step, 2 * step);
        }
        false
    }

    /// The sizes that can be searched in about the time that the rare splits take.
    pub(super) fn affordable(&self) -> usize {
        if self.space.is_sparse() { 8 * self.rare.len() } else { usize::MAX / 2 }
    }
}

/// The splits that leave `heap`.
#[allow(clippy::cast_possible_truncation, reason = "heaps are sieved only up to 10^9")]
fn splits(amounts: &[(usize, Digit)], heap: usize, key: Key) -> impl Iterator<Item = Split> {
    amounts.iter().map(move |&(amount, _)| Split { offset: (heap + amount) as u32, key })
}
