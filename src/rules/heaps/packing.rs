//! Heaps as keys for a census.

use super::game::HeapGame;
use super::position::{Heaps, Sizes};
use crate::base::{Error, ErrorKind, Result, grouped};
use crate::game::{Packable, Packing, get_bits, put_bits};

/// Heaps that split, and have more counters, can be arranged in far too many ways.
const MOST_SPLIT: u64 = 1 << 16;

enum HeapPacking {
    /// A lane for each heap, from the largest. No move makes more heaps, or a larger one.
    Lanes { heaps: usize, width: usize },
    /// From the smallest heap, a 0 for each counter that it has more than the last, and then a 1.
    Steps { bits: usize },
}

#[allow(clippy::cast_possible_truncation, reason = "the counters are few")]
impl Packable for HeapGame {
    fn packing(&self, start: &Heaps) -> Result<impl Packing<Position = Heaps>> {
        let sizes = start.sizes();
        let width = (u64::BITS - sizes.last().map_or(0, |&it| it).leading_zeros()) as usize;
        let lanes = HeapPacking::Lanes { heaps: sizes.len(), width };
        if !self.theory.code.splits() {
            let steps = sizes.last().map_or(0, |&it| it) + sizes.len() as u64;
            let is_shorter = steps < lanes.bits() as u64;
            return Ok(if is_shorter {
                HeapPacking::Steps { bits: steps as usize }
            } else {
                lanes
            });
        }
        let counters = sizes.iter().copied().fold(0, u64::saturating_add);
        if counters > MOST_SPLIT {
            let most = grouped(MOST_SPLIT);
            let message = format!("a census of heaps that split has a limit of {most} counters");
            return Err(
                Error::new(ErrorKind::Limit, message).help("`solve` and `value` take larger heaps")
            );
        }
        Ok(HeapPacking::Steps { bits: counters as usize + 1 })
    }
}

#[allow(clippy::cast_possible_truncation, reason = "a heap that is written in steps is small")]
impl Packing for HeapPacking {
    type Position = Heaps;

    fn bits(&self) -> usize {
        match *self {
            Self::Lanes { heaps, width } => heaps * width,
            Self::Steps { bits } => bits,
        }
    }

    fn pack(&self, heaps: &Heaps, key: &mut [u64]) {
        let sizes = heaps.sizes();
        for (at, &size) in sizes.iter().enumerate() {
            match *self {
                Self::Lanes { width, .. } => put_bits(key, (sizes.len() - 1 - at) * width, size),
                Self::Steps { .. } => put_bits(key, size as usize + at, 1),
            }
        }
    }

    fn unpack(&self, key: &[u64]) -> Heaps {
        let mut sizes = Sizes::new();
        match *self {
            Self::Lanes { heaps, width } => {
                sizes.extend((0..heaps).rev().map(|at| get_bits(key, at * width, width)));
                sizes.retain(|size| *size > 0);
            }
            Self::Steps { .. } => {
                for (first, mut word) in (0..).step_by(64).zip(key.iter().copied()) {
                    while word != 0 {
                        sizes.push(first + u64::from(word.trailing_zeros()) - sizes.len() as u64);
                        word &= word - 1;
                    }
                }
            }
        }
        Heaps::merged(&sizes, &[])
    }

    fn measures(&self) -> usize {
        2
    }

    /// The counters; and twice that less the heaps, which a split that takes nothing lowers too.
    fn measure(&self, which: usize, positions: &[Heaps], measured: &mut Vec<i64>) {
        let of = |size: u64| if which == 0 { size } else { 2 * size - 1 };
        let total = |heaps: &Heaps| heaps.sizes().into_iter().map(of).fold(0, u64::wrapping_add);
        measured.extend(positions.iter().map(|heaps| total(heaps).cast_signed()));
    }
}
