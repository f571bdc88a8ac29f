//! Where a hash leads in a table, and fetching that early.

#![allow(unsafe_code, reason = "a prefetch has no safe spelling")]

/// Scales the hash to the table, which may therefore have any length.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "the product's high half is below `length`")]
pub(super) fn home(hash: u64, length: usize) -> usize {
    ((u128::from(hash) * length as u128) >> 64) as usize
}

#[inline]
#[allow(unused_variables, reason = "other processors go without")]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
