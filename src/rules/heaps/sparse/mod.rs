//! Grundy values of single heaps by the sparse-space method (Gangolli and Plambeck, 1989), for codes
//! that leave at most two heaps.
//!
//! Heaps are taken in rounds. The splits that leave no heap of the round are noted first, a block of
//! heaps at a time and on all threads. The few others follow in order.

mod block;
mod kernels;
mod space;
mod splits;

use rayon::prelude::*;

use block::Block;
use kernels::{LANES, WINDOW};
use space::{COMMON, Key, Space, VALUES};
use splits::Splits;

use super::code::Code;
use crate::base::{Budget, Result};

/// The values that must be known first, and the largest amount that a code may take.
pub(super) const FIRST_HEAP: usize = 256;
const LARGEST_AMOUNT: u64 = 100;

/// The least work for each thread in a round that is shared, and the most heaps.
const WORTH_SHARING: usize = 1 << 17;
const LONGEST_ROUND: usize = 1 << 8;

pub(super) struct Sparse {
    splits: Splits,
    /// The amounts that may be taken with one heap left.
    singles: Vec<usize>,
    /// The number of heaps at which the space is chosen again.
    review: usize,
    /// The threads of the last review, and the heaps in a round for that many.
    threads: usize,
    round: usize,
    /// The highest rank in the present run of [`FIRST_HEAP`] heaps, and in the one before. The windows
    /// cover both.
    highest: [Key; 2],
    blocks: Vec<Block>,
    /// About the cycles that one thread would have taken so far.
    pub(super) work: u64,
}

#[allow(clippy::cast_possible_truncation, reason = "the amounts are small")]
impl Sparse {
    /// Unless the method does not suit the code.
    pub(super) fn new(code: &Code) -> Option<Self> {
        code.reach().filter(|reach| reach.heaps == 2 && reach.taken <= LARGEST_AMOUNT)?;
        let leaving = |heaps| {
            code.head(u64::MAX)
                .iter()
                .filter(move |it| it.1.allows(heaps))
                .map(|&(amount, digit)| (amount as usize, digit))
        };
        Some(Self {
            splits: Splits::new(Space::default(), leaving(2).collect()),
            singles: leaving(1).map(|it| it.0).collect(),
            review: 0,
            threads: 1,
            round: LANES,
            highest: [0; 2],
            blocks: Vec::new(),
            work: 0,
        })
    }

    /// Appends values until there are `length`, and says whether it could. It ends at a value that is
    /// too large for a key.
    pub(super) fn extend(
        &mut self,
        values: &mut Vec<u32>,
        length: usize,
        budget: &Budget,
    ) -> Result<bool> {
        if self.cost(length) * (length - values.len()) < 64 * WORTH_SHARING {
            return self.run(values, length, 1, budget);
        }
        budget.in_parallel(|| self.run(values, length, rayon::current_num_threads(), budget))?
    }

    fn run(
        &mut self,
        values: &mut Vec<u32>,
        length: usize,
        threads: usize,
        budget: &Budget,
    ) -> Result<bool> {
        let mut checked = (values.len(), self.work);
        while values.len() < length {
            let first = values.len();
            if (first >= self.review || threads != self.threads)
                && !self.review(values, threads, budget)?
            {
                return Ok(false);
            }
            let end = (first + self.round).min(length).min(self.review);
            if !self.round(values, end, budget)? {
                return Ok(false);
            }
            if self.work - checked.1 > 1 << 18 {
                budget.visited((end - checked.0) as u64)?;
                checked = (end, self.work);
            }
        }
        Ok(true)
    }

    /// About the cycles that a heap of this size takes.
    fn cost(&self, heap: usize) -> usize {
        let Splits { space, amounts, rare, .. } = &self.splits;
        let searched = if space.is_sparse() { 0 } else { heap * amounts.len() / 32 };
        100 + rare.len() * self.windows() / 12 + searched
    }

    fn windows(&self) -> usize {
        usize::from(self.highest[0].max(self.highest[1])) / WINDOW + 1
    }

    /// Chooses the space, the length of a round and the sample anew.
    fn review(&mut self, values: &[u32], threads: usize, budget: &Budget) -> Result<bool> {
        if values.iter().any(|&value| value >= VALUES) {
            return Ok(false);
        }
        let amounts = &self.splits.amounts;
        let parity =
            Some(amounts[0].0 % 2).filter(|&it| amounts.iter().all(|other| other.0 % 2 == it));
        let space = Space::of(values, parity);
        if self.review == 0 || space != self.splits.space {
            let mut splits = Splits::new(space, amounts.clone());
            values[1..].iter().try_for_each(|&value| splits.push(value, budget).map(drop))?;
            self.splits = splits;
        }
        let recent = (values.len() - FIRST_HEAP..values.len())
            .map(|heap| space.key(heap, values[heap]) % COMMON);
        (self.highest, self.review) = ([0, recent.max().unwrap_or(0)], 2 * values.len());
        let round = (WORTH_SHARING * threads / self.cost(values.len()) + 1)
            .next_multiple_of(LANES * threads);
        let is_shared = threads > 1 && round <= (LONGEST_ROUND * threads).min(values.len() / 8);
        (self.threads, self.round) = (threads, if is_shared { round } else { LANES });
        self.splits.take_sample(self.round);
        Ok(true)
    }

    fn round(&mut self, values: &mut Vec<u32>, end: usize, budget: &Budget) -> Result<bool> {
        let (first, windows, mut blocks) =
            (values.len(), self.windows(), std::mem::take(&mut self.blocks));
        blocks.resize_with((end - first).div_ceil(LANES), Block::default);
        // A split at an offset below this leaves a heap of the round. One above `first` is of a heap
        // that may be in it.
        let near = |at: usize| (at + 1) * LANES;
        let (splits, is_shared) = (&self.splits, blocks.len() > 1);
        let begin = |(at, block): (usize, &mut Block)| {
            block.reset(first + at * LANES, windows, splits.space);
            block.note_rare(splits, near(at)..first);
            block.note_sample(splits);
            if is_shared {
                block.search(splits, near(at));
            }
        };
        if is_shared {
            blocks.par_iter_mut().enumerate().for_each(begin);
        } else {
            blocks.iter_mut().enumerate().for_each(begin);
        }
        for (at, block) in blocks.iter_mut().enumerate() {
            if at > 0 {
                block.note_rare(&self.splits, LANES..near(at));
            }
            for lane in 0..LANES.min(end - values.len()) {
                let value = self.finish(block, lane, values, (first, near(at)));
                if value >= VALUES {
                    return Ok(false);
                }
                let rank = self.splits.push(value, budget)? % COMMON;
                let [now, before] = self.highest;
                self.highest = if values.len().is_multiple_of(FIRST_HEAP) {
                    [rank, now]
                } else {
                    [now.max(rank), before]
                };
                values.push(value);
            }
        }
        self.work += ((end - first) * self.cost(end)) as u64;
        self.blocks = blocks;
        Ok(true)
    }

    /// The value of the next heap. Its block lacks the splits at offsets below [`LANES`] and from `late`
    /// on, and has searched those that leave no heap below `least`.
    #[inline]
    fn finish(
        &self,
        block: &mut Block,
        lane: usize,
        values: &[u32],
        (late, least): (usize, usize),
    ) -> u32 {
        let (splits, heap) = (&self.splits, values.len());
        let nearest = splits.rare.iter().take_while(|it| (it.offset as usize) < LANES);
        let latest = splits.rare.iter().rev().take_while(|it| it.offset as usize >= late);
        let mut note = |&split| block.insert(lane, splits.key_of(heap, split));
        nearest.for_each(&mut note);
        latest.for_each(note);
        let singles =
            || self.singles.iter().map(|amount| splits.space.key(heap, values[heap - amount]));
        singles().for_each(|key| block.insert(lane, key));
        block.mex(lane, splits.space, |key, needs_small| {
            singles().any(|it| it == key)
                || if key < COMMON {
                    splits.has_rare(heap, key, &(1..if needs_small { least } else { heap }))
                } else {
                    splits.has_common(heap, key)
                }
        })
    }
}
