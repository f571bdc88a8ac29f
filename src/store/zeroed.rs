//! An array that begins as zeros, and takes memory only where it is written.

#![allow(unsafe_code, reason = "it views pages from the system as a slice")]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU32;

use memmap2::MmapMut;

use crate::base::{Error, Result};

/// A type whose zero bytes are a value, and which has no drop of its own.
///
/// # Safety
/// All-zero bytes must be a valid value.
pub(super) unsafe trait Zeroable {}

// SAFETY: it has the representation of an integer.
unsafe impl Zeroable for AtomicU32 {}

pub(super) struct Zeroed<T> {
    start: NonNull<T>,
    length: usize,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "it only owns the memory"))]
    pages: Option<MmapMut>,
    _items: PhantomData<T>,
}

// SAFETY: it owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T: Zeroable> Zeroed<T> {
    pub(super) fn empty() -> Self {
        Self { start: NonNull::dangling(), length: 0, pages: None, _items: PhantomData }
    }

    pub(super) fn new(length: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= 4096, "a page is aligned no further") };
        let bytes = length.checked_mul(size_of::<T>()).ok_or_else(Error::out_of_memory)?;
        let mut pages = MmapMut::map_anon(bytes).map_err(|_| Error::out_of_memory())?;
        let start = NonNull::new(pages.as_mut_ptr().cast()).ok_or_else(Error::out_of_memory)?;
        Ok(Self { start, length, pages: Some(pages), _items: PhantomData })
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

impl<T> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the pages are aligned, hold `length` valid items, and live as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for Zeroed<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}
