//! Nimbers and the mex rule.

use std::fmt;

/// The value of a Nim heap of this size, written `0`, `*`, `*2`, `*3`, ….
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nimber(pub u64);

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => f.write_str("0"),
            1 => f.write_str("*"),
            size => write!(f, "*{size}"),
        }
    }
}

/// A set of nimbers, for finding the least that it lacks: its minimum excludant.
#[derive(Clone, Debug, Default)]
pub struct Mex {
    /// Nearly all Grundy values are small, and those need no allocation.
    small: [u64; 4],
    large: Vec<u64>,
}

impl Mex {
    const SMALL: u64 = 256;

    /// The least nimber that is not among these.
    pub fn of(nimbers: impl IntoIterator<Item = u64>) -> u64 {
        let mut set = Self::default();
        nimbers.into_iter().for_each(|nimber| set.insert(nimber));
        set.least_missing()
    }

    /// Adds a nimber to the set.
    #[inline]
    pub fn insert(&mut self, nimber: u64) {
        if nimber < Self::SMALL {
            self.small[(nimber / 64 % 4) as usize] |= 1 << (nimber % 64);
        } else {
            self.large.push(nimber);
        }
    }

    /// The least nimber that is not in the set.
    #[inline]
    pub fn least_missing(&self) -> u64 {
        if let Some((at, word)) = (0..).zip(self.small).find(|&(_, word)| word != u64::MAX) {
            return 64 * at + u64::from(word.trailing_ones());
        }
        let mut seen = vec![false; self.large.len()];
        for at in self.large.iter().flat_map(|nimber| usize::try_from(nimber - Self::SMALL)) {
            if let Some(slot) = seen.get_mut(at) {
                *slot = true;
            }
        }
        Self::SMALL + seen.iter().take_while(|&&seen| seen).count() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mex_finds_the_gap_on_either_side_of_a_word() {
        for gap in [0, 1, 63, 64, 255, 256, 257, 299, 300] {
            let mut set = Mex::default();
            (0..300).rev().chain([u64::MAX]).filter(|&n| n != gap).for_each(|n| set.insert(n));
            assert_eq!(set.least_missing(), gap);
        }
    }
}
