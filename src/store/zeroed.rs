//! An array that begins as zeros, and takes memory only where it is written.

#![allow(unsafe_code, reason = "it views pages from the system as a slice")]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use memmap2::MmapMut;

use crate::base::{Budget, Crew, Error, Result};

const PAGE: usize = 1 << 12;
const LARGE_PAGE: usize = 1 << 21;

/// A [resident](Zeroed::resident) array under this size is not worth a call to the system.
const SMALL: usize = 1 << 17;

/// A type whose zero bytes are a value, and which has no drop of its own.
///
/// # Safety
/// All-zero bytes must be a valid value.
pub(crate) unsafe trait Zeroable {}

// SAFETY: it has the representation of an integer.
unsafe impl Zeroable for AtomicU32 {}
// SAFETY: as above.
unsafe impl Zeroable for AtomicU64 {}
// SAFETY: as above.
unsafe impl Zeroable for AtomicU16 {}
// SAFETY: as above.
unsafe impl Zeroable for u64 {}
// SAFETY: as above.
unsafe impl Zeroable for u8 {}

pub(crate) struct Zeroed<T> {
    start: NonNull<T>,
    length: usize,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "it only owns the memory"))]
    pages: Option<MmapMut>,
    /// The items, if they are not in pages.
    _items: Vec<T>,
}

// SAFETY: it owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T: Zeroable> Zeroed<T> {
    pub(super) fn empty() -> Self {
        Self { start: NonNull::dangling(), length: 0, pages: None, _items: Vec::new() }
    }

    pub(super) fn new(length: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= PAGE, "a page is aligned no further") };
        let bytes = length.checked_mul(size_of::<T>()).ok_or_else(Error::out_of_memory)?;
        let mut pages = MmapMut::map_anon(bytes).map_err(|_| Error::out_of_memory())?;
        let start = NonNull::new(pages.as_mut_ptr().cast()).ok_or_else(Error::out_of_memory)?;
        Ok(Self { start, length, pages: Some(pages), _items: Vec::new() })
    }

    /// An array that takes all its memory now, so that the budget need not guess.
    pub(crate) fn resident(length: usize, budget: &Budget) -> Result<Self>
    where
        T: Default,
    {
        Self::touched(length, budget, &touch)
    }

    /// The same, with the system's clearing of the pages shared out.
    pub(crate) fn resident_by(length: usize, crew: &Crew) -> Result<Self>
    where
        T: Default,
    {
        Self::touched(length, &crew.budget, &|bytes| {
            crew.map(bytes.chunks_mut(LARGE_PAGE), touch).map(drop)
        })
    }

    fn touched(
        length: usize,
        budget: &Budget,
        touch: &dyn Fn(&mut [u8]) -> Result<()>,
    ) -> Result<Self>
    where
        T: Default,
    {
        let bytes = length.saturating_mul(size_of::<T>());
        if bytes < SMALL {
            budget.claim(bytes)?;
            let mut items: Vec<T> = std::iter::repeat_with(T::default).take(length).collect();
            let start = NonNull::new(items.as_mut_ptr()).ok_or_else(Error::out_of_memory)?;
            return Ok(Self { start, length, pages: None, _items: items });
        }
        budget.take(bytes, || {
            let mut pages =
                MmapMut::map_anon(bytes + LARGE_PAGE).map_err(|_| Error::out_of_memory())?;
            let skipped = pages.as_ptr().addr().wrapping_neg() % LARGE_PAGE;
            // Only advice, and not for a last page that would be partly unused.
            #[cfg(target_os = "linux")]
            let _ =
                pages.advise_range(memmap2::Advice::HugePage, skipped, bytes - bytes % LARGE_PAGE);
            let used = &mut pages[skipped..][..bytes];
            touch(used)?;
            let start = NonNull::from(used).cast();
            Ok(Self { start, length, pages: Some(pages), _items: Vec::new() })
        })
    }

    /// Asks for large pages, without which random reads of a large array mostly miss the TLB.
    pub(super) fn expect_full(&self) {
        #[cfg(target_os = "linux")]
        if let Some(pages) = &self.pages {
            // Only advice: the array works without it.
            let _ = pages.advise(memmap2::Advice::HugePage);
        }
    }
}

#[allow(clippy::unnecessary_wraps, reason = "it is a crew's work")]
fn touch(bytes: &mut [u8]) -> Result<()> {
    bytes.iter_mut().step_by(PAGE).for_each(|byte| *byte = 0);
    Ok(())
}

impl<T: Zeroable> Default for Zeroed<T> {
    fn default() -> Self {
        Self::empty()
    }
}

impl<T> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the pages or the vector are aligned, hold `length` valid items, and live as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for Zeroed<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}
