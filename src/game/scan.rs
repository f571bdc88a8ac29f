//! Reading the memo while moves are listed.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The solver's array of known positions, lent to [`Game::scan`](super::Game::scan).
///
/// Where positions have thousands of options, passing each through a buffer costs more than the
/// rest of the search. A scan notes the value of each known option on the spot instead.
pub struct Scan<'a> {
    pub(crate) entries: &'a [AtomicU32],
    /// The entry of the value whose code is 0. Lower ones hold no value.
    pub(crate) first_code: u32,
    pub(crate) marks: &'a mut [u8],
}

impl<'a> Scan<'a> {
    pub(crate) fn new(entries: &'a [AtomicU32], first_code: u32, marks: &'a mut [u8]) -> Self {
        marks.fill(0);
        Self { entries, first_code, marks }
    }

    /// Notes the option with this [index](super::Game::index), and says whether that was all that
    /// it needs. If not, the game must list it.
    #[inline]
    pub fn note(&mut self, index: u32) -> bool {
        let entry = self.entries.get(index as usize).map_or(0, |entry| entry.load(Relaxed));
        let mark = self.marks.get_mut(entry.wrapping_sub(self.first_code) as usize);
        mark.map(|mark| *mark = 1).is_some()
    }
}
