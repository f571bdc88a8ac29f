//! What is known of the options of a few consecutive heaps.

use std::ops::Range;

use super::kernels::{LANES, Lanes, WINDOW, missing, note};
use super::space::{COMMON, Key, Space};
use super::splits::Splits;

/// The splits that are noted for rare values before it is first asked whether more would pay.
const FIRST_SPLITS: usize = 32;

/// What it costs to begin a search, where noting one split in one window costs 1.
const SEARCH: usize = 60;

#[derive(Default)]
pub(super) struct Block {
    /// The first heap.
    first: usize,
    /// The windows of rare keys, and as many of common ones. Where none is common, those are all set.
    seen: [Vec<Lanes>; 2],
    /// For each heap, a rare key that only a split with a small heap can have.
    absent: [Option<Key>; LANES],
}

#[allow(clippy::cast_possible_truncation, reason = "the windows cover no more than the keys")]
impl Block {
    pub(super) fn reset(&mut self, first: usize, windows: usize, space: Space) {
        (self.first, self.absent) = (first, [None; LANES]);
        for (seen, is_empty) in self.seen.iter_mut().zip([true, space.is_sparse()]) {
            seen.clear();
            seen.resize(windows, [if is_empty { 0 } else { u32::MAX }; LANES]);
        }
    }

    /// Notes every split with a rare heap at these offsets, which settles the common values.
    pub(super) fn note_rare(&mut self, Splits { keys, rare, .. }: &Splits, offsets: Range<usize>) {
        let [start, end] = [offsets.start, offsets.end]
            .map(|bound| rare.partition_point(|it| (it.offset as usize) < bound));
        note(keys, self.first, &rare[start..end], usize::from(COMMON) / WINDOW, &mut self.seen[1]);
    }

    /// Notes splits of the sample, for as long as that is faster than to search for each rare value that
    /// is missing.
    pub(super) fn note_sample(&mut self, Splits { keys, sample, .. }: &Splits) {
        let (first, mut rest) = (self.first, sample.as_slice());
        let (mut noted, mut before) = (0, usize::MAX);
        loop {
            let (now, windows) = missing(&self.seen[0], &self.seen[1]);
            // As many splits again will find no more than the last did.
            let (count, gain) = (noted.max(FIRST_SPLITS).min(rest.len()), now.min(before - now));
            if count == 0 || gain * (SEARCH + noted / 16) <= count * (windows.len() + 1) {
                return;
            }
            let these = rest.split_off(..count).unwrap_or_default();
            note(keys, first, these, windows.start, &mut self.seen[0][windows]);
            (noted, before) = (noted + count, now);
        }
    }

    /// Searches for each heap's missing rare values, among the splits with no heap below `least`.
    /// Where those are too many it stops at one that is hard to find, since a small heap may give it.
    pub(super) fn search(&mut self, splits: &Splits, least: usize) {
        let sizes = least..splits.affordable();
        for (lane, heap) in (self.first..self.first + LANES).enumerate() {
            let bound = self.first_missing(1, lane, 0);
            let mut rank = self.first_missing(0, lane, 0);
            while rank < bound && splits.has_rare(heap, rank as Key, &sizes) {
                self.insert(lane, rank as Key);
                rank = self.first_missing(0, lane, rank);
            }
            self.absent[lane] = (rank < bound && 2 * sizes.end > heap).then_some(rank as Key);
        }
    }

    /// Notes a key, unless it lies beyond the windows.
    #[inline]
    pub(super) fn insert(&mut self, lane: usize, key: Key) {
        let rank = usize::from(key % COMMON);
        if let Some(window) =
            self.seen.get_mut(usize::from(key / COMMON)).and_then(|it| it.get_mut(rank / WINDOW))
        {
            window[lane] |= 1 << (rank % WINDOW);
        }
    }

    /// The value of a heap. `is_option` is asked about the keys that have not been noted, from the
    /// least value up, and hears whether the key is [known](Self::search) to need a small heap.
    #[inline]
    pub(super) fn mex(
        &self,
        lane: usize,
        space: Space,
        mut is_option: impl FnMut(Key, bool) -> bool,
    ) -> u32 {
        let next = |class: usize, from| {
            let rank = self.first_missing(class, lane, from);
            let key = rank as Key + class as Key * COMMON;
            let exists = rank < COMMON.into() && (class == 0 || space.is_sparse());
            (if exists { space.value(self.first + lane, key) } else { u32::MAX }, key)
        };
        let mut candidates = [next(0, 0), next(1, 0)];
        loop {
            let class = usize::from(candidates[1].0 < candidates[0].0);
            let (value, key) = candidates[class];
            let rank = usize::from(key % COMMON);
            if value == u32::MAX
                || class == 1 && rank < self.ranks()
                || !is_option(key, self.absent[lane] == Some(key))
            {
                return value;
            }
            candidates[class] = next(class, rank + 1);
        }
    }

    #[inline]
    fn ranks(&self) -> usize {
        self.seen[0].len() * WINDOW
    }

    #[inline]
    fn first_missing(&self, class: usize, lane: usize, mut from: usize) -> usize {
        while let Some(window) = self.seen[class].get(from / WINDOW) {
            let missing = !window[lane] >> (from % WINDOW);
            if missing != 0 {
                return from + missing.trailing_zeros() as usize;
            }
            from = (from / WINDOW + 1) * WINDOW;
        }
        from
    }
}
