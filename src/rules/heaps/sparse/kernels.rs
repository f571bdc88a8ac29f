//! The loops that take the time. They are compiled for each width of vector, and one is picked as the
//! program runs.

#![allow(clippy::cast_possible_truncation, reason = "windows are counted in 32 bits, as lanes are")]
#![allow(clippy::inline_always, reason = "a loop takes on the instructions of its dispatch")]

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16, u16x32, u32x16};

use super::space::Key;

/// The consecutive heaps that are worked on at once.
pub(super) const LANES: usize = 16;

/// The keys that one word tells apart.
pub(super) const WINDOW: usize = u32::BITS as usize;

/// A word for each lane.
pub(super) type Lanes = [u32; LANES];

/// A split that leaves one heap with `key`, and another that is `offset` smaller than the whole.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) offset: u32,
    pub(super) key: Key,
}

/// Sets the bit for the key of each of `splits`, for the heaps from `first` on. The keys are cut into
/// windows, and these are the ones from number `base` on.
pub(super) fn note(
    keys: &[Key],
    first: usize,
    splits: &[Split],
    base: usize,
    windows: &mut [Lanes],
) {
    let source = (keys, first, splits);
    for (base, windows) in (base as u32..).step_by(8).zip(windows.chunks_mut(8)) {
        dispatch!(Level::new(), simd => match windows.len() {
            1 => note_in::<_, 1>(simd, source, base, windows),
            2 => note_in::<_, 2>(simd, source, base, windows),
            3 => note_in::<_, 3>(simd, source, base, windows),
            4 => note_in::<_, 4>(simd, source, base, windows),
            5 | 6 => note_in::<_, 6>(simd, source, base, windows),
            _ => note_in::<_, 8>(simd, source, base, windows),
        });
    }
}

/// For at most `N` windows, which stay in registers.
#[inline(always)]
fn note_in<S: Simd, const N: usize>(
    simd: S,
    (keys, first, splits): (&[Key], usize, &[Split]),
    base: u32,
    windows: &mut [Lanes],
) {
    let mut seen = [u32x16::splat(simd, 0); N];
    for split in splits {
        let others = u16x16::from_slice(simd, &keys[first - split.offset as usize..][..LANES]);
        let (low, high) = (others ^ split.key).widen();
        let found = low.combine(high);
        let (window, bit) =
            (found >> u32::BITS.ilog2(), u32x16::splat(simd, 1) << (found & (u32::BITS - 1)));
        for (number, seen) in (base..).zip(&mut seen) {
            *seen = window.simd_eq(number).select(*seen | bit, *seen);
        }
    }
    for (window, seen) in windows.iter_mut().zip(seen) {
        (seen | u32x16::load_array(simd, *window)).store_array(window);
    }
}

/// How many bits are missing from `rare` below each lane's first that is missing from `common`, and the
/// windows that lack them.
pub(super) fn missing(rare: &[Lanes], common: &[Lanes]) -> (usize, Range<usize>) {
    dispatch!(Level::new(), simd => {
        let none = u32x16::splat(simd, 0);
        let (mut counts, mut windows, mut open) = (none, 0..0, !none);
        for (at, (&rare, &common)) in rare.iter().zip(common).enumerate() {
            let common = u32x16::load_array(simd, common);
            let below = open & common & !(common + 1);
            let missing = below & !u32x16::load_array(simd, rare);
            if missing.simd_ne(0).any_true() {
                windows = if windows.is_empty() { at } else { windows.start }..at + 1;
            }
            (counts, open) = (counts + missing.count_ones(), below.simd_eq(u32::MAX).select(below, none));
        }
        (counts.reduce_sum() as usize, windows)
    })
}

/// Whether any key of `smaller`, with the one as far from the end of `larger`, makes `wanted`.
pub(super) fn meet(smaller: &[Key], larger: &[Key], wanted: Key) -> bool {
    const RUN: usize = 128;
    let ((these, last), (first, those)) = (smaller.as_chunks::<RUN>(), larger.as_rchunks::<RUN>());
    dispatch!(Level::new(), simd => {
        for (these, those) in these.iter().zip(those.iter().rev()) {
            let mut least = u16x32::splat(simd, Key::MAX);
            for (these, those) in these.as_chunks().0.iter().zip(those.as_chunks().0.iter().rev()) {
                least = least.min(u16x32::load_array(simd, *these) ^ u16x32::load_array(simd, *those).reverse() ^ wanted);
            }
            if least.simd_eq(0).any_true() {
                return true;
            }
        }
        last.iter().zip(first.iter().rev()).fold(Key::MAX, |least, (a, b)| least.min(a ^ b ^ wanted)) == 0
    })
}
