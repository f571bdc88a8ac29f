//! Lists of small items and changing length, written as stars and bars.
//!
//! Heaps that split and rows that merge can be long, or have large items, but not both at once.
//! Each item is a run of zeros closed by a one, so such a list takes as many bits as its sum.

use serde::{Deserialize, Serialize};

use super::layout::Lane;
use crate::expr::compile::{Compiler, Flow, Int, Shape, Val};
use crate::expr::native::Fault;
use crate::expr::syntax::CmpOp;

/// What a list has needed in unary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// The item that has no zeros.
    pub(super) least: i64,
    pub(super) bits: u32,
}

impl Tally {
    /// For a list that is not to be written in unary.
    pub(super) const NEVER: Self = Self { least: 0, bits: u32::MAX };
    pub(super) const EMPTY: Self = Self { least: 1, bits: 1 };

    pub(super) fn including(self, items: &[i64]) -> Self {
        let least = items.iter().copied().fold(self.least, i64::min);
        let run =
            |item: &i64| u32::try_from(item.abs_diff(least)).unwrap_or(u32::MAX).saturating_add(1);
        Self { least, bits: items.iter().map(run).fold(0, u32::saturating_add).max(self.bits) }
    }

    /// With room for more, and for `item`.
    pub(super) fn widened(self, item: i64) -> Self {
        let more = self.bits.saturating_add(self.bits / 2 + 4);
        // One word is worth a last try.
        let bits = if self.bits < MOST_BITS { more.min(MOST_BITS) } else { more };
        if item < -i64::from(MOST_BITS) {
            Self::NEVER
        } else {
            Self { least: self.least.min(item), bits }
        }
    }

    pub(super) fn is_usable(self) -> bool {
        self.bits <= MOST_BITS && self.least >= -i64::from(MOST_BITS)
    }

    pub(super) fn encode(self, items: &[i64]) -> Option<i64> {
        let push = |bits: i64, item: &i64| (bits << 1 | 1) << (item - self.least);
        (self.including(items) == self).then(|| items.iter().rfold(0, push))
    }

    pub(super) fn decode(self, mut bits: u64) -> impl Iterator<Item = i64> {
        std::iter::from_fn(move || {
            let zeros = (bits != 0).then(|| bits.trailing_zeros())?;
            bits >>= zeros + 1;
            Some(self.least + i64::from(zeros))
        })
    }

    fn items(self) -> (i64, i64) {
        (self.least, self.least + i64::from(self.bits) - 1)
    }
}

const MOST_BITS: u32 = 62;

impl Compiler<'_> {
    pub(super) fn read_unary(&mut self, bits: Int, tally: Tally) -> Flow<Val> {
        let ((low, high), length) =
            (tally.items(), self.count_ones(bits).within(0, tally.bits.into()));
        let mut list = self.blank(Shape::Int(low, high).into(), length, length)?;
        self.fold_up((Int::ZERO, length), bits, &mut |this, bits, at| {
            let zeros = this.trailing_zeros(bits);
            let item = this.wrapping_add(zeros, Int::known(low)).within(low, high);
            this.store_item(&mut list, at, &item.into())?;
            let closed = this.bits_right(bits, zeros);
            Ok(this.bits_right(closed, Int::ONE))
        })?;
        Ok(list.frozen())
    }

    pub(super) fn write_unary(
        &mut self,
        list: &Val,
        (lane, tally): (Lane, Tally),
        fault: &Fault,
    ) -> Flow<Int> {
        let (length, list) = (self.list_length(list)?, self.in_memory(&list.lent())?);
        let last = self.sub(length, Int::ONE)?;
        // Each item adds a bit, so a long list fails after a few.
        self.fold_up((Int::ZERO, length), Int::ZERO, &mut |this, bits, from_end| {
            let at = this.wrapping_sub(last, from_end);
            let item = this.item(&list, at).and_then(|it| this.int(&it))?;
            let item = this.narrow(item, tally.items(), fault.clone())?;
            let zeros = this.wrapping_sub(item, Int::known(tally.least));
            let (doubled, room) =
                (this.wrapping_add(bits, bits), this.bits_right(Int::known(lane.range.1), zeros));
            let closed = this.wrapping_add(doubled, Int::ONE);
            let fits = this.compare(CmpOp::LtE, closed, room);
            this.check(fits, fault.clone(), item)?;
            Ok(this.bits_left(closed, zeros))
        })
    }
}
