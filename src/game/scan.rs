//! Reading the memo while moves are listed.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The entry of the value whose code is 0. Lower ones hold no value.
pub(crate) const FIRST_CODE: u32 = 2;

/// The solver's array of known positions, lent to [`Game::scan`](super::Game::scan).
///
/// Where positions have thousands of options, passing each through a buffer costs more than the
/// rest of the search. A scan notes the value of each known option on the spot instead.
pub struct Scan<'a> {
    pub(crate) entries: &'a [AtomicU32],
    pub(crate) marks: &'a mut [u8],
}

impl<'a> Scan<'a> {
    pub(crate) fn new(entries: &'a [AtomicU32], marks: &'a mut [u8]) -> Self {
        // `memset` can be slow at the dangling address of an empty slice.
        if !marks.is_empty() {
            marks.fill(0);
        }
        Self { entries, marks }
    }

    /// Notes the option with this [index](super::Game::index), and says whether that was all that
    /// it needs. If not, the game must list it.
    #[inline]
    pub fn note(&mut self, index: u32) -> bool {
        let entry = self.entries.get(index as usize).map_or(0, |entry| entry.load(Relaxed));
        let mark = self.marks.get_mut(entry.wrapping_sub(FIRST_CODE) as usize);
        mark.map(|mark| *mark = 1).is_some()
    }
}
