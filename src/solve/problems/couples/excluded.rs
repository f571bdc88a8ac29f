//! What is known of a part's Grundy value.

use std::ops::BitOrAssign;

/// The values that a part is known not to have, one bit each. The last bit stands for all that are
/// too large for one of their own.
#[derive(Clone, Copy, Default)]
pub(in crate::solve) struct Excluded(u64);

impl Excluded {
    /// The values that have a bit.
    pub(super) const VALUES: u64 = u64::BITS as u64 - 1;

    #[inline]
    pub(super) fn only(value: u64) -> Self {
        Self(if value < Self::VALUES { 1 << value } else { 0 })
    }

    /// All but the value, if it has a bit.
    #[inline]
    pub(super) fn all_but(value: u64) -> Self {
        Self(if value < Self::VALUES { !(1 << value) } else { 0 })
    }

    /// The least that is not excluded.
    #[inline]
    pub(super) fn least(self) -> u64 {
        self.0.trailing_ones().into()
    }

    #[inline]
    pub(super) fn value(self) -> Option<u64> {
        (self.0 >> Self::VALUES == 1).then(|| self.least())
    }

    /// Whether the mover wins the part beside `heap`, if that is known.
    #[inline]
    pub(super) fn wins(self, heap: u64) -> Option<bool> {
        let is_excluded = self.0 >> heap.min(Self::VALUES) & 1 == 1;
        (is_excluded || self.value().is_some()).then_some(is_excluded)
    }
}

impl BitOrAssign for Excluded {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
